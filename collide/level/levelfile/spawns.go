package levelfile

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// The character that must fit at a spawn point, and the ground it can walk on.
const (
	bodyRadius   = 0.3
	bodyHeight   = 1.6
	stepHeight   = 0.25
	steepNormalY = 0.5  // 60°
	easyNormalY  = 0.85 // about 30°
)

const (
	chosenSpawns   = 32
	spawnGap       = 1.0 // the least distance between two of them
	candidateCount = 600
	candidateTries = 20 * candidateCount
	neighbourCount = 8
)

// Where faces lie on top of each other, every query tests them all. So each try is
// charged for the faces at its place beyond the usual, and trying stops at the budget.
const (
	usualLayers = 128
	layerBudget = 40_000
)

// chooseSpawns spreads spawn points over the main walkable part of a level.
// The same level always gets the same points.
func chooseSpawns(l *level.Level) []level.Spawn {
	candidates := sampleGround(l, func(normal dmath.Vec3) bool { return normal.Y >= easyNormalY }, isComfortable)
	if len(candidates) == 0 {
		// The level is cramped, steep or wound inside out.
		candidates = sampleGround(l, func(normal dmath.Vec3) bool { return math.Abs(normal.Y) >= steepNormalY }, hasRoom)
	}
	if len(candidates) == 0 {
		return nil
	}
	ground := mainGround(l.Mesh, candidates)
	middle := mean(ground)
	var spawns []level.Spawn
	for _, p := range spread(ground, middle) {
		spawns = append(spawns, level.Spawn{Position: p, Yaw: dmath.Atan2(middle.X-p.X, middle.Z-p.Z)})
	}
	return spawns
}

// sampleGround returns acceptable places for feet, drawn evenly by area from
// the triangles that count as ground.
func sampleGround(l *level.Level, isGround func(normal dmath.Vec3) bool, accept func(*level.Level, dmath.Vec3) bool) []dmath.Vec3 {
	var triangles []int
	var areaSoFar []float64
	var area float64
	for i := range l.Mesh.Len() {
		if n := areaNormal(l.Mesh, i); isGround(n.Normalize()) {
			area += math.Abs(n.Y)
			triangles, areaSoFar = append(triangles, i), append(areaSoFar, area)
		}
	}
	var places []dmath.Vec3
	random := dmath.NewRand(1)
	budget := layerBudget
	for try := 0; area > 0 && budget > 0 && try < candidateTries && len(places) < candidateCount; try++ {
		at, _ := slices.BinarySearch(areaSoFar, random.Float64()*area)
		t := l.Mesh.Triangle(triangles[at])
		feet := t[0].Lerp(t[1].Lerp(t[2], random.Float64()), math.Sqrt(random.Float64()))
		budget -= max(layersAt(l.Mesh, feet)-usualLayers, 0)
		// On a slope the round end of a capsule rests above the point under it.
		const clearance = 0.01
		feet.Y += bodyRadius/math.Abs(areaNormal(l.Mesh, triangles[at]).Normalize().Y) - bodyRadius + clearance
		if feet.Y > l.RespawnBelow && (level.Spawn{Position: feet}).Check() == nil && accept(l, level.Snap(feet)) {
			places = append(places, level.Snap(feet))
		}
	}
	return places
}

// layersAt counts the triangles that a short query at a point may have to test.
func layersAt(mesh *collide.Mesh, p dmath.Vec3) (layers int) {
	for range mesh.Near(collide.Capsule(p.Add(up(-bodyHeight)), p.Add(up(bodyHeight)), 0).Bounds()) {
		layers++
	}
	return layers
}

// areaNormal points out of a triangle's front, and is twice its area long.
func areaNormal(mesh *collide.Mesh, triangle int) dmath.Vec3 {
	t := mesh.Triangle(triangle)
	return t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
}

func up(metres float64) dmath.Vec3 { return dmath.Vec3{Y: metres} }

func body(feet dmath.Vec3) collide.Shape {
	return collide.Capsule(feet.Add(up(bodyRadius)), feet.Add(up(bodyHeight-bodyRadius)), bodyRadius)
}

func platformBox(p level.Platform) collide.Shape {
	return collide.Box(p.Position, p.HalfSize, dmath.Yaw(0))
}

func hasRoom(l *level.Level, feet dmath.Vec3) bool {
	return !l.Mesh.Overlaps(body(feet)) && !slices.ContainsFunc(l.Platforms, func(p level.Platform) bool {
		return collide.Overlaps(body(feet), platformBox(p))
	})
}

// isComfortable wants room to stand and to take a step each way, outside any
// solid and any region that acts on a character.
func isComfortable(l *level.Level, feet dmath.Vec3) bool {
	if !hasRoom(l, feet) {
		return false
	}
	// From inside a solid, the first thing overhead is the back of its top.
	const sky = 2 * level.MaxCoordinate
	if hit, ok := l.Mesh.Ray(feet.Add(up(bodyRadius)), up(sky)); ok && areaNormal(l.Mesh, hit.Triangle).Y > 0 {
		return false
	}
	for _, step := range []dmath.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		if !canWalk(l.Mesh, feet, feet.Add(step)) {
			return false
		}
	}
	return !slices.ContainsFunc(l.Regions, func(r level.Region) bool {
		return len(r.Enter)+len(r.Stay) > 0 && r.Volume.Contains(feet)
	})
}

// canWalk reports whether unbroken ground leads straight from one place to
// about another.
func canWalk(mesh *collide.Mesh, from, to dmath.Vec3) bool {
	const stride, mostStrides = 0.25, 64
	way := dmath.Vec3{X: to.X - from.X, Z: to.Z - from.Z}
	strides := dmath.Clamp(math.Ceil(way.Len()/stride), 1, mostStrides)
	step := way.Scale(1 / strides)
	reach := stepHeight + step.Len()
	for range int(strides) {
		above := from.Add(up(reach))
		if _, blocked := mesh.Ray(above, step); blocked {
			return false
		}
		ground, found := mesh.Ray(above.Add(step), up(-2*reach))
		if !found || ground.Normal.Y < steepNormalY {
			return false
		}
		from = ground.Point
	}
	return math.Abs(from.Y-to.Y) < bodyHeight/2
}

// mainGround groups the places that can be walked between, and returns the
// lowest of the large groups: a building's floor rather than its roof.
func mainGround(mesh *collide.Mesh, places []dmath.Vec3) []dmath.Vec3 {
	group := make([]int, len(places))
	for i := range group {
		group[i] = i
	}
	for i, p := range places {
		for _, j := range nearest(places, p) {
			if from, to := group[j], group[i]; from != to && canWalk(mesh, p, places[j]) {
				relabel(group, from, to)
			}
		}
	}
	groups := make([][]dmath.Vec3, len(places))
	largest := 0
	for i, p := range places {
		groups[group[i]] = append(groups[group[i]], p)
		largest = max(largest, len(groups[group[i]]))
	}
	groups = slices.DeleteFunc(groups, func(g []dmath.Vec3) bool { return 2*len(g) < largest })
	return slices.MinFunc(groups, func(a, b []dmath.Vec3) int { return cmp.Compare(mean(a).Y, mean(b).Y) })
}

func relabel(labels []int, from, to int) {
	for i, label := range labels {
		if label == from {
			labels[i] = to
		}
	}
}

// nearest returns the indices of the few places nearest to p, nearest first.
func nearest(places []dmath.Vec3, p dmath.Vec3) []int {
	var found []int
	for i, place := range places {
		at := len(found)
		for at > 0 && place.Sub(p).LenSq() < places[found[at-1]].Sub(p).LenSq() {
			at--
		}
		found = slices.Insert(found, at, i)
		found = found[:min(len(found), neighbourCount)]
	}
	return found
}

func mean(points []dmath.Vec3) dmath.Vec3 {
	var sum dmath.Vec3
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Scale(1 / float64(len(points)))
}

// spread starts near the middle and keeps taking the place that is farthest
// from all those taken.
func spread(places []dmath.Vec3, middle dmath.Vec3) []dmath.Vec3 {
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(places))
	var taken []dmath.Vec3
	for next := nearest(places, middle)[0]; len(taken) < chosenSpawns && gaps[next] >= spawnGap; {
		taken = append(taken, places[next])
		for i, p := range places {
			gaps[i] = min(gaps[i], p.Dist(places[next]))
		}
		next = slices.Index(gaps, slices.Max(gaps))
	}
	return taken
}

// spawnFault completes "the spawn point ...", or is empty for a sound one.
func spawnFault(l *level.Level, feet dmath.Vec3) string {
	lifted := body(feet.Add(up(stepHeight)))
	if l.Mesh.Overlaps(lifted) {
		return "has no room for a character to stand"
	}
	fall := up(l.RespawnBelow - feet.Y - stepHeight)
	_, lands := l.Mesh.Sweep(lifted, fall)
	for _, p := range l.Platforms {
		_, onPlatform := collide.Sweep(lifted, fall, platformBox(p))
		lands = lands || onPlatform
	}
	if !lands {
		return "has no ground under it"
	}
	return ""
}

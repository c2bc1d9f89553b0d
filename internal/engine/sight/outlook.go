// Package sight works out whether a viewer could see a body past a level and its doors.
//
// An [Outlook] spreads points over the places that the viewer's eye can reach. From each, a
// [Search] takes the body as a flat card, and cuts the shadows of the level's triangles out
// of it until nothing is left or some of it is in sight. So it finds a body through any slit,
// and adds up walls that each hide only a part. The triangles are mostly those of the last
// look, which a [Memory] keeps, so few have to be searched for.
package sight

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// clearance is how far short of a wall a point stops.
	clearance = 0.05
	// A trail has a point for each stride of its length, up to longestTrail of them.
	stride, longestTrail = 0.15, 4
)

// compass holds the directions in which an eye strays.
var compass = [...]dmath.Vec3{
	{X: 1}, {X: diagonal, Z: diagonal}, {Z: 1}, {X: -diagonal, Z: diagonal},
	{X: -1}, {X: -diagonal, Z: -diagonal}, {Z: -1}, {X: diagonal, Z: -diagonal},
}

const diagonal = math.Sqrt2 / 2

// Outlook is the points that one viewer may look from, and what stands in its way.
type Outlook struct {
	scenery *collide.Mesh
	doors   []door
	points  []dmath.Vec3
}

type door struct {
	sim.Door
	bounds collide.Bounds
}

// Set replaces the outlook. It keeps neither slice. Fresh is the share of each eye's move, at
// its end, that the outlook before did not reach.
func (o *Outlook) Set(scenery *collide.Mesh, doors []sim.Door, eyes []sim.Eye, fresh float64) {
	o.scenery, o.doors, o.points = scenery, o.doors[:0], o.points[:0]
	for _, d := range doors {
		o.doors = append(o.doors, door{d, d.Now.Bounds()})
	}
	for _, eye := range eyes {
		if finite(eye) {
			o.spread(eye)
		}
	}
	// Trails vary in length. They come last, so that the other points keep their memories.
	for _, eye := range eyes {
		if finite(eye) {
			o.trail(eye, fresh)
		}
	}
}

func finite(eye sim.Eye) bool {
	return eye.From.Add(eye.Move).Add(dmath.Vec3{X: eye.Across, Y: eye.Up, Z: eye.Down}).IsFinite()
}

// spread adds the middle of the space that an eye can reach, and points on its edge.
func (o *Outlook) spread(eye sim.Eye) {
	middle := o.advance(eye.From, eye.Move)
	o.ring(middle, eye.Across)
	if eye.Up > 0 {
		o.ring(o.advance(middle, dmath.Vec3{Y: eye.Up}), eye.Across)
	}
	if eye.Down > 0 {
		o.points = append(o.points, o.advance(middle, dmath.Vec3{Y: -eye.Down}))
	}
}

// trail adds points along the last of an eye's way, from which it may catch a glimpse.
func (o *Outlook) trail(eye sim.Eye, fresh float64) {
	steps := int(min(eye.Move.Len()*fresh/stride, longestTrail))
	for i := range steps {
		back := fresh * float64(i+1) / float64(steps+1)
		o.points = append(o.points, o.advance(eye.From, eye.Move.Scale(1-back)))
	}
}

func (o *Outlook) ring(middle dmath.Vec3, radius float64) {
	o.points = append(o.points, middle)
	step := 1
	if radius < stride {
		step = 2
	}
	for i := 0; radius > 0 && i < len(compass); i += step {
		o.points = append(o.points, o.advance(middle, compass[i].Scale(radius)))
	}
}

// advance returns where a point gets to along a path. It slides along the first wall or door
// that it meets, and stops at the second.
func (o *Outlook) advance(from, path dmath.Vec3) dmath.Vec3 {
	to, normal := o.travel(from, path)
	if normal != (dmath.Vec3{}) {
		rest := from.Add(path).Sub(to)
		to, _ = o.travel(to, rest.Sub(normal.Scale(rest.Dot(normal))))
	}
	return to
}

// travel returns how far a point gets along a path, and the normal of what stops it, if any.
func (o *Outlook) travel(from, path dmath.Vec3) (to, normal dmath.Vec3) {
	length := path.Len()
	if length == 0 {
		return from, normal
	}
	way, first := path.Scale(1/length), collide.Hit{Distance: length + clearance}
	path = way.Scale(first.Distance)
	if _, blocked := o.scenery.Blocker(from, path); blocked { // most paths are open, and this is quicker
		first, _ = o.scenery.Ray(from, path)
	}
	if hit, blocked := o.firstDoor(from, path); blocked && hit.Distance < first.Distance {
		first = hit
	}
	return from.Add(way.Scale(max(first.Distance-clearance, 0))), first.Normal
}

// clear reports whether nothing stands between two points.
func (o *Outlook) clear(from, to dmath.Vec3) bool {
	_, walled := o.scenery.Blocker(from, to.Sub(from))
	_, shut := o.firstDoor(from, to.Sub(from))
	return !walled && !shut
}

// firstDoor returns where a path meets the nearest door that blocks it.
func (o *Outlook) firstDoor(from, path dmath.Vec3) (first collide.Hit, blocked bool) {
	if len(o.doors) == 0 {
		return first, false
	}
	around := collide.Bounds{Min: from, Max: from}.Swept(path)
	for i := range o.doors {
		d := &o.doors[i]
		if !d.bounds.Overlaps(around) {
			continue
		}
		hit, now := collide.Ray(from, path, d.Now)
		if !now || blocked && hit.Distance >= first.Distance {
			continue
		}
		if _, soon := collide.Ray(from, path, d.Soon); soon {
			first, blocked = hit, true
		}
	}
	return first, blocked
}

package kit

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// progress is how a walk to a place is going.
type progress uint8

const (
	underWay progress = iota
	arrived
	// barred means that it has come as near as any path leads.
	barred
)

// lead is what a route says to do next.
type lead struct {
	// toward is the point to walk straight at, unless the walker is offMesh.
	toward               dmath.Vec3
	offMesh, unreachable bool
}

// walkTo writes the input that takes a monster to within a distance of a goal, by a path
// where there is a navigation mesh, and otherwise by feeling its way.
func (t turn) walkTo(goal dmath.Vec3, within, speed float64) progress {
	const standstill = 0.05
	feet, body, steering := t.feet(), t.Mover(), &t.backstage.mind.steering
	rise := dmath.Vec3{Y: body.Config().Height / 2}
	if flat(goal.Sub(feet)).Len() <= within && math.Abs(goal.Y-feet.Y) <= max(within, rise.Y) && !t.screened(feet.Add(rise), goal.Add(rise)) {
		return arrived
	}
	if !t.CanAct() || t.Has(content.Rooted) {
		return underWay
	}
	switch next := t.route(feet, goal); {
	case next.offMesh:
		steering.Goal, steering.Point, steering.Range = movement.Go, goal, 0
		t.in.Input = body.Steer(t.step, &t.Motion, steering)
		t.in.Forward = min(t.in.Forward, wire.NewAxis(speed/body.Config().RunSpeed))
	case next.unreachable && flat(next.toward.Sub(feet)).Len() <= nearEnough:
		return barred
	case flat(next.toward.Sub(feet)).Len() > standstill:
		t.in.Input = body.Head(t.step, &t.Motion, steering, next.toward, speed)
	}
	return underWay
}

// ringPlaces is the number of places round a character that monsters spread over.
const ringPlaces = 8

// closeIn walks to where the monster can fight its foe, and reports whether there is a way.
func (t turn) closeIn(foe Character) bool {
	// Monsters that fight within melee take a place once they are within lunge of it.
	const melee, lunge, elbow, onPlace = 5, 3, 0.15, 0.25
	own, theirs := t.Mover().Config(), foe.Mover().Config()
	goal := foe.feet()
	within := max(t.fightingRange(foe), own.Radius+elbow) + theirs.Radius
	if within < melee && t.feet().Dist(goal) < within+lunge && !t.screened(t.middle(), foe.middle()) {
		if place, ok := t.placeRound(foe, within-onPlace/2); ok {
			goal, within = t.circle(goal, place), onPlace
		}
	}
	way := t.walkTo(goal, within, own.RunSpeed)
	if way != underWay {
		t.face(foe.middle().Sub(t.eye()))
	}
	return way != barred
}

// circle returns the way to a place in the ring round a centre: the place itself once the
// monster is level with it, and until then a point further along the outside of the ring.
func (t turn) circle(centre, place dmath.Vec3) dmath.Vec3 {
	const level, lead, elbow = math.Pi / 8, math.Pi / 5, 0.3
	from, to := flat(t.feet().Sub(centre)), flat(place.Sub(centre))
	turn := dmath.WrapAngle(dmath.Atan2(to.X, to.Z) - dmath.Atan2(from.X, from.Z))
	outside := dmath.Yaw(dmath.Clamp(turn, -lead, lead)).Rotate(from.Normalize()).Scale(to.Len() + float64(2*t.Mover().Config().Radius) + elbow)
	if math.Abs(turn) <= level {
		return place
	}
	over := centre.Add(outside).Add(dmath.Vec3{Y: knee})
	ground, ok := movement.AllSolids.Ray(t.w, over, dmath.Vec3{Y: -2 * knee})
	if !ok || t.screened(t.middle(), over) {
		return place
	}
	return ground.Point
}

// placeRound returns the monster's own place at a distance from its foe. It keeps the one
// that it has, or takes the nearest that is free.
func (t turn) placeRound(foe Character, distance float64) (dmath.Vec3, bool) {
	ring, feet := &foe.backstage.ring, t.feet()
	for i, holder := range ring {
		if holder != t.ID {
			continue
		}
		if place, ok := t.ringPlace(foe, i, distance); ok {
			return place, true
		}
		ring[i] = 0
	}
	best, nearest := -1, dmath.Vec3{}
	for i, holder := range ring {
		if other, ok := Find(t.w, holder); ok && other.Foe() == foe.ID {
			continue
		}
		if place, ok := t.ringPlace(foe, i, distance); ok && (best < 0 || place.Dist(feet) < nearest.Dist(feet)) {
			best, nearest = i, place
		}
	}
	if best >= 0 {
		ring[best] = t.ID
	}
	return nearest, best >= 0
}

// ringPlace returns one of the places round a foe, if it has room and ground.
func (t turn) ringPlace(foe Character, i int, distance float64) (dmath.Vec3, bool) {
	const walkable = 0.7 // the least upward part of the ground's normal
	out := dmath.Yaw(float64(i) * (2 * math.Pi / ringPlaces)).Rotate(dmath.Vec3{Z: 1})
	middle := foe.middle()
	if _, walled := movement.AllSolids.Ray(t.w, middle, out.Scale(distance+t.Mover().Config().Radius)); walled {
		return dmath.Vec3{}, false
	}
	ground, ok := movement.AllSolids.Ray(t.w, middle.Add(out.Scale(distance)), dmath.Vec3{Y: foe.feet().Y - middle.Y - knee})
	return ground.Point, ok && ground.Normal.Y >= walkable && ground.Point.Y <= foe.feet().Y+knee
}

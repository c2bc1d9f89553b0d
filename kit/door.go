package kit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
)

// doorReach is how far from a character's middle a door can be used.
const doorReach = 2.5

// swinging is a [movement.Door]. Asking for an interface is no mistake in a game that has
// not declared them.
type swinging interface {
	Box(openness float64) collide.Shape
}

// NearestDoor returns the nearest door that is within the character's reach, for
// [Input.Door], or zero.
func (c Character) NearestDoor() (nearest foretick.EntityID) {
	least := float64(doorReach)
	for id, d := range foretick.All[swinging](c.w) {
		if distance, ok := c.toDoorway(d); ok && distance <= least {
			nearest, least = id, distance
		}
	}
	return nearest
}

// toDoorway returns the distance to where a door stands when it is closed, unless a wall
// is in the way.
func (c Character) toDoorway(d swinging) (float64, bool) {
	const inFrame = 0.2
	middle := c.middle()
	path := d.Box(0).ClosestPoint(middle).Sub(middle)
	if path.Len() > doorReach {
		return 0, false
	}
	hit, walled := movement.Triangles.Ray(c.w, middle, path)
	return path.Len(), !walled || hit.Distance > path.Len()-inFrame
}

// useDoor opens or closes the door that the input names. A locked one yields only to a
// character who carries its key.
func (t turn) useDoor() {
	found, _ := foretick.Get[swinging](t.w, t.in.Door)
	d, ok := found.(*movement.Door)
	if !ok || !t.CanAct() {
		return
	}
	if _, near := t.toDoorway(d); near && t.unlocks(d) {
		d.Toggle(t.w)
	}
}

// unlocks reports whether a door is unlocked, or the character carries its key.
func (c Character) unlocks(d *movement.Door) bool {
	key, _ := foretick.Loaded[*level.Level](c.w).Markers[d.Marker].Properties.Text("key")
	return !d.Locked || key != "" && c.Count(key) > 0
}

func checkDoor(m *level.Marker, c *content.Content) error {
	d, err := movement.ReadDoor(m)
	key, ok := m.Properties.Text("key")
	if !ok {
		return err
	}
	if !d.Locked {
		err = errors.Join(err, fmt.Errorf("its key %q would do nothing: set locked = true", key))
	}
	_, unknown := lookUp(&c.Items, "item", key)
	return errors.Join(err, unknown)
}

// stopShort ends the hits of a sweep at the first door or platform that is cover. The
// view has stopped them at the level's triangles.
func (s *scene) stopShort(hits []foretick.Hit, shape collide.Shape, path dmath.Vec3) []foretick.Hit {
	stop, stopped := (s.rules.cover &^ movement.Triangles).Sweep(s.step.World, shape, path)
	if !stopped {
		return hits
	}
	hits = slices.DeleteFunc(hits, func(hit foretick.Hit) bool { return hit.Distance > stop.Distance })
	if len(hits) > 0 && hits[len(hits)-1].Entity == 0 {
		return hits
	}
	return append(hits, foretick.Hit{Distance: stop.Distance, Point: stop.Point, Normal: stop.Normal})
}

// unscreened drops the hits of an overlap that a door or a platform hides from its centre.
func (s *scene) unscreened(centre dmath.Vec3, hits []foretick.Hit) []foretick.Hit {
	return slices.DeleteFunc(hits, func(hit foretick.Hit) bool { return s.rules.shielded(s.step.World, centre, hit.Point) })
}

// shielded reports a door or a platform that is cover between two points. It leaves out
// both ends, so that a blast on one is not hidden by it.
func (r *rules) shielded(w *foretick.World, from, to dmath.Vec3) bool {
	inset := to.Sub(from).ClampLen(aboveGround)
	_, hit := (r.cover &^ movement.Triangles).Ray(w, from.Add(inset), to.Sub(from).Sub(inset.Scale(2)))
	return hit && from.Dist(to) > 2*aboveGround
}

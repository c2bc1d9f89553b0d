package movement

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// Solids is a set of the things that can stand in the way.
type Solids uint8

// The sorts of solid.
const (
	Triangles Solids = 1 << iota
	Doors
	Platforms
	AllSolids = Triangles | Doors | Platforms
)

// Ray returns where the segment from origin to origin+motion first meets a solid, as
// they stand on this tick.
func (s Solids) Ray(w *foretick.World, origin, motion dmath.Vec3) (first collide.Hit, found bool) {
	if s&Triangles != 0 {
		first, found = Scenery(w).Ray(origin, motion)
	}
	return s.sweepBoxes(w, collide.Sphere(origin, 0), motion, first, found)
}

// Sweep returns where a moving shape first touches a solid, as they stand on this tick.
func (s Solids) Sweep(w *foretick.World, shape collide.Shape, motion dmath.Vec3) (first collide.Hit, found bool) {
	if s&Triangles != 0 {
		first, found = Scenery(w).Sweep(shape, motion)
	}
	return s.sweepBoxes(w, shape, motion, first, found)
}

func (s Solids) sweepBoxes(w *foretick.World, shape collide.Shape, motion dmath.Vec3, first collide.Hit, found bool) (collide.Hit, bool) {
	s.visit(w, shape.Bounds().Swept(motion), func(b movingBox) {
		hit, ok := collide.Sweep(shape, motion, collide.Box(b.now.position, b.half, b.now.rotation))
		if ok && (!found || hit.Distance < first.Distance) {
			first, found = hit, true
		}
	})
	return first, found
}

// movingBox is a platform or a door in one tick.
type movingBox struct {
	ride
	id foretick.EntityID
	// motorID is a platform's index plus 1, or noDeck.
	motorID uint32
	half    dmath.Vec3
}

// noDeck is the motor's id of a box that carries nobody.
const noDeck = 1<<32 - 1

// visit calls f for each of the set's platforms and doors that may reach into some bounds.
func (s Solids) visit(w *foretick.World, around collide.Bounds, f func(movingBox)) {
	discover(w)
	members := fleetOf(w).members
	for i := 0; s&Platforms != 0 && i < len(members); i++ {
		member := &members[i]
		if member.id == 0 || !member.span.Overlaps(around) {
			continue
		}
		if r, ok := rideOn(w, member.id); ok {
			f(movingBox{r, member.id, uint32(i) + 1, levelOf(w).Platforms[i].HalfSize})
		}
	}
	for _, listed := range *foretick.Local[doors](w) {
		if s&Doors == 0 || !listed.span.Overlaps(around) {
			continue
		}
		d, ok := foretick.Get[*Door](w, listed.id)
		if !ok {
			continue
		}
		before, now := d.Openness(foretick.Time{Tick: w.Tick().Add(-1)}), d.Openness(foretick.Time{Tick: w.Tick()})
		if now < 1 || !d.Vanishes() {
			f(movingBox{ride{before: d.frame(before), now: d.frame(now)}, listed.id, noDeck, d.Size.Scale(0.5)})
		}
	}
}

// enlister is a platform or a door.
type enlister interface {
	enlist(w *foretick.World, id foretick.EntityID)
}

// discovery is how many platforms and doors a client has yet to find.
type discovery struct {
	counted       bool
	wanted, found int
}

// discover finds the platforms and doors on a client that does not step them, as when it
// only watches. Elsewhere each has enlisted itself by the time that it matters.
func discover(w *foretick.World) {
	if w.IsServer() {
		return
	}
	d := foretick.Local[discovery](w)
	if !d.counted {
		d.counted, d.wanted = true, len(levelOf(w).Platforms)
		for range levelOf(w).MarkersOf(DoorMarker) {
			d.wanted++
		}
	}
	if d.found >= d.wanted {
		return
	}
	d.found = 0
	for id, solid := range foretick.All[enlister](w) {
		solid.enlist(w, id)
		d.found++
	}
}

// surroundings returns what a character can meet within a distance of travel, at rest.
// The result is good until the next call.
func (m *Mover) surroundings(w *foretick.World, feet dmath.Vec3, travel float64) motor.World {
	world := m.traffic(w, feet, travel, 0)
	for i := range world.Platforms {
		world.Platforms[i].Moved = dmath.Vec3{}
	}
	return world
}

// traffic is surroundings with each box's move in this tick, apart from that of the one
// that has carried the character.
func (m *Mover) traffic(w *foretick.World, feet dmath.Vec3, travel float64, carrier foretick.EntityID) motor.World {
	f := fleetOf(w)
	f.near = f.near[:0]
	AllSolids.visit(w, collide.Bounds{Min: feet, Max: feet}.Expand(float64(2*m.config.Height)+travel), func(b movingBox) {
		p := motor.Platform{ID: b.motorID, Center: b.now.position, Half: b.half, Rotation: b.now.rotation}
		if b.id != carrier {
			p.Moved = feet.Sub(b.before.toWorld(b.now.toLocal(feet)))
		}
		f.near = append(f.near, p)
	})
	f.near = m.appendObstacles(f.near, w, feet, travel)
	return motor.World{Mesh: Scenery(w), Platforms: f.near}
}

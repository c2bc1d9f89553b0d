package interest

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sight"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// A body is jolted if its velocity changes by more than joltSpeed in a tick, or its
	// size by more than joltSize.
	joltSpeed, joltSize = 1, 0.05
	// sole keeps a body's lowest points out of the ground.
	sole = 0.05
)

// bodies follows the size and the velocity of the entities of culled kinds.
type bodies struct {
	scene  *scene.Scene
	margin float64
	// byIndex is by Entity.Index.
	byIndex []*body
	count   int
	// stays counts the stays that have begun.
	stays uint64
	// active counts those that are not long asleep, and jolted holds those of them that are
	// not as the last tick would have it.
	active int
	jolted []*body
	shapes []collide.Shape
}

// body is one entity. It is pooled with the entity's track.
type body struct {
	sight.Body
	track *scene.Track
	id    sim.EntityID
	// number counts the bodies densely.
	number int
	// stay names its time since it was made or teleported. To have seen it before is no
	// reason to be told where it is now.
	stay     uint64
	reheaded sim.Tick
	// measured is the scene's count of ticks when it was last measured.
	measured uint64
	// sized means that it has had hitboxes, and offset is from its position to their middle.
	// It keeps its size while it has none, as a corpse may.
	sized              bool
	offset             dmath.Vec3
	position, velocity dmath.Vec3
}

// of returns an entity's body, or nil.
func (all *bodies) of(t *scene.Track) *body {
	if i := int(t.Index); i < len(all.byIndex) && all.byIndex[i] != nil && all.byIndex[i].id == t.Entity.ID {
		return all.byIndex[i]
	}
	return nil
}

// update measures the active entities. Long sleepers wait until somebody looks for them.
func (all *bodies) update() {
	all.active, all.jolted = 0, all.jolted[:0]
	for _, e := range all.scene.World.Active() {
		if !e.Kind.Culled || !e.Alive {
			continue
		}
		all.active++
		if b, jolted := all.follow(all.scene.Tracks[e.Index]); jolted {
			all.jolted = append(all.jolted, b)
		}
	}
}

// follow returns a living entity's body as of this tick, and whether it has just been jolted.
func (all *bodies) follow(t *scene.Track) (b *body, jolted bool) {
	b, e, now := all.of(t), t.Entity, all.scene.Ticks
	if b == nil {
		b = all.start(t)
	} else if b.measured == now {
		return b, false
	}
	before := *b
	b.position, b.velocity, b.measured, b.reheaded = t.Position, dmath.Vec3{}, now, t.Reheaded
	switch {
	case before.stay == 0 || before.reheaded != t.Reheaded:
		all.stays++
		b.stay = all.stays
	case before.measured+1 == now:
		b.velocity = t.Position.Sub(before.position).Scale(float64(all.scene.World.Setup().Rate))
	}
	all.shapes = e.Kind.Hitboxes(all.shapes[:0], e.State)
	if t.Placed && len(all.shapes) > 0 {
		b.measure(all.shapes, t.Rotation, all.margin)
	}
	b.Middle = t.Position.Add(b.offset)
	return b, b.stay != before.stay || b.velocity.Dist(before.velocity) > joltSpeed || math.Abs(b.Reach-before.Reach) > joltSize
}

func (all *bodies) start(t *scene.Track) *body {
	all.byIndex = grown(all.byIndex, int(t.Index))
	b := all.byIndex[t.Index]
	if b == nil {
		b = &body{number: all.count}
		all.byIndex[t.Index] = b
		all.count++
	}
	*b = body{track: t, id: t.Entity.ID, number: b.number}
	return b
}

// measure fits the body round some hitboxes, with a margin at the sides and the top.
func (b *body) measure(hitboxes []collide.Shape, turn dmath.Quat, margin float64) {
	bounds := hitboxes[0].Transformed(dmath.Vec3{}, turn).Bounds()
	for _, shape := range hitboxes[1:] {
		bounds = bounds.Union(shape.Transformed(dmath.Vec3{}, turn).Bounds())
	}
	bounds.Min.Y, bounds.Max.Y = min(bounds.Min.Y+sole, bounds.Max.Y), bounds.Max.Y+margin
	half := bounds.Max.Sub(bounds.Min).Scale(0.5)
	b.sized, b.offset, b.Radius, b.Reach = true, bounds.Min.Add(half), max(half.X, half.Z)+margin, half.Y
}

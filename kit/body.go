package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
)

// breed is what follows from a creature's measures.
type breed struct {
	mover *movement.Mover
	// size is zero if the body is the kit's own.
	size  Size
	head  float64
	solid bool
	brain *content.Brain
}

// breedsOf returns the breed of each creature by its index, after that of no creature.
func (k *Kit) breedsOf(c *content.Content) []breed {
	breeds := []breed{{mover: k.mover}}
	for _, d := range c.Creatures.All() {
		b := breed{mover: k.mover, head: d.Head, solid: d.Solid, brain: d.Brain}
		if d.Radius > 0 || d.Height > 0 || d.Speed > 0 {
			b.mover = new(k.mover.Resized(d.Radius, d.Height, d.Speed))
		}
		if d.Radius > 0 || d.Height > 0 {
			b.size = Size{b.mover.Config().Radius, b.mover.Config().Height}
		}
		breeds = append(breeds, b)
	}
	return breeds
}

func (c Character) breed() *breed {
	if int(c.Creature) >= len(c.rules.breeds) {
		return &c.rules.breeds[0]
	}
	return &c.rules.breeds[c.Creature]
}

// Mover returns what moves the character, which has its creature's size and speed.
func (c Character) Mover() *movement.Mover { return c.breed().mover }

// The names of a character's hitboxes. A kind with hitboxes of the game's own takes head
// shots on those that it names HeadHitbox.
const (
	BodyHitbox = "body"
	HeadHitbox = "head"
)

// takeShape gives the character its creature's measures.
func (c Character) takeShape() { c.Size, c.Head = c.breed().size, c.breed().head }

// hitboxes goes by the state alone, since a kind's hook has no content to ask.
func (k *Kit) hitboxes(dst []collide.Shape, s *State) []collide.Shape {
	if s.Dead {
		return dst
	}
	mover := k.mover
	if s.Size != (Size{}) {
		sized := mover.Resized(s.Size.Radius, s.Size.Height, 0)
		mover = &sized
	}
	if s.Head == 0 {
		return mover.Hitboxes(dst, &s.Motion)
	}
	// The shoulders reach a little above the chin, so that no shot slips between.
	const shoulders = 1.6
	height := mover.Height(&s.Motion)
	head := min(s.Head, height/4)
	top := height - float64(shoulders*head)
	radius := min(mover.Config().Radius, top/2)
	return append(dst,
		collide.Capsule(dmath.Vec3{Y: radius}, dmath.Vec3{Y: top - radius}, radius),
		collide.Sphere(dmath.Vec3{Y: height - head}, head))
}

func (c Character) feet() dmath.Vec3 {
	feet, _ := c.Motion.Feet(c.w)
	return feet
}

// middle returns the centre of the character's body.
func (c Character) middle() dmath.Vec3 {
	return c.feet().Add(dmath.Vec3{Y: c.Mover().Height(&c.Motion) / 2})
}

// obstacles is room for the bodies round one character.
type obstacles struct {
	hits   []foretick.Hit
	bodies []movement.Body
}

// obstacles returns the solid characters that a solid one could meet in this tick, where
// it saw them. The list is good until the next call.
func (t turn) obstacles(forced dmath.Vec3) []movement.Body {
	if !t.breed().solid || t.Motion.Grounded && t.in.Forward == 0 && t.in.Right == 0 && forced == (dmath.Vec3{}) {
		return nil
	}
	own, room, view := t.Mover().Config(), foretick.Local[obstacles](t.w), t.step.Rewind(t.ID)
	stride := float64(max(own.MaxSpeed, forced.Len(), t.Motion.Velocity.Len()) * t.w.Dt())
	around := collide.Box(t.middle(), dmath.Vec3{X: own.Radius + stride, Y: own.Height / 2, Z: own.Radius + stride}, dmath.Quat{})
	room.hits, room.bodies = view.Overlap(room.hits[:0], around, foretick.Query{ThroughScenery: true}), room.bodies[:0]
	for _, hit := range room.hits {
		other, ok := Find(t.w, hit.Entity)
		if !ok || !other.breed().solid || other.side().leader == t.side().leader {
			continue
		}
		if pose, ok := view.PoseOf(hit.Entity); ok {
			size := other.Mover().Config()
			room.bodies = append(room.bodies, movement.Body{Feet: pose.Position, Radius: size.Radius, Height: size.Height})
		}
	}
	return room.bodies
}

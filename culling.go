package foretick

import (
	"cmp"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Culling keeps from each player the enemies that are wholly behind [Game.Scenery] or a
// door. It applies to [Kind.Culled] kinds. An enemy is whatever is not the player's own, or
// in its team. A number left at zero takes the default in brackets.
//
// A client draws itself ahead of the server, and others behind. So an enemy is sent if it
// could be seen from anywhere that the viewer can reach in that delay.
type Culling struct {
	// Shared sends a player the enemies that anybody in its team sees.
	Shared bool
	// Speed is the fastest that a viewer moves, in metres a second [7], and Jump how far it
	// can rise [1.5]. Its eye is near the top of its hitboxes.
	Speed, Jump float64
	// Eyes, if set, replaces those two. It appends the places that a viewer may be looking
	// from, some time ahead.
	Eyes func(dst []Eye, w *World, viewer EntityID, ahead time.Duration) []Eye
	// Doors appends what blocks a viewer's sight besides the scenery.
	Doors func(dst []Door, w *World, viewer EntityID, ahead time.Duration) []Door
	// Trust, from 0 to 1, is how far a viewer is trusted to carry on as it is going. At 0 every
	// swerve and jump is allowed for. At 1 none is: less is given away, and some enemies pop in.
	Trust float64
	// Margin is how far what is drawn of an entity sticks out of its hitboxes [0.1].
	Margin float64
	// Linger is the longest that an enemy is still sent once it is out of sight [400 ms].
	// The least is half of that.
	Linger time.Duration
	// MaxDelay is the longest delay that is allowed for [500 ms]. It bounds what a client
	// gains by seeming slow.
	MaxDelay time.Duration
}

// Eye is where a viewer may be looking from, a moment ahead. See [Culling].
//
//	type Eye struct {
//		// From is a place in the open, such as where the eye is now, and Move its way from there.
//		From, Move dmath.Vec3
//		// It may stray from the end of that way by Across over the ground, by Up and by Down.
//		// Scenery and doors stop it.
//		Across, Up, Down float64
//	}
type Eye = sim.Eye

// Door is something that moves and blocks sight. See [Culling].
//
//	type Door struct {
//		// Now is the space that it takes up, and Soon what it will if it opens as far as it can
//		// in the moment ahead. It hides only what both hide.
//		Now, Soon collide.Shape
//	}
type Door = sim.Door

func (c *Culling) define() *sim.Culling {
	if c == nil {
		return nil
	}
	return &sim.Culling{
		Shared:   c.Shared,
		Trust:    c.Trust,
		Speed:    cmp.Or(c.Speed, 7),
		Jump:     cmp.Or(c.Jump, 1.5),
		Margin:   cmp.Or(c.Margin, 0.1),
		Linger:   cmp.Or(c.Linger, 400*time.Millisecond),
		MaxDelay: cmp.Or(c.MaxDelay, 500*time.Millisecond),
		Eyes:     outlookHook(c.Eyes),
		Doors:    outlookHook(c.Doors),
	}
}

func outlookHook[T any](f func([]T, *World, EntityID, time.Duration) []T) func([]T, *sim.World, EntityID, time.Duration) []T {
	if f == nil {
		return nil
	}
	return func(dst []T, w *sim.World, viewer EntityID, ahead time.Duration) []T {
		return f(dst, (*World)(w), viewer, ahead)
	}
}

package sim

import (
	"slices"
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// Culling is foretick.Culling with its defaults filled in.
type Culling struct {
	Shared                     bool
	Speed, Jump, Trust, Margin float64
	Linger, MaxDelay           time.Duration
	Eyes                       func(dst []Eye, w *World, viewer EntityID, ahead time.Duration) []Eye
	Doors                      func(dst []Door, w *World, viewer EntityID, ahead time.Duration) []Door
}

// Eye is where a viewer may be looking from, a moment ahead.
type Eye struct {
	// From is a place in the open, such as where the eye is now, and Move its way from there.
	From, Move dmath.Vec3
	// It may stray from the end of that way by Across over the ground, by Up and by Down.
	// Scenery and doors stop it.
	Across, Up, Down float64
}

// Door is something that moves and blocks sight.
type Door struct {
	// Now is the space that it takes up, and Soon what it will if it opens as far as it can
	// in the moment ahead. It hides only what both hide.
	Now, Soon collide.Shape
}

// checkSight checks the settings of what is seen and heard.
func (d *Definition) checkSight(require func(ok bool, format string, args ...any)) {
	const longest = 1e6 // metres
	lengths := func(all ...float64) bool {
		return !slices.ContainsFunc(all, func(x float64) bool { return !(x >= 0 && x <= longest) })
	}
	for _, e := range d.Events {
		require(lengths(e.Earshot, e.Blur), "event %q: Earshot and Blur must be from 0 to %g", e.Name, longest)
		require(e.Earshot == 0 || !e.Private && !e.ServerOnly, "event %q has an Earshot, but is Private or ServerOnly, so nobody else can hear it", e.Name)
	}
	for _, k := range d.Kinds {
		require(!k.Culled || k.Hitboxes != nil, "kind %q: Culled needs Hitboxes, which say how large it is", k.Name)
	}
	if c := d.Interest.Culling; c != nil {
		require(lengths(c.Speed, c.Jump, c.Margin), "the Speed, Jump and Margin of Interest.Culling must be from 0 to %g", longest)
		require(c.Trust >= 0 && c.Trust <= 1, "Culling.Trust is %v, but must be from 0 to 1", c.Trust)
		require(c.Linger > 0 && c.MaxDelay > 0, "the Linger and MaxDelay of Interest.Culling must not be negative")
		require(d.Scenery != nil || c.Doors != nil, "Interest.Culling has nothing to hide behind: set Game.Scenery")
		require(slices.ContainsFunc(d.Kinds, func(k *Kind) bool { return k.Culled }), "Interest.Culling has nothing to hide: set Culled on a kind")
	}
}

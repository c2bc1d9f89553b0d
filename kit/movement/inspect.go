package movement

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// Inspection is how well a character kept out of the level in one tick.
type Inspection struct {
	// Penetration is how far the capsule reaches into the mesh or a platform.
	Penetration float64
	// PassedThrough is true if it crossed the mesh. A teleport does not count.
	PassedThrough bool
}

// Trail is what [Mover.Inspect] remembers of one character. The zero value is
// ready to use.
type Trail struct {
	feet      dmath.Vec3
	teleports uint8
	started   bool
}

// Inspect measures a character, for tools that check a level. Call it on the
// server at the end of every tick, with the same trail.
func (m *Mover) Inspect(w *foretick.World, st *State, trail *Trail) Inspection {
	feet, ok := st.Feet(w)
	last := *trail
	*trail = Trail{feet: feet, teleports: st.teleports, started: ok}
	if !ok {
		return Inspection{}
	}
	config, world := m.measures(w), m.surroundings(w, feet, 0)
	moved := last.started && last.teleports == st.teleports
	return Inspection{
		Penetration:   motor.Depth(config, world, st.body(feet)),
		PassedThrough: moved && motor.PassedThrough(config, world.Mesh, last.feet, feet),
	}
}

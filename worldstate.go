package foretick

import (
	"math"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// WorldState declares a struct of which the whole world has one, such as a match's phase
// and score. Rules read and change it through [StateOf]. It starts as zero, before
// [Game.Start] runs.
//
// Every client is sent it and predicts it, so only its fields tagged server are secret. It
// costs nothing while it does not change. In a view it is the one entity of the kind Name.
type WorldState[S wire.Coded[S]] struct {
	Name string
	// Step runs on each tick before any entity steps, and Late once they all have.
	Step, Late func(s Step, state *S)
	// Omit has a server leave it out, in a mode of the game that has no use for it.
	Omit bool
}

func (s WorldState[S]) declare(d *sim.Definition) {
	Kind[S, NoInput]{Name: s.Name, Priority: math.MaxInt32, Policy: Full, Forward: true}.declare(d)
	kind := d.Kinds[len(d.Kinds)-1]
	kind.Controllers = []sim.Controller{{Name: s.Name, Step: stateHook(s.Step), Late: stateHook(s.Late)}}
	kind.Sole, kind.Omitted = sim.SoleID(s.Name), s.Omit
}

// StateOf returns the [WorldState] whose struct is S, to read or change. The pointer is good
// until the tick ends.
//
//	if foretick.StateOf[Match](s.World).Phase == Playing { ... }
//
// Where there is none, as on a client that has yet to be sent it, it is zero and a change
// to it is thrown away.
func StateOf[S any](w *World) *S { return sim.StateOf[S](w.engine()) }

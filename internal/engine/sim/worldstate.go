package sim

import (
	"fmt"
	"slices"
)

// A world state is the one entity of its kind. Its id comes from the kind's name, so every
// machine finds it at once, and a game that gains one counts out the same ids as before.

// SoleID returns the id of the world state with a name.
func SoleID(name string) EntityID { return EntityID(mix(hashBytes(name)))%Derived | Derived }

// SpawnWorldStates makes the world states of a server that is starting.
func (w *World) SpawnWorldStates() {
	for _, k := range w.Game().Kinds {
		if k.Sole != 0 && !k.Omitted {
			e := w.Add(k, k.Sole, w.tick)
			e.Alive, e.Header = true, Header{Policy: k.Policy, Rand: secretRand(w.setup.Seed, k.Sole)}
			w.machine.Spawned(e)
		}
	}
}

// StateOf returns the world state whose struct is S, or a new S if this machine has none.
func StateOf[S any](w *World) *S {
	kinds := w.Game().Kinds
	at := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Sole != 0 && Is[*S](k.State) })
	if at < 0 {
		Must(fmt.Errorf("%[1]T is not a world state of this game: add foretick.WorldState[%[1]T] to Game.Declares", *new(S)))
	}
	if e := w.Find(kinds[at].Sole); e != nil && e.Kind == kinds[at] {
		return As[S](e.State)
	}
	return new(S)
}

// checkSole reports another kind with the struct of a world state.
func (k *Kind) checkSole(all []*Kind) error {
	for _, other := range all {
		if k.Sole != 0 && other != k && other.State.Same(k.State) {
			return fmt.Errorf("world state %q and kind %q are both a %s: give each a struct of its own", k.Name, other.Name, k.State.Name)
		}
	}
	return nil
}

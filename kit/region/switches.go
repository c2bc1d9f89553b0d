package region

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/keyed"
)

// switchesPriority runs the switches before any character.
const switchesPriority = 1 << 20

// Switches says which regions are disabled. It is the state of one entity, which
// [SetEnabled] spawns when it is first needed and every client is sent.
//
//foretick:gen
type Switches struct {
	disabled []switchedOff
}

type switchedOff struct{ region ID }

func (s switchedOff) Key() ID { return s.region }

// Enabled reports whether a region is enabled. With nil switches all are.
func (s *Switches) Enabled(id ID) bool {
	if s == nil {
		return true
	}
	_, off := keyed.Get(s.disabled, id)
	return !off
}

// SetEnabled turns the region with a name on or off. The occupants of one that
// is turned off exit it when they are next tracked. Its children are unaffected.
// On a client it changes nothing.
func SetEnabled(w *foretick.World, name string, enabled bool) error {
	regions := foretick.Loaded[*level.Level](w).Regions
	id := ID(slices.IndexFunc(regions, func(r level.Region) bool { return r.Name == name }) + 1)
	if id == 0 {
		return fmt.Errorf("the level has no region named %q", name)
	}
	if !w.IsServer() {
		return nil
	}
	if switchesOf(w) == nil {
		foretick.Local[switchboard](w).id = foretick.Spawn(w, Switches{}, foretick.SpawnOptions{Unpredicted: true})
	}
	if s := switchesOf(w); enabled {
		s.disabled = keyed.Delete(s.disabled, id)
	} else {
		s.disabled = keyed.Put(s.disabled, switchedOff{id})
	}
	return nil
}

// switchboard remembers which entity holds a world's switches, to save a search.
type switchboard struct{ id foretick.EntityID }

func switchesOf(w *foretick.World) *Switches {
	s, _ := foretick.Get[*Switches](w, foretick.Local[switchboard](w).id)
	return s
}

func switchesKind() foretick.Kind[Switches, foretick.NoInput] {
	return foretick.Kind[Switches, foretick.NoInput]{
		Name:     "region switches",
		Priority: switchesPriority,
		Policy:   foretick.Full,
		Forward:  true,
		Controllers: []foretick.Controller[Switches, foretick.NoInput]{{
			Name: "region switches",
			Step: func(s foretick.Step, _ *Switches, _ *foretick.NoInput) {
				foretick.Local[switchboard](s.World).id = s.Entity()
			},
		}},
	}
}

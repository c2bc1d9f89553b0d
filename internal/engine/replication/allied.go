package replication

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// An observer in an entity's team is sent its team fields. The client need not be told: they
// are coded as public ones, from a history of their own.

// align has a slot's entity sent whole if the viewer has joined or left its team.
func (s *slot) align(team sim.Team, now sim.Tick) {
	if allied := s.form == wire.Observers && s.track.Confides(team); allied != s.allied {
		s.allied = allied
		s.forgetBaselines(now)
	}
}

// history returns the snapshots that the slot's client is sent.
func (s *slot) history() *sim.History {
	if s.allied {
		return s.track.Entity.Allied
	}
	return s.track.History(s.form)
}

// changed returns the last tick on which what an observer is sent changed.
func (s *slot) changed() sim.Tick {
	if s.allied {
		return s.track.Allied.Changed
	}
	return s.track.Changed
}

// fixed reports whether the entity's spawn is all that an observer needs to hear.
func (s *slot) fixed() bool { return s.track.Fixed() && (!s.allied || s.track.Allied.Constant) }

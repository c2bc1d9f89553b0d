package scene

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// An entity with fields tagged team is published twice. Its teammates get Entity.Allied,
// and other observers get Entity.Observed, in which those fields are blank. Nothing that
// the others are sent may depend on the first, not even when it changed.

// Allied is what a track knows of the teammates' form.
type Allied struct {
	// Changed is the last tick on which it changed, and Constant means that it never has.
	Changed  sim.Tick
	Constant bool
}

// Confides reports whether observers in a team are sent the entity's team fields.
func (t *Track) Confides(team sim.Team) bool { return t.Secretive && sim.Allied(t.Team, team) }

// publishAllied stores the teammates' form of a snapshot, and returns it.
func (t *Track) publishAllied(full *sim.Snapshot) *sim.Snapshot {
	allied, last := publishTo(t.Entity.Allied, t.Entity, full)
	keepRecent(&t.Allied.Changed, full.Tick)
	if last == nil || !sim.Same(allied, last, wire.Observers) {
		t.Allied = Allied{Changed: full.Tick, Constant: last == nil}
	}
	return allied
}

// concealTo stores the teammates' form in a history without its team fields. It returns
// that, and the snapshot of the tick before, or nil.
func concealTo(h *sim.History, allied *sim.Snapshot) (public, last *sim.Snapshot) {
	last = h.At(allied.Tick.Add(-1))
	public = h.Put(allied.Tick, allied.Header, allied.State)
	var before sim.Value
	if last != nil {
		before = last.State
	}
	public.State.Conceal(before)
	return public, last
}

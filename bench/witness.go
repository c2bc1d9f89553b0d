package main

import (
	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// witness compares what observers decode of a runner with what its own bot does. The two
// come in different datagrams, forms and baselines, and the owner's has a checksum.
type witness struct {
	// pages holds the first account of each runner on the last ticks.
	pages          [32]map[sim.EntityID]account
	checked, wrong int
}

type account struct {
	tick   sim.Tick
	owner  bool
	public rules.Runner
}

func (w *witness) compare(e *sim.Entity, s *sim.Snapshot, owner bool) {
	state := sim.As[rules.Runner](s.State)
	given := account{tick: s.Tick, owner: owner, public: *state}
	if owner {
		state.Codec().Publish(&given.public, state, nil)
	}
	page := &w.pages[int(s.Tick)%len(w.pages)]
	if *page == nil {
		*page = map[sim.EntityID]account{}
	}
	first, ok := (*page)[e.ID]
	if !ok || first.tick != s.Tick {
		(*page)[e.ID] = given
		return
	}
	if first.owner != owner {
		w.checked++
	}
	if !state.Codec().Equal(&first.public, &given.public, wire.Observers) {
		w.wrong++
	}
}

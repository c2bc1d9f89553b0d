package authority

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// watch observes this tick of each entity that an explaining client may predict.
// However many clients ask, an entity is watched once, and no rule runs more often.
func (a *Authority) watch() {
	asking := a.Clients.Explainers()
	if len(asking) == 0 && !a.watching {
		return
	}
	a.watching = len(asking) > 0
	for _, e := range a.world.Active() {
		switch wanted := a.watching && (e.Kind.Forward || asking[e.Driver]); {
		case !wanted:
			e.Watch = nil
		case e.Watch == nil:
			e.Watch, a.Scene.Tracks[e.Index].Summary = sim.NewWatch(e.Kind), protocol.Summary{}
		}
	}
}

// summarise adds the tick that has been saved to the summaries of the watched entities.
func (a *Authority) summarise() {
	if !a.watching {
		return
	}
	for _, e := range a.world.Active() {
		if e.Watch != nil {
			a.Scene.Tracks[e.Index].Summary.Add(e.Watch)
		}
	}
}

package interest

import (
	"iter"

	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Seat is an entity in a view, and how it is sent.
type Seat struct {
	Index   int
	Track   *scene.Track
	Form    wire.Audience
	History *sim.History
}

// Seats returns what was in the view at its last refresh.
func (v *Viewer) Seats() iter.Seq[Seat] {
	return func(yield func(Seat) bool) {
		for i := range v.seats {
			s := &v.seats[i]
			if s.track == nil {
				continue
			}
			history := s.track.History(s.form)
			if s.form == wire.Observers && s.track.Confides(v.Team) {
				history = s.track.Entity.Allied
			}
			if !yield(Seat{i, s.track, s.form, history}) {
				return
			}
		}
	}
}

// Heard returns what [Selector.Events] gave after that refresh.
func (v *Viewer) Heard() []int32 { return v.heard }

// Viewpoint returns the entity that the player sees from, or nil.
func (v *Viewer) Viewpoint() *scene.Track { return v.viewpoint }

// Steered returns the first entity that the player sends inputs for, or nil.
func (v *Viewer) Steered() *scene.Track {
	for _, t := range v.own {
		if v.steers(t) {
			return t
		}
	}
	return nil
}

package interest

import "github.com/foretick/foretick/internal/engine/scene"

// An entity whose pose has a parent cannot be drawn without it. So a parent is sent with
// its child, whatever its own distance or rank. If the game hides the parent, the client
// is sent a stand-in for it, which is only a pose.

// release takes an entity out of the view because of its distance or rank. If it has
// children, that waits until it is known whether the viewer has one of them.
func (s *Selector) release(at int) {
	seat := &s.viewer.seats[at]
	if !seat.track.Carries {
		s.hide(at)
	} else if !seat.released {
		seat.released, s.released = true, append(s.released, at)
	}
}

// bringParents shows the parents of what is in view, and hides the released entities
// that are none of those.
func (s *Selector) bringParents() {
	seats := &s.viewer.seats
	s.needed.next(len(s.scene.Tracks))
	for i := 0; i < len(s.children); i++ { //nolint:intrange // a parent that is shown may add to the list
		if seat := (*seats)[s.children[i]]; seat.track != nil && !seat.released {
			s.bring(seat.track.Parent)
		}
	}
	for _, at := range s.released {
		seat := &(*seats)[at]
		seat.released = false
		if !s.needed.has(seat.track.Index) {
			s.hide(at)
		}
	}
}

// bring shows a parent, and its own parents.
func (s *Selector) bring(parent *scene.Track) {
	for ; parent != nil && !s.needed.has(parent.Index); parent = parent.Parent {
		s.needed.set(parent.Index)
		if s.marks.has(parent.Index) {
			continue
		}
		if !s.viewer.has(parent) && !s.permits(parent) || s.show(parent) == nil {
			s.standIns = append(s.standIns, parent)
			return
		}
	}
}

// StandIns returns the parents that the viewer last refreshed needs and is not sent.
func (s *Selector) StandIns() []*scene.Track { return s.standIns }

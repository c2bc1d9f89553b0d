package interest

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Selector refreshes views, one at a time. Selectors of one index may work at once, on
// different viewers.
type Selector struct {
	*Index
	viewer *Viewer
	view   View

	// marks holds the entities that are in the view, or were until they ended on this tick.
	marks      marks
	newcomers  []*scene.Track
	contenders []contender
}

// NewSelector returns a selector for one worker.
func (x *Index) NewSelector() *Selector { return &Selector{Index: x} }

// Refresh brings a view in line with what its viewer may see on this tick.
func (s *Selector) Refresh(v *Viewer, view View) {
	s.viewer, s.view = v, view
	if v.reach == nil {
		for _, k := range s.game.Kinds {
			v.reach = append(v.reach, reachOf(k, k.Range))
		}
	}
	s.marks.next(len(s.scene.Tracks))
	s.retain()
	for _, t := range v.own {
		s.offer(t)
	}
	for _, t := range s.everywhere {
		s.offer(t)
	}
	if !v.placed {
		return
	}

	due, streaming := s.reviewDue(), s.game.Interest.Streaming != nil
	if streaming {
		due = s.stream(due)
	}
	for _, k := range s.game.Kinds {
		if !streaming || !k.Ranked {
			s.newcomers = s.scan(s.newcomers[:0], k)
			for _, t := range s.newcomers {
				s.offer(t)
			}
		}
	}
	if due {
		s.pace()
	}
}

// retain takes out of the view what its viewer no longer sees, and counts the rest.
func (s *Selector) retain() {
	v, visible, ranked := s.viewer, 0, 0
	for i := range v.seats {
		t := v.seats[i].track
		if t == nil {
			continue
		}
		own := v.has(t)
		hidden := !t.Ended && !own && (v.distanceSq(t) > v.reach[t.Kind].keep || !s.permits(t))
		if !hidden {
			s.marks.set(t.Index) // one that has just ended still has its last events heard
		}
		if hidden || t.Ended {
			s.hide(i)
			continue
		}
		if form := v.formOf(t); form != v.seats[i].form {
			v.seats[i] = seat{track: t, form: form}
			s.view.Reform(i, form)
		}
		visible += count(!own)
		ranked += count(t.Ranked && v.budgets(t))
	}
	v.visible, v.ranked = visible, ranked
}

// scan appends the entities of a kind that are in range and not marked.
func (s *Selector) scan(dst []*scene.Track, k *sim.Kind) []*scene.Track {
	eye, reach := s.viewer.eye, s.viewer.reach[k.Index]
	corner := dmath.Vec3{X: reach.distance, Z: reach.distance}
	for row := range s.grids[k.Index].Rows(eye.Sub(corner), eye.Add(corner)) {
		for i := range row {
			// Each test alone is unpredictable, but they seldom hold together. Counting them
			// leaves one branch, which the processor predicts.
			point := &row[i]
			if count(point.At.Sub(eye).LenSq() <= reach.enter) > count(s.marks.has(int32(point.Index))) {
				dst = append(dst, s.scene.Tracks[point.Index])
			}
		}
	}
	return dst
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// offer shows an entity that is in range, unless it is shown already or may not be.
func (s *Selector) offer(t *scene.Track) {
	if !s.marks.has(t.Index) && s.allows(t) {
		s.show(t)
	}
}

func (s *Selector) allows(t *scene.Track) bool {
	return s.viewer.has(t) || !s.withholds(t) && s.permits(t)
}

// show puts an entity in the view, and returns its seat. It returns nil if the view is full.
func (s *Selector) show(t *scene.Track) *seat {
	v, form := s.viewer, s.viewer.formOf(t)
	s.marks.set(t.Index)
	v.visible += count(!v.has(t))
	at, ok := s.view.Enter(t, form)
	if !ok {
		return nil
	}
	for len(v.seats) <= at {
		v.seats = append(v.seats, seat{})
	}
	v.seats[at] = seat{track: t, form: form}
	return &v.seats[at]
}

func (s *Selector) hide(at int) {
	s.viewer.seats[at] = seat{}
	s.view.Leave(at)
}

// withholds reports whether an entity is tied to one that the viewer's budget leaves
// out, and does not matter to the viewer.
func (s *Selector) withholds(t *scene.Track) bool {
	v, anchor := s.viewer, t.Anchor
	if anchor == nil || s.marks.has(anchor.Index) {
		return false
	}
	if v.viewpoint != nil && t.Tie.Target == v.viewpoint.Entity.ID || v.distanceSq(t) < t.Tie.Radius*t.Tie.Radius {
		return false
	}
	return v.inRange(anchor) && s.permits(anchor)
}

// permits asks the game whether the player may see another's entity.
func (s *Selector) permits(t *scene.Track) bool {
	return s.game.CanSee == nil || s.game.CanSee(s.world, s.viewer.Player, t.Entity.ID)
}

// Witnesses reports whether the viewer last refreshed hears of an entity's events. An
// entity that came and went within a tick is in nobody's view, so its range decides.
func (s *Selector) Witnesses(t *scene.Track) bool {
	return s.marks.has(t.Index) || t.Ended && (s.viewer.has(t) || s.viewer.inRange(t)) && s.allows(t)
}

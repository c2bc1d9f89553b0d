package interest

import (
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/wire"
)

// Selector refreshes views, one at a time. Selectors of one index may work at once, on
// different viewers.
type Selector struct {
	*Index
	viewer *Viewer
	view   View
	// makingRoom means that one of the player's own entities waits for a place.
	makingRoom bool

	// marks holds the entities that are in the view, or were until they ended on this tick.
	// Needed holds the parents of those.
	marks, needed marks
	// heard holds the marked entities that have events.
	heard []*scene.Track
	// children holds the places of those that have a parent. See also [Selector.release].
	children, released []int
	standIns           []*scene.Track

	events     []int32
	overheard  []int32
	newcomers  []*scene.Track
	contenders []contender
}

// NewSelector returns a selector for one worker.
func (x *Index) NewSelector() *Selector { return &Selector{Index: x} }

// Refresh brings a view in line with what its viewer may see on this tick.
func (s *Selector) Refresh(v *Viewer, view View) {
	s.viewer, s.view, s.makingRoom = v, view, false
	if v.reach == nil {
		for _, k := range s.game.Kinds {
			v.reach = append(v.reach, reachOf(k, k.Range))
		}
	}
	s.marks.next(len(s.scene.Tracks))
	s.heard, s.children, s.released, s.standIns = s.heard[:0], s.children[:0], s.released[:0], s.standIns[:0]
	s.retain()
	for _, t := range v.own {
		s.offer(t)
	}
	for _, t := range s.living.everywhere {
		s.offer(t)
	}
	due := v.placed && s.offerNear()
	s.bringParents()
	if due {
		s.pace()
	}
	if v.leftOut > 0 && !v.toldFull {
		s.troubled.Store(true)
	}
}

// offerNear offers what has come into range, and reports whether paces are to be reviewed.
func (s *Selector) offerNear() (due bool) {
	due, streaming := s.reviewDue(), s.game.Interest.Streaming != nil
	if streaming {
		due = s.stream(due)
	}
	for _, k := range s.game.Kinds {
		if !streaming || !k.Ranked {
			s.newcomers = s.scan(s.newcomers[:0], &s.living, k.Index)
			for _, t := range s.newcomers {
				s.offer(t)
			}
		}
	}
	return due
}

// retain takes out of the view what its viewer no longer sees, and counts the rest.
func (s *Selector) retain() {
	v, screened := s.viewer, s.culler != nil || s.game.CanSee != nil
	visible, ranked := 0, 0
	for i := range v.seats {
		seat := &v.seats[i]
		t := seat.track
		if t == nil {
			continue
		}
		own := v.has(t)
		distant := !own && v.distanceSq(t) > v.reach[t.Kind].keep
		if t.Ended || distant && !t.Carries || screened && !own && !s.permits(t) {
			if t.Ended {
				s.mark(t) // its last events are still heard
			}
			s.hide(i)
			continue
		}
		// Most seats need none of these calls, which would double the time of the loop.
		if s.marks.set(t.Index); t.Eventful || t.Rides {
			s.keep(i)
		}
		if distant {
			s.release(i)
		}
		if own || t.Forwarded || seat.form == wire.Owner {
			s.reform(i)
		}
		if !own {
			visible++
			ranked += count(t.Ranked && t != v.viewpoint)
		}
	}
	v.visible, v.ranked, v.leftOut = visible, ranked, 0
}

// reform changes the form in which the entity in a place is sent, if it should be another.
func (s *Selector) reform(at int) {
	seat := &s.viewer.seats[at]
	if form := s.viewer.formOf(seat.track, seat.form == wire.Owner, s.world.Tick()); form != seat.form {
		seat.form, seat.pacing = form, pacing{}
		s.view.Reform(at, form)
	}
}

// mark notes that the viewer knows of an entity on this tick.
func (s *Selector) mark(t *scene.Track) {
	s.marks.set(t.Index)
	if t.Eventful {
		s.heard = append(s.heard, t)
	}
}

// keep notes that the entity in a place is in view on this tick.
func (s *Selector) keep(at int) {
	t := s.viewer.seats[at].track
	s.mark(t)
	if t.Rides {
		s.children = append(s.children, at)
	}
}

// scan appends the entities of a kind that are in range and not marked.
func (s *Selector) scan(dst []*scene.Track, among *places, kind int) []*scene.Track {
	eye, reach := s.viewer.eye, s.viewer.reach[kind]
	for row := range among.around(kind, eye, reach.distance) {
		dst = s.scanRow(dst, row, eye, reach.enter)
	}
	return dst
}

func (s *Selector) scanRow(dst []*scene.Track, row []grid.Point, eye dmath.Vec3, reachSq float64) []*scene.Track {
	marks := s.marks
	for i := range row {
		// Each test alone is unpredictable, but they seldom hold together. Counting them
		// leaves one branch, which the processor predicts.
		point := &row[i]
		if count(point.At.Sub(eye).LenSq() <= reachSq) > count(marks.has(int32(point.Index))) {
			dst = append(dst, s.scene.Tracks[point.Index])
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
	v, form := s.viewer, s.viewer.formOf(t, false, s.world.Tick())
	at, ok := 0, false
	if !s.makingRoom || v.has(t) {
		at, ok = s.view.Enter(t, form)
	}
	if !ok {
		v.leftOut++
		if v.has(t) {
			s.makeRoom()
		}
		return nil
	}
	for len(v.seats) <= at {
		v.seats = append(v.seats, seat{})
	}
	v.seats[at] = seat{track: t, form: form}
	v.visible += count(!v.has(t))
	s.keep(at)
	return &v.seats[at]
}

// makeRoom gives up a place in a full view, so that an entity of the player's own gets
// it on a later tick.
func (s *Selector) makeRoom() {
	s.makingRoom = true
	for at, seat := range slices.Backward(s.viewer.seats) {
		if t := seat.track; t != nil && !s.viewer.has(t) && !t.Carries {
			s.hide(at)
			return
		}
	}
}

func (s *Selector) hide(at int) {
	v := s.viewer
	v.visible -= count(!v.has(v.seats[at].track))
	v.seats[at] = seat{}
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

// permits reports whether another's entity is in the player's sight, and the game lets it be seen.
func (s *Selector) permits(t *scene.Track) bool {
	return !s.hides(s.viewer, t) && (s.game.CanSee == nil || s.game.CanSee(s.world, s.viewer.Player, t.Entity.ID))
}

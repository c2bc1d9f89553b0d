package interest

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// defaultEngagement is the engagement radius of a game that gives none.
const defaultEngagement = 40

// contender is a ranked entity in a viewer's range.
type contender struct {
	track *scene.Track
	// at is its place in the view, or -1.
	at              int
	pinned          bool
	score, distance float64
}

// reviewDue reports whether a viewer's ranks and rates are decided on this tick.
// Viewers take turns, and one whose surroundings have just changed goes at once.
func (s *Selector) reviewDue() bool {
	v := s.viewer
	if !s.slowsByDesign() && s.clock.Shedding == 0 && !v.slowed {
		return false
	}
	due := (s.scene.Ticks+uint64(v.Player))%uint64(s.world.Setup().Rate.Ticks(s.game.Interest.Review)) == 0
	if t := v.viewpoint; t != nil && (due || t.Entity.ID != v.reviewedFrom || t.Reheaded == s.world.Tick()) {
		due, v.reviewedFrom, v.engagement = true, t.Entity.ID, s.engagementOf(t)
	}
	return due
}

// slowsByDesign reports whether the game has asked for lower rates.
func (s *Selector) slowsByDesign() bool {
	return s.game.Interest.Streaming != nil || s.game.Interest.Detail != nil
}

func (s *Selector) engagementOf(viewer *scene.Track) float64 {
	switch {
	case s.game.Interest.Engagement != nil:
		return s.game.Interest.Engagement(s.world, viewer.Entity.ID)
	case s.slowsByDesign():
		return defaultEngagement
	}
	return 0
}

// stream admits ranked entities within the viewer's budget, and reports whether it
// ranked them. Between reviews it does so only if they would overfill the room left.
func (s *Selector) stream(due bool) bool {
	rules, v := s.game.Interest.Streaming, s.viewer
	if v.viewpoint != nil && v.viewpoint.Ranked {
		s.offer(v.viewpoint)
	}
	room := max(rules.Budget-v.ranked, 0)
	if room == 0 && !due {
		return false
	}
	if due && rules.Shrink != nil {
		s.shrink(rules.Shrink)
	}
	s.newcomers = s.newcomers[:0]
	for _, k := range s.game.Kinds {
		if k.Ranked {
			s.newcomers = s.scan(s.newcomers, &s.living, k.Index)
		}
	}
	s.newcomers = slices.DeleteFunc(s.newcomers, func(t *scene.Track) bool { return !s.permits(t) })

	if v.viewpoint != nil && (due || len(s.newcomers) > room) {
		s.rank(rules)
		s.place(rules)
		return true
	}
	for _, t := range s.newcomers[:min(room, len(s.newcomers))] {
		s.show(t)
	}
	return due
}

// rank orders the ranked entities in view and the newcomers, best first.
func (s *Selector) rank(rules *sim.Streaming) {
	v := s.viewer
	s.contenders = s.contenders[:0]
	add := func(t *scene.Track, at int) {
		k := contender{track: t, at: at, distance: math.Sqrt(v.distanceSq(t))}
		if rules.Rank != nil {
			k.score, k.pinned = rules.Rank(s.world, v.viewpoint.Entity.ID, t.Entity.ID)
		}
		k.pinned = k.pinned && k.distance <= rules.PinRange
		k.score += float64(rules.Proximity * max(1-k.distance/v.reach[t.Kind].distance, 0))
		s.contenders = append(s.contenders, k)
	}
	for i := range v.seats {
		if t := v.seats[i].track; t != nil && t.Ranked && v.budgets(t) {
			add(t, i)
		}
	}
	for _, t := range s.newcomers {
		add(t, -1)
	}
	slices.SortFunc(s.contenders, ranksBefore)
}

func ranksBefore(x, y contender) int {
	switch {
	case x.pinned != y.pinned:
		return count(y.pinned) - count(x.pinned)
	case x.score != y.score:
		return cmp.Compare(y.score, x.score)
	}
	return cmp.Or(cmp.Compare(x.distance, y.distance), cmp.Compare(x.track.Entity.ID, y.track.Entity.ID))
}

// place gives the best contenders a place in the view, and the best of those the full rate.
func (s *Selector) place(rules *sim.Streaming) {
	v, engaged := s.viewer, 0
	for rank, k := range s.contenders {
		var given *seat
		switch {
		case k.at < 0 && (k.pinned || rank < rules.Budget):
			given = s.show(k.track)
		case k.at >= 0 && (k.pinned || rank < rules.Keep):
			given = &v.seats[k.at]
		case k.at >= 0:
			s.release(k.at)
		}
		switch {
		case given == nil:
		case k.distance <= v.engagement:
			engaged++
			given.Outranked = engaged > rules.FullRateEngaged
		default:
			given.Outranked = rank >= rules.FullRate
		}
	}
}

// shrink scales a viewer's ranges by the crowd around it.
func (s *Selector) shrink(rules *sim.Shrink) {
	crowd := float64(s.neighbours(rules.Radius)-rules.Sparse) / float64(rules.Dense-rules.Sparse)
	share := 1 - float64(dmath.Clamp(crowd, 0, 1)/2)
	for i, k := range s.game.Kinds {
		wanted := max(float64(k.Range*share), min(k.Range, rules.Floor))
		if math.Abs(wanted-s.viewer.reach[i].distance) >= rules.Step {
			s.viewer.reach[i] = reachOf(k, wanted)
		}
	}
}

// neighbours counts the ranked entities around a viewer, whether it is sent them or not. It
// leaves out those that are culled, whose moves would otherwise show in its ranges.
func (s *Selector) neighbours(radius float64) int {
	v, n := s.viewer, 0
	for i, k := range s.game.Kinds {
		if !k.Ranked {
			continue
		}
		for row := range s.living.around(i, v.eye, radius) {
			for _, point := range row {
				t := s.scene.Tracks[point.Index]
				n += count(point.At.Sub(v.eye).LenSq() <= radius*radius && t != v.viewpoint && !s.hides(v, t))
			}
		}
	}
	return n
}

package server

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// defaultEngagement is the engagement radius of a game that gives none.
const defaultEngagement = 40

// contender is a ranked entity in a viewer's range.
type contender struct {
	track *track
	// slot is its place in the view, or -1.
	slot            int
	pinned          bool
	score, distance float64
}

// reviewDue reports whether a viewer's ranks and rates are decided on this tick.
// Viewers take turns, and one whose surroundings have just changed goes at once.
func (b *builder) reviewDue(c *Conn) bool {
	s, p, v := b.server, c.player, &c.view
	if !s.slowsByDesign() && s.load.level == 0 && !v.paced {
		return false
	}
	due := (s.stats.Ticks+uint64(p.ID))%uint64(s.rate.Ticks(s.game.Interest.Review)) == 0
	if t := p.viewer; t != nil && (due || t.ID != v.viewer || t.reheaded == b.now) {
		due, v.viewer, v.engagement = true, t.ID, s.engagementOf(t)
	}
	return due
}

// slowsByDesign reports whether the game has asked for lower rates.
func (s *Server) slowsByDesign() bool {
	return s.game.Interest.Streaming != nil || s.game.Interest.Detail != nil
}

func (s *Server) engagementOf(viewer *track) float64 {
	switch {
	case s.game.Interest.Engagement != nil:
		return s.game.Interest.Engagement(s.world, viewer.ID)
	case s.slowsByDesign():
		return defaultEngagement
	}
	return 0
}

// stream admits ranked entities within the viewer's budget, and reports whether it
// ranked them. Between reviews it does so only if they would overfill the room left.
func (b *builder) stream(c *Conn, due bool) bool {
	rules, p := b.server.game.Interest.Streaming, c.player
	if p.viewer != nil && p.viewer.ranked {
		b.offer(c, p.viewer)
	}
	room := max(rules.Budget-c.view.ranked, 0)
	if room == 0 && !due {
		return false
	}
	if due && rules.Shrink != nil {
		b.shrink(c, rules.Shrink)
	}
	b.newcomers = b.newcomers[:0]
	for _, k := range b.server.game.Kinds {
		if k.Ranked {
			b.newcomers = b.scan(b.newcomers, c, k)
		}
	}
	b.newcomers = slices.DeleteFunc(b.newcomers, func(t *track) bool { return !b.server.permits(p, t) })

	if p.viewer != nil && (due || len(b.newcomers) > room) {
		b.rank(c, rules)
		b.seat(c, rules)
		return true
	}
	for _, t := range b.newcomers[:min(room, len(b.newcomers))] {
		b.show(c, t)
	}
	return due
}

// rank orders the ranked entities in view and the newcomers, best first.
func (b *builder) rank(c *Conn, rules *sim.Streaming) {
	p, v := c.player, &c.view
	b.contenders = b.contenders[:0]
	add := func(t *track, slot int) {
		k := contender{track: t, slot: slot, distance: math.Sqrt(p.distanceSq(t))}
		if rules.Rank != nil {
			k.score, k.pinned = rules.Rank(b.server.world, p.viewer.ID, t.ID)
		}
		k.pinned = k.pinned && k.distance <= rules.PinRange
		k.score += float64(rules.Proximity * max(1-k.distance/v.reach[t.kind].distance, 0))
		b.contenders = append(b.contenders, k)
	}
	for i := range v.slots {
		if t := v.slots[i].track; t != nil && t.ranked && p.budgets(t) {
			add(t, i)
		}
	}
	for _, t := range b.newcomers {
		add(t, -1)
	}
	slices.SortFunc(b.contenders, ranksBefore)
}

func ranksBefore(x, y contender) int {
	switch {
	case x.pinned != y.pinned:
		return count(y.pinned) - count(x.pinned)
	case x.score != y.score:
		return cmp.Compare(y.score, x.score)
	}
	return cmp.Or(cmp.Compare(x.distance, y.distance), cmp.Compare(x.track.ID, y.track.ID))
}

// seat gives the best contenders a place in the view, and the best of those the full rate.
func (b *builder) seat(c *Conn, rules *sim.Streaming) {
	v, engaged := &c.view, 0
	for rank, k := range b.contenders {
		var s *slot
		switch {
		case k.slot < 0 && (k.pinned || rank < rules.Budget):
			s = b.show(c, k.track)
		case k.slot >= 0 && (k.pinned || rank < rules.Keep):
			s = &v.slots[k.slot]
		case k.slot >= 0:
			v.leave(&v.slots[k.slot], b.now, b.server.world.Setup().History)
			c.stats.Visible--
		}
		switch {
		case s == nil:
		case k.distance <= v.engagement:
			engaged++
			s.outranked = engaged > rules.FullRateEngaged
		default:
			s.outranked = rank >= rules.FullRate
		}
	}
}

// shrink scales a viewer's ranges by the crowd around it.
func (b *builder) shrink(c *Conn, rules *sim.Shrink) {
	crowd := float64(b.neighbours(c.player, rules.Radius)-rules.Sparse) / float64(rules.Dense-rules.Sparse)
	share := 1 - float64(dmath.Clamp(crowd, 0, 1)/2)
	for i, k := range b.server.game.Kinds {
		wanted := max(float64(k.Range*share), min(k.Range, rules.Floor))
		if math.Abs(wanted-c.view.reach[i].distance) >= rules.Step {
			c.view.reach[i] = reachOf(k, wanted)
		}
	}
}

// neighbours counts the ranked entities around a viewer, whether it sees them or not.
func (b *builder) neighbours(p *player, radius float64) int {
	n, corner := 0, dmath.Vec3{X: radius, Z: radius}
	for i, k := range b.server.game.Kinds {
		if !k.Ranked {
			continue
		}
		for row := range b.server.interest.grids[i].Rows(p.eye.Sub(corner), p.eye.Add(corner)) {
			for _, point := range row {
				n += count(point.At.Sub(p.eye).LenSq() <= radius*radius && b.server.tracks[point.Index] != p.viewer)
			}
		}
	}
	return n
}

package server

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// interest indexes the tick's entities by who might see them.
type interest struct {
	// everywhere holds the entities of kinds without a range.
	everywhere []*track
	// grids holds the others, by kind.
	grids []grid.Grid
}

func (x *interest) index(s *Server) {
	if x.grids == nil {
		x.grids = make([]grid.Grid, len(s.game.Kinds))
	}
	x.everywhere = x.everywhere[:0]
	for i := range x.grids {
		x.grids[i].Reset()
	}
	for _, p := range s.players {
		p.own = p.own[:0]
	}
	for _, e := range s.world.Entities() {
		t := s.tracks[e.Index]
		s.outline(t)
		switch {
		case !e.Alive:
			continue
		case e.Kind.Range == 0:
			x.everywhere = append(x.everywhere, t)
		case t.placed:
			x.grids[e.Kind.Index].Add(grid.Point{At: t.position, Index: e.Index})
		}
		if p := s.byID[e.Owner]; p != nil {
			p.own = append(p.own, t)
		}
		if e.Driver != e.Owner {
			if p := s.byID[e.Driver]; p != nil {
				p.own = append(p.own, t)
			}
		}
	}
	for i, k := range s.game.Kinds {
		x.grids[i].Build(k.Range / 3)
	}
	for _, p := range s.players {
		if p.viewer = s.viewerOf(p); p.viewer != nil {
			p.eye, p.placed = p.viewer.position, true
		}
	}
}

// viewerOf returns the entity that a player sees from, or nil.
func (s *Server) viewerOf(p *player) *track {
	if choose := s.game.Interest.Viewpoint; choose != nil && p.joined {
		if t := s.placed(choose(s.world, p.ID)); t != nil {
			return t
		}
	}
	for _, t := range p.own {
		if t.placed && t.driver == p.ID && !t.Kind.Input.Empty {
			return t
		}
	}
	return nil
}

// placed returns a living entity that has a position, or nil.
func (s *Server) placed(id sim.EntityID) *track {
	if e := s.world.Find(id); e != nil && s.tracks[e.Index].placed {
		return s.tracks[e.Index]
	}
	return nil
}

// reach is how far one viewer sees one kind.
type reach struct {
	distance float64
	// An entity comes into view within enter, and stays within keep. Both are squared,
	// and infinite for a kind without a range.
	enter, keep float64
}

func reachOf(k *sim.Kind, distance float64) reach {
	if distance == 0 {
		return reach{enter: math.Inf(1), keep: math.Inf(1)}
	}
	kept := distance * (1 + k.Hysteresis)
	return reach{distance, distance * distance, kept * kept}
}

// refresh brings a client's view in line with what its player may see, and marks
// the entities that are in it or were until now.
func (b *builder) refresh(c *Conn) {
	s, v := b.server, &c.view
	if v.reach == nil {
		for _, k := range s.game.Kinds {
			v.reach = append(v.reach, reachOf(k, k.Range))
		}
	}
	b.marks.next(len(s.tracks))
	b.retain(c)
	for _, t := range c.player.own {
		b.offer(c, t)
	}
	for _, t := range s.interest.everywhere {
		b.offer(c, t)
	}
	if !c.player.placed {
		return
	}

	due, streaming := b.reviewDue(c), s.game.Interest.Streaming != nil
	if streaming {
		due = b.stream(c, due)
	}
	for _, k := range s.game.Kinds {
		if !streaming || !k.Ranked {
			b.newcomers = b.scan(b.newcomers[:0], c, k)
			for _, t := range b.newcomers {
				b.offer(c, t)
			}
		}
	}
	if due {
		b.pace(c)
	}
}

// retain takes out of a view what its player no longer sees, and counts the rest.
func (b *builder) retain(c *Conn) {
	s, p, v := b.server, c.player, &c.view
	visible, ranked := 0, 0
	for i := range v.slots {
		slot := &v.slots[i]
		t := slot.track
		if t == nil {
			continue
		}
		own := p.has(t)
		hidden := t.alive && !own && (p.distanceSq(t) > v.reach[t.kind].keep || !s.permits(p, t))
		if !hidden {
			b.marks.set(t.index) // one that has just ended still has its last events heard
		}
		if hidden || !t.alive {
			v.leave(slot, b.now, s.world.Setup().History)
			continue
		}
		if form := p.formOf(t); form != slot.form {
			slot.reform(form, b.now)
		}
		if !own {
			visible++
		}
		if t.ranked && p.budgets(t) {
			ranked++
		}
	}
	c.stats.Visible, v.ranked = visible, ranked
}

// scan appends the entities of a kind that are in range and not marked.
func (b *builder) scan(dst []*track, c *Conn, k *sim.Kind) []*track {
	eye, reach := c.player.eye, c.view.reach[k.Index]
	corner := dmath.Vec3{X: reach.distance, Z: reach.distance}
	for row := range b.server.interest.grids[k.Index].Rows(eye.Sub(corner), eye.Add(corner)) {
		for i := range row {
			// Either test alone is a toss-up, but they seldom hold together. Counting them
			// leaves one branch, which the processor predicts.
			point := &row[i]
			if count(point.At.Sub(eye).LenSq() <= reach.enter) > count(b.marks.has(int32(point.Index))) {
				dst = append(dst, b.server.tracks[point.Index])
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
func (b *builder) offer(c *Conn, t *track) {
	if !b.marks.has(t.index) && b.allows(c, t) {
		b.show(c, t)
	}
}

func (b *builder) allows(c *Conn, t *track) bool {
	return c.player.has(t) || !b.withholds(c, t) && b.server.permits(c.player, t)
}

// show gives an entity a slot, and returns that. It returns nil if none is left.
func (b *builder) show(c *Conn, t *track) *slot {
	b.marks.set(t.index)
	if !c.player.has(t) {
		c.stats.Visible++
	}
	return c.view.enter(t, c.player.formOf(t), b.now)
}

// withholds reports whether an entity is tied to one that the viewer's budget leaves
// out, and does not matter to the viewer.
func (b *builder) withholds(c *Conn, t *track) bool {
	p, anchor := c.player, t.anchor
	if anchor == nil || b.marks.has(anchor.index) {
		return false
	}
	if p.viewer != nil && t.tie.Target == p.viewer.ID || p.distanceSq(t) < t.tie.Radius*t.tie.Radius {
		return false
	}
	return p.distanceSq(anchor) <= c.view.reach[anchor.kind].enter && b.server.permits(p, anchor)
}

// witnesses reports whether a player hears of an entity's events. One that came
// and went within a tick is in nobody's view, so its range decides.
func (b *builder) witnesses(c *Conn, t *track) bool {
	if b.marks.has(t.index) {
		return true
	}
	p := c.player
	return !t.alive && (p.has(t) || p.distanceSq(t) <= c.view.reach[t.kind].enter) && b.allows(c, t)
}

// permits asks the game whether a player may see another's entity.
func (s *Server) permits(p *player, t *track) bool {
	return s.game.CanSee == nil || s.game.CanSee(s.world, p.ID, t.ID)
}

// has reports whether a player owns or drives an entity.
func (p *player) has(t *track) bool { return t.owner == p.ID || t.driver == p.ID }

// budgets reports whether a ranked entity has to compete for the player's budget.
func (p *player) budgets(t *track) bool { return !p.has(t) && t != p.viewer }

func (p *player) formOf(t *track) wire.Audience {
	if t.forwarded || p.has(t) {
		return wire.Owner
	}
	return wire.Observers
}

// distanceSq is beyond every range if either the player or the entity is nowhere.
func (p *player) distanceSq(t *track) float64 {
	if !p.placed || !t.placed {
		return math.MaxFloat64
	}
	return t.position.Sub(p.eye).LenSq()
}

// marks is a set of entities that can be emptied in constant time.
type marks struct {
	stamps []uint32
	stamp  uint32
}

func (m *marks) next(entities int) {
	if m.stamp++; m.stamp == 0 {
		clear(m.stamps)
		m.stamp = 1
	}
	if len(m.stamps) < entities {
		m.stamps = make([]uint32, 2*entities)
	}
}

func (m *marks) set(index int32)      { m.stamps[index] = m.stamp }
func (m *marks) has(index int32) bool { return m.stamps[index] == m.stamp }

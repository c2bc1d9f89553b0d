package server

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/grid"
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
		p.placeEye()
	}
}

// placeEye has a player see from the first entity that it steers, or else from
// where it last did.
func (p *player) placeEye() {
	for _, t := range p.own {
		if t.placed && t.Driver == p.ID && !t.Kind.Input.Empty {
			p.eye, p.placed = t.position, true
			return
		}
	}
}

// refresh brings a client's view in line with what its player may see, and marks
// the entities that are in it or were until now.
func (b *builder) refresh(c *Conn) {
	s, p, v := b.server, c.player, &c.view
	now := s.world.Tick()
	b.marks.next(len(s.tracks))

	c.stats.Visible = 0
	for i := range v.slots {
		slot := &v.slots[i]
		t := slot.track
		if t == nil {
			continue
		}
		b.marks.set(t.Index)
		if !t.Alive || !s.sees(p, t, 1+t.Kind.Hysteresis) {
			v.leave(slot, now, s.world.Setup().History)
			continue
		}
		if !p.has(t) {
			c.stats.Visible++
		}
		if form := t.Kind.FormFor(&t.Header, p.ID); form != slot.form {
			slot.reform(form, now)
		}
	}

	offer := func(t *track) {
		if !b.marks.has(t.Index) && s.sees(p, t, 1) {
			b.marks.set(t.Index)
			v.enter(t, t.Kind.FormFor(&t.Header, p.ID), now)
			if !p.has(t) {
				c.stats.Visible++
			}
		}
	}
	for _, t := range p.own {
		offer(t)
	}
	for _, t := range s.interest.everywhere {
		offer(t)
	}
	for i, k := range s.game.Kinds {
		if k.Range == 0 || !p.placed {
			continue
		}
		reach := dmath.Vec3{X: k.Range, Z: k.Range}
		for row := range s.interest.grids[i].Rows(p.eye.Sub(reach), p.eye.Add(reach)) {
			for _, point := range row {
				if point.At.Sub(p.eye).LenSq() <= k.Range*k.Range && !b.marks.has(point.Index) {
					offer(s.tracks[point.Index])
				}
			}
		}
	}
}

// has reports whether a player owns or drives an entity.
func (p *player) has(t *track) bool { return t.Owner == p.ID || t.Driver == p.ID }

// sees reports whether a player may see an entity whose range is stretched by a factor.
func (s *Server) sees(p *player, t *track, stretch float64) bool {
	if p.has(t) {
		return true
	}
	if reach := t.Kind.Range * stretch; reach > 0 && (!p.placed || !t.placed || t.position.Sub(p.eye).LenSq() > reach*reach) {
		return false
	}
	return s.game.CanSee == nil || s.game.CanSee(s.world, p.ID, t.ID)
}

// witnesses reports whether a player hears of an entity's events. One that came
// and went within a tick is in nobody's view, so its range decides.
func (b *builder) witnesses(p *player, t *track) bool {
	return b.marks.has(t.Index) || !t.Alive && b.server.sees(p, t, 1)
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

func (m *marks) set(index int)      { m.stamps[index] = m.stamp }
func (m *marks) has(index int) bool { return m.stamps[index] == m.stamp }

package lab

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// overdue is how long after its round trip an update counts as missed.
const overdue = time.Second

// census works out from the world alone which updates each player is owed. It shares
// neither code nor data with the server's choice of what to send, which it checks.
type census struct {
	// changed holds, by kind, the entities that changed on this tick, ordered by x.
	changed [][]sighting
	steered map[sim.PlayerID]dmath.Vec3
}

type sighting struct {
	entity *sim.Entity
	at     dmath.Vec3
}

// debts holds the recent ticks of which a player still lacks some update.
type debts struct {
	open  []debt
	spare [][]sim.EntityID
}

type debt struct {
	tick sim.Tick
	// arrives is when the link should have delivered the tick, and due when the lab stops
	// waiting for it.
	arrives, due time.Duration
	entities     []sim.EntityID
}

// misses counts the ticks of which a client lacks some update, and the states that it lacks.
type misses struct{ updates, states uint64 }

// add counts a debt, if it is of the measurement that began after a tick.
func (m *misses) add(d debt, since sim.Tick) {
	if d.tick.After(since) {
		m.updates++
		m.states += uint64(len(d.entities))
	}
}

// missed returns the measurement's misses. They include what is late and may yet come,
// so that the end of a run is judged too.
func (l *Lab) missed() misses {
	m := l.tally.missed
	for _, p := range l.players {
		for _, d := range p.debts.open {
			if d.arrives < l.now {
				m.add(d, l.tally.tick)
			}
		}
	}
	return m
}

// expectUpdates notes what each player is owed of the tick that has been saved, and
// counts the earlier ticks that were never made good.
func (l *Lab) expectUpdates() {
	w, c := l.audit.world, &l.audit.census
	c.take(w)
	for _, p := range l.players {
		d := &p.debts
		for len(d.open) > 0 && d.open[0].due <= l.now {
			l.tally.missed.add(d.open[0], l.tally.tick)
			d.close(0)
		}
		conn, connected := l.Server.ConnStats(p.Client.Player())
		if !connected || p.Client.Status() != client.Synchronised || !protocol.Every(conn.SendInterval, p.Client.Player()).Due(w.Tick()) {
			continue
		}
		if owed := c.appendOwed(d.buffer(), w, p.Client.Player()); len(owed) > 0 {
			d.open = append(d.open, debt{w.Tick(), l.now + p.link.longestDown(), l.now + p.link.RTT + overdue, owed})
		} else {
			d.spare = append(d.spare, owed)
		}
	}
}

func (c *census) take(w *sim.World) {
	if c.changed == nil {
		c.changed, c.steered = make([][]sighting, len(w.Game().Kinds)), map[sim.PlayerID]dmath.Vec3{}
	}
	clear(c.steered)
	for i := range c.changed {
		c.changed[i] = c.changed[i][:0]
	}
	for _, e := range w.Active() {
		if !e.Alive {
			continue
		}
		pose, placed := w.PoseOf(e)
		if _, has := c.steered[e.Driver]; placed && !has && !e.Kind.Input.Empty {
			c.steered[e.Driver] = pose.Position
		}
		now, before := e.Observed.At(w.Tick()), e.Observed.At(w.Tick().Add(-1))
		if (placed || e.Kind.Range == 0) && (before == nil || !sim.Same(now, before, wire.Observers)) {
			c.changed[e.Kind.Index] = append(c.changed[e.Kind.Index], sighting{e, pose.Position})
		}
	}
	for _, sightings := range c.changed {
		slices.SortFunc(sightings, func(a, b sighting) int { return cmp.Compare(a.at.X, b.at.X) })
	}
}

// appendOwed appends the changed entities that are in a player's range and not hidden.
func (c *census) appendOwed(dst []sim.EntityID, w *sim.World, player sim.PlayerID) []sim.EntityID {
	game := w.Game()
	eye, placed := c.steered[player]
	if game.Interest.Viewpoint != nil {
		if pose, ok := w.PoseOf(w.Find(game.Interest.Viewpoint(w, player))); ok {
			eye, placed = pose.Position, true
		}
	}
	for _, k := range game.Kinds {
		sightings := c.changed[k.Index]
		if k.Range > 0 {
			if !placed {
				continue
			}
			sightings = sightings[firstFrom(sightings, eye.X-k.Range):firstFrom(sightings, eye.X+k.Range)]
		}
		for _, s := range sightings {
			if (k.Range == 0 || s.at.Sub(eye).LenSq() < k.Range*k.Range) && (game.CanSee == nil || game.CanSee(w, player, s.entity.ID)) {
				dst = append(dst, s.entity.ID)
			}
		}
	}
	return dst
}

func firstFrom(sightings []sighting, x float64) int {
	i, _ := slices.BinarySearchFunc(sightings, x, func(s sighting, x float64) int { return cmp.Compare(s.at.X, x) })
	return i
}

// pay takes note of a state that the client has stored.
func (d *debts) pay(id sim.EntityID, tick sim.Tick) {
	for i := len(d.open) - 1; i >= 0; i-- {
		owed := &d.open[i].entities
		if d.open[i].tick != tick {
			continue
		}
		if at, last := slices.Index(*owed, id), len(*owed)-1; at >= 0 {
			(*owed)[at] = (*owed)[last]
			if *owed = (*owed)[:last]; last == 0 {
				d.close(i)
			}
		}
		return
	}
}

func (d *debts) close(i int) {
	d.spare = append(d.spare, d.open[i].entities)
	d.open = slices.Delete(d.open, i, i+1)
}

func (d *debts) buffer() []sim.EntityID {
	if len(d.spare) == 0 {
		return nil
	}
	buffer := d.spare[len(d.spare)-1]
	d.spare = d.spare[:len(d.spare)-1]
	return buffer[:0]
}

// decoded checks a state that the player's client has stored.
func (p *Player) decoded(e *sim.Entity, s *sim.Snapshot, owner bool) {
	p.lab.audit.check(e, s, owner)
	p.debts.pay(e.ID, s.Tick)
	if self := p.Client.Player(); s.Owner != self && s.Driver != self {
		p.lab.tally.delivered++
	}
}

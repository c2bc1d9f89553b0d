package session

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tape"
	"github.com/foretick/foretick/wire"
)

// firstSpectator keeps the ids of spectators clear of the players', which they do not use up.
const firstSpectator = 3 << 30

// watchers is who is shown the tape. A spectator has a session as a player does, but never
// joins the world.
type watchers struct {
	// Tape is nil if the game has neither spectators nor kill cams.
	Tape *tape.Tape

	spectators []*session
	admitted   uint32
	// ordered holds the kill cams that the rules have asked for since the last tick's end.
	ordered []tape.Order
	viewers []*interest.Viewer
}

// Spectator is someone who watches. The server's Spectator describes it.
type Spectator struct {
	ID            sim.PlayerID
	Name, Account string
	Following     sim.PlayerID
}

// Spectators lists them, those who are loading or may come back included.
func (t *Table) Spectators() []Spectator {
	all := make([]Spectator, len(t.spectators))
	for i, s := range t.spectators {
		all[i] = Spectator{ID: s.ID, Name: s.Name, Account: s.Account}
		if s.conn != nil && s.conn.projector != nil {
			all[i].Following = s.conn.projector.Following()
		}
	}
	return all
}

// CountSpectators returns how many Spectators would list.
func (t *Table) CountSpectators() int { return len(t.spectators) }

// seatSpectator makes a spectator of a session that is being admitted, or returns the
// spectator that has its account. It leaves a player of the same account alone.
func (t *Table) seatSpectator(newcomer *session, who Identity) (*session, error) {
	s := t.findSpectator(func(s *session) bool { return s.Account != "" && s.Account == who.Account })
	if limit := t.config.MaxSpectators; s == nil && len(t.spectators) >= limit {
		return nil, refuse(protocol.ReasonFull, "the server has no room to watch: its limit is %d spectators", limit)
	}
	key, err := t.confirm(who)
	if err != nil {
		return nil, err
	}
	if s == nil {
		t.admitted++
		id := sim.PlayerID(firstSpectator | t.admitted)
		s = newcomer
		s.Player = sim.Player{ID: id, Name: cleanName(cmp.Or(who.Name, fmt.Sprint("Spectator ", t.admitted)), id), Account: who.Account}
		t.spectators = append(t.spectators, s)
	}
	s.key, s.first, s.live = key, newcomer.first, who.Live
	return s, nil
}

// spectate starts the footage of a spectator whose client is ready.
func (t *Table) spectate(s *session) {
	t.config.Logger.Info("spectator is watching", "spectator", s.ID, "name", s.Name)
	s.state = playing
	s.conn.client.Link.SetLoading(false)
	s.conn.projector = t.Tape.Spectate(s.conn.client.Link, s.live)
}

// ShowKillCam takes the rules' order, which is carried out once the tick is on the tape.
func (t *Table) ShowKillCam(to sim.PlayerID, cam sim.KillCam) {
	if t.byID[to] != nil {
		t.ordered = append(t.ordered, tape.Order{KillCam: cam, To: to, Moment: t.world.Tick()})
	}
}

func (t *Table) isRecording() bool {
	return t.Tape != nil && (t.Tape.KeepsPast() || len(t.spectators) > 0)
}

// Project records a tick whose frames have been sent, and plays the tape to those who watch it.
func (t *Table) Project() {
	if !t.isRecording() {
		return
	}
	t.viewers = t.viewers[:0]
	for _, s := range t.sessions {
		if s.state == playing {
			t.viewers = append(t.viewers, s.viewer)
		}
	}
	overflowed := t.Tape.Overflowed
	t.Tape.Record(t.viewers, len(t.spectators) > 0)
	if t.Tape.Overflowed && !overflowed {
		t.config.Logger.Warn("the past that spectators and kill cams need does not fit: raise TapeMemory (--tape-memory), or shorten the delay")
	}
	for _, order := range t.ordered {
		t.startKillCam(order)
	}
	t.ordered = t.ordered[:0]
	for _, c := range t.conns {
		if c.projector != nil {
			c.project()
		}
	}
}

func (t *Table) startKillCam(order tape.Order) {
	s, watched := t.byID[order.To], t.byID[order.As]
	if s == nil || s.state != playing || watched == nil || watched.state != playing {
		return
	}
	if target, shooter := s.viewer.Viewpoint(), watched.viewer.Steered(); target != nil && shooter != nil && order.Moment == t.world.Tick() {
		sight := shooter.Entity.Sight
		order.Drawn = t.Drawn(watched.ID, target.Entity.ID, sight.View.From(order.Moment).Tick, sight.Received)
	}
	if p := t.Tape.KillCam(s.conn.client.Link, order); p != nil {
		s.conn.stopProjector()
		s.conn.projector = p
	}
}

// project plays one tick. A kill cam has half as much again as the player's own game.
func (c *Conn) project() {
	budget := c.client.Budget(c.table.config.BytesPerSecond)
	if !c.session.spectator {
		budget /= 2
	}
	err := c.projector.Play(budget, c.client.Link.RTT)
	if err != nil {
		c.stopProjector()
	}
	if errors.Is(err, tape.ErrLost) && c.session.spectator {
		c.table.Disconnect(c.session.ID, protocol.ReasonUnavailable, err.Error())
	}
}

func (c *Conn) stopProjector() {
	c.projector.Close()
	c.projector = nil
}

// readCamera takes a spectator's wish.
func (c *Conn) readCamera(r *wire.Reader) error {
	var camera protocol.Camera
	camera.Read(r)
	if r.Err() == nil {
		c.projector.Aim(camera)
	}
	return r.Err()
}

// readSkip ends a kill cam, unless another has begun since the client asked.
func (c *Conn) readSkip(r *wire.Reader) error {
	if moment := sim.Tick(r.Bits(32)); c.projector != nil && c.projector.Moment() == moment {
		c.stopProjector()
	}
	return r.Err()
}

func (t *Table) findSpectator(match func(*session) bool) *session {
	for _, s := range t.spectators {
		if s.state != leaving && match(s) {
			return s
		}
	}
	return nil
}

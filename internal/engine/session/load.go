package session

import (
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Load is a player whose client is ready, and who joins when the game has answered
// with the player's data.
type Load struct {
	Player sim.Player
	promise[string]
}

// ready takes a client's word that it has the assets.
func (t *Table) ready(s *session, v authority.Visitor) {
	s.conn.ready, s.first = true, firstHello{}
	switch {
	case s.spectator:
		t.spectate(s)
	case s.joined():
		t.Counts.Resumes++
		t.config.Logger.Info("player resumed", "player", s.ID, "name", s.Name)
		for _, own := range s.viewer.Own() {
			t.inboxes.reset(own)
		}
		t.play(s)
	case t.config.Load == nil:
		t.join(s, "", v)
	case s.load == nil:
		s.load = &Load{Player: s.Player}
		s.load.init()
		t.config.Load(s.load)
	}
}

// finishLoad acts on the game's answer, if it has come. A player whose data has been
// loaded joins even if its client has gone, so that the game's Leave hook can hand the
// data back. With last set, no later answer counts.
func (t *Table) finishLoad(s *session, v authority.Visitor, last bool) {
	load := s.load
	if load == nil || !load.take(last) {
		return
	}
	s.load = nil
	if load.err == nil {
		t.join(s, load.value, v)
		return
	}
	refusal := t.refusal(load.err)
	t.Disconnect(s.ID, refusal.Reason, refusal.Message)
}

func (t *Table) join(s *session, data string, v authority.Visitor) {
	t.Counts.Joins++
	t.config.Logger.Info("player joined", "player", s.ID, "name", s.Name)
	s.viewer = t.interest.Add(s.ID)
	player := s.Player
	player.Data = data
	v.Join(player)
	t.play(s)
}

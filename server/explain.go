package server

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// accounts holds what the server can tell clients that explain their corrections.
// However many ask, an entity is watched once, and no rule runs any more often.
type accounts struct {
	// entries is by Entity.Index, and empty while nobody asks.
	entries []account
}

type account struct {
	protocol.Account
	id sim.EntityID
}

// watch has the entities that an asking client may predict observed in this tick.
func (s *Server) watch() {
	a := &s.accounts
	asked := slices.ContainsFunc(s.conns, func(c *Conn) bool { return c.explains })
	if !asked && len(a.entries) == 0 {
		return
	}
	for _, e := range s.world.Entities() {
		for len(a.entries) <= e.Index {
			a.entries = append(a.entries, account{})
		}
		wanted := asked && (e.Kind.Forward || s.explains(e.Driver))
		if !wanted || a.entries[e.Index].id != e.ID {
			e.Watch, a.entries[e.Index] = nil, account{id: e.ID}
		}
		if wanted && e.Watch == nil {
			e.Watch = sim.NewWatch(e.Kind)
		}
	}
	if !asked {
		a.entries = nil
	}
}

func (s *Server) explains(id sim.PlayerID) bool {
	p := s.byID[id]
	return p != nil && p.conn != nil && p.conn.explains
}

// settle adds the tick that has been saved to the accounts.
func (a *accounts) settle(w *sim.World) {
	if len(a.entries) == 0 {
		return
	}
	for _, e := range w.Entities() {
		if e.Watch != nil {
			a.entries[e.Index].Add(e.Watch)
		}
	}
}

// accountOf returns what a client is told about an entity's last ticks.
func (c *Conn) accountOf(e *sim.Entity) protocol.Account {
	if !c.explains || e.Watch == nil {
		return protocol.Account{}
	}
	return c.server.accounts.entries[e.Index].Account
}

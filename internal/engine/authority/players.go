package authority

import "github.com/foretick/foretick/internal/engine/sim"

// Join puts a player in the world.
func (a *Authority) Join(p sim.Player) {
	m := sim.Member{Player: p, Joined: a.world.Tick()}
	m.Data = "" // only the Join hook gets it
	a.Enrol(m)
	a.callWith("Game.Join", a.game.Join, p)
}

// Deliver hands a player's message, or a result, to the rules.
func (a *Authority) Deliver(from sim.PlayerID, m *sim.Message, v sim.Value) {
	a.world.Call("message "+m.Name, func(w *sim.World) { m.Receive(w, from, v) })
}

// Leave takes a player out of the world, if it is there.
func (a *Authority) Leave(id sim.PlayerID) {
	m, ok := a.world.Member(id)
	if !ok || m.Gone {
		return
	}
	a.callWith("Game.Leave", a.game.Leave, m.Player)
	a.world.Disown(id)
	m.Gone, m.Left = true, a.world.Tick()
	a.Enrol(m)
}

// Enrol adds or replaces an entry of the roster, and tells the clients.
func (a *Authority) Enrol(m sim.Member) {
	a.world.Enrol(m)
	a.Clients.Enrolled(m)
}

func (a *Authority) callWith(name string, hook func(*sim.World, sim.Player), p sim.Player) {
	if hook != nil {
		a.world.Call(name, func(w *sim.World) { hook(w, p) })
	}
}

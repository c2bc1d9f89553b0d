package sim

import (
	"slices"
	"sort"
)

// Player is someone who has joined.
type Player struct {
	ID   PlayerID
	Name string
	// Team is zero until rules put the player in one.
	Team Team
	// Account is the player's id at the studio's login service. Only the server
	// knows it, and a guest has none.
	Account string
	// Claims is what the login service says of the player, and Payload what its client
	// asked for. Only the server knows them.
	Claims, Payload string
	// Data is what the server loaded for the player. It is set only in Game.Join.
	Data string
}

// Member is a player's entry in the roster. It keeps the ticks of joining and
// leaving, so that a replay sees the roster as it was.
type Member struct {
	Player
	Joined, Left Tick
	Gone         bool
	// Character names the one that a realm keeps for the player. Only the server knows it.
	Character string
}

// Present reports whether the player was in the game on tick t.
func (m *Member) Present(t Tick) bool {
	// A player who seems to join far in the future has been here for half the timeline.
	yetToJoin := t.Before(m.Joined) && m.Joined.Sub(t) < 1<<16
	return !yetToJoin && (!m.Gone || t.Before(m.Left))
}

// Roster returns the members by ascending id, those who lately left included.
func (w *World) Roster() []Member {
	w.Look()
	return w.roster
}

// Member returns a player's entry in the roster, if it has one.
func (w *World) Member(id PlayerID) (Member, bool) {
	w.Look()
	if at, found := w.findMember(id); found {
		return w.roster[at], true
	}
	return Member{}, false
}

func (w *World) findMember(id PlayerID) (int, bool) {
	at := sort.Search(len(w.roster), func(i int) bool { return w.roster[i].ID >= id }) // which copies no member
	return at, at < len(w.roster) && w.roster[at].ID == id
}

// Enrol adds or replaces an entry, and drops those too old to be replayed.
func (w *World) Enrol(m Member) {
	at, found := w.findMember(m.ID)
	if found {
		w.roster[at] = m
	} else {
		w.roster = slices.Insert(w.roster, at, m)
	}
	if m.Gone {
		w.roster = slices.DeleteFunc(w.roster, func(m Member) bool {
			return m.Gone && w.tick.Sub(m.Left) > 4*Ticks(w.setup.Rate)
		})
	}
}

// Kick has the server disconnect a player. On a client it does nothing.
func (w *World) Kick(id PlayerID, message string) {
	if server, ok := w.machine.(interface{ Kick(PlayerID, string) }); ok {
		server.Kick(id, message)
	}
	if w.Kicked != nil {
		w.Kicked(id)
	}
}

// Disown removes a departed player's entities, and gives the server those that
// are persistent or that the player only drove.
func (w *World) Disown(player PlayerID) {
	w.Settle()
	for _, e := range w.active {
		switch {
		case e.Owner == player && !e.Kind.Persistent:
			w.Remove(e)
		case e.Owner == player && e.Driver != player:
			w.SetOwner(e, 0, e.Driver)
		case e.Owner == player:
			w.SetOwner(e, 0, 0)
		case e.Driver == player:
			w.SetOwner(e, e.Owner, 0)
		}
	}
}

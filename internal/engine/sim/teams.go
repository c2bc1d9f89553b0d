package sim

// Team names a side that players and entities are on. Zero is none.
type Team uint8

// Allied reports whether two teams are one. Those who have none are nobody's allies.
func Allied(a, b Team) bool { return a != 0 && a == b }

// PlayerTeam returns the team of a player, or zero.
func (w *World) PlayerTeam(id PlayerID) Team {
	m, _ := w.Member(id)
	return m.Team
}

// SetPlayerTeam puts a player, and the entities that it owns, in a team. On a client it
// does nothing.
func (w *World) SetPlayerTeam(id PlayerID, team Team) {
	server, ok := w.machine.(interface{ Enrol(Member) })
	m, known := w.Member(id)
	if !ok || !known || m.Gone || m.Team == team {
		return
	}
	m.Team = team
	server.Enrol(m)
	var room [16]*Entity
	for _, e := range w.Owned(room[:0], id) {
		if w.Use(e) {
			w.SetTeam(e, team)
		}
	}
}

// SetTeam puts an entity in a team.
func (w *World) SetTeam(e *Entity, team Team) {
	if e == nil || e.Team == team {
		return
	}
	previous := e.Team
	e.Team = team
	if e.Kind.OnTeam != nil && e.Mode&Live != 0 {
		w.within(e, "OnTeam", func() { e.Kind.OnTeam(w, e, previous) })
	}
}

// startingTeam returns the team of a new entity, given the one whose step spawns it, if any.
// The parent's comes before the roster's, which a client does not have tick by tick.
func (w *World) startingTeam(s *Spawning, parent *Entity) Team {
	switch {
	case s.Team != 0:
		return s.Team
	case parent != nil && parent.Owner == s.Owner:
		return parent.Team
	case s.Owner != 0:
		return w.PlayerTeam(s.Owner)
	}
	return 0
}

// SendTeam queues a message for each player of a team.
func SendTeam[T any](w *World, team Team, value T) {
	message, v := prepareMessage(w, value)
	for i := range w.roster {
		if m := &w.roster[i]; v != nil && !m.Gone && Allied(m.Team, team) {
			w.machine.Send(m.ID, message, v)
		}
	}
}

package foretick

import "github.com/foretick/foretick/internal/engine/sim"

// Team names a side that players and entities are on, from 1 to 255. Zero is none, and
// those who have none are nobody's teammates. Who is in which team is no secret.
//
//	type Team uint8
type Team = sim.Team

// SetPlayerTeam puts a player in a team, together with the entities that it owns. From this
// tick on it gets that team's fields, events and messages, and no longer the last one's. On
// a client it does nothing.
func (w *World) SetPlayerTeam(id PlayerID, team Team) { w.engine().SetPlayerTeam(id, team) }

// TeamOf returns an entity's team. Unlike [Player.Team] it rolls back with the entity, so it
// is the one to ask in a step.
func (w *World) TeamOf(id EntityID) Team { return w.header(id).Team }

// SetTeam puts one entity in a team, such as a base that has been captured. One that a player
// owns stays there until that player changes team, or it passes to another player.
func (w *World) SetTeam(id EntityID, team Team) { w.engine().SetTeam(w.engine().Find(id), team) }

// SendTeam is [Send] to each player who is in a team at the time of the call.
func SendTeam[T any](w *World, to Team, message T) { sim.SendTeam(w.engine(), to, message) }

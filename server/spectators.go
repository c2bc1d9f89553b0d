package server

import "github.com/foretick/foretick"

// Spectator is a client that watches and does not play. See [foretick.Spectators].
type Spectator struct {
	// ID is unlike any player's, and is for [Server.Kick].
	ID            foretick.PlayerID
	Name, Account string
	// Following is the player whose view it is shown, or zero.
	Following foretick.PlayerID
}

// Spectators lists those that count towards [Config.MaxSpectators], in the order of their admission.
func (s *Server) Spectators() []Spectator {
	var all []Spectator
	for _, spectator := range s.sessions.Spectators() {
		all = append(all, Spectator(spectator))
	}
	return all
}

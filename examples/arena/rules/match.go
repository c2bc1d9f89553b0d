package rules

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
)

// The teams. Their numbers keep clear of those that the content gives to monsters.
const (
	Blue foretick.Team = 101
	Red  foretick.Team = 102
)

// Match is the state of a game between teams. A game without them has none.
//
//foretick:gen
type Match struct {
	// Blue and Red count the players of the other team that each has killed.
	Blue, Red uint32
}

// enlist puts a new player in the smaller team.
func enlist(w *foretick.World, newcomer foretick.PlayerID) {
	lead := 0
	for p := range w.Players() {
		switch p.Team {
		case Blue:
			lead++
		case Red:
			lead--
		}
	}
	if lead > 0 {
		w.SetPlayerTeam(newcomer, Red)
	} else {
		w.SetPlayerTeam(newcomer, Blue)
	}
}

// scoreForTeam counts a kill of one team's player by the other's, or by its pet.
func scoreForTeam(e kit.Encounter) {
	switch killer, victim := e.World.TeamOf(e.Source), e.World.TeamOf(e.Target.ID); {
	case killer == Blue && victim == Red:
		foretick.StateOf[Match](e.World).Blue++
	case killer == Red && victim == Blue:
		foretick.StateOf[Match](e.World).Red++
	}
}

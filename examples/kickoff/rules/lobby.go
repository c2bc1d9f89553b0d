package rules

import (
	"regexp"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/realm"
)

// The types of world. The lobby is a pitch to warm up on, where goals end nothing.
// Matches are made as they are needed: an open one when the others are full, and a private
// one for each code.
const (
	Lobby        = "lobby"
	OpenMatch    = "match-open"
	PrivateMatch = "match"
)

// Go asks to be taken to a match, or else back to the lobby. Players who give the same
// Code meet in a match of their own. Without one, any match with a free seat will do.
//
//foretick:gen
type Go struct {
	Match bool
	Code  string `foretick:"cap=12"`
}

// Stayed tells a player why it has not gone.
//
//foretick:gen
type Stayed struct{ Reason string }

var validCode = regexp.MustCompile(`^[a-z0-9]*$`)

func travel() foretick.Declaration {
	return foretick.Group{
		foretick.Message[Go]{Name: "go", Receive: receiveGo},
		foretick.Message[Stayed]{Name: "stayed"},
		realm.Declare(realm.Hooks{Stayed: stay}),
	}
}

func receiveGo(w *foretick.World, from foretick.PlayerID, m Go) {
	switch code := strings.ToLower(strings.TrimSpace(m.Code)); {
	case !m.Match:
		realm.Travel(w, realm.Place{Type: Lobby}, from)
	case code == "":
		realm.Travel(w, realm.Place{Type: OpenMatch}, from)
	case validCode.MatchString(code):
		realm.Travel(w, realm.Place{Type: PrivateMatch, Key: code}, from)
	default:
		stay(w, from, "A code has only letters and digits.")
	}
}

func stay(w *foretick.World, player foretick.PlayerID, reason string) {
	foretick.Send(w, player, Stayed{reason})
}

// endMatch takes everyone back to the lobby once a won match has been celebrated.
func endMatch(w *foretick.World) {
	for _, m := range foretick.All[*Match](w) {
		if m.won() && m.Restart == w.Tick() {
			for p := range w.Players() {
				realm.Travel(w, realm.Place{Type: Lobby}, p.ID)
			}
		}
	}
}

// clearCar takes a leaving player's car off the lobby's pitch. In a match the server drives on.
func clearCar(w *foretick.World, p foretick.Player) {
	for id := range foretick.All[*Car](w) {
		if w.OwnerOf(id) == p.ID {
			w.Remove(id)
		}
	}
}

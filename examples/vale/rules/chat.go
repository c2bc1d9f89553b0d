package rules

import (
	"fmt"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/realm"
)

// chatInterval is the least time between two lines of one player.
const chatInterval = 500 * time.Millisecond

// Say is a line that a player typed: chat, or a command.
//
//foretick:gen
type Say struct {
	Text string `foretick:"cap=240"`
}

// Chat is a line for players to read. The game's own have no sender. The tags let it cross worlds.
//
//foretick:gen
type Chat struct {
	From    string `lasting:""`
	Text    string `lasting:"" foretick:"cap=1024"`
	ToParty bool   `lasting:""`
}

func tell(w *foretick.World, player foretick.PlayerID, text string) {
	foretick.Send(w, player, Chat{Text: text})
}

func say(a actor, line Say) {
	if a.quiet != 0 && a.w.Tick().Before(a.quiet) {
		tell(a.w, a.player, "That was too quick: say it again.")
		return
	}
	a.quiet = a.w.Tick().Add(a.w.Ticks(chatInterval))
	player, _ := a.w.Player(a.player)
	text := strings.TrimSpace(line.Text)
	switch command, rest, _ := strings.Cut(text, " "); {
	case text == "":
	case !strings.HasPrefix(text, "/"):
		realm.Publish(a.w, "", Chat{From: player.Name, Text: text})
	case command == "/p" && a.Party != 0:
		realm.Publish(a.w, partyKey(a.c), Chat{From: player.Name, Text: rest, ToParty: true})
	case command == "/party" && len(rest) <= 64:
		a.joinParty(rest)
	case command == "/who":
		realm.Find(a.w, uint64(a.player))
	default:
		tell(a.w, a.player, "/party WORD joins those who use that word, /party leaves them, /p talks to them, and /who lists players.")
	}
}

// hear passes a line from any world to the players here for whom it is meant.
func hear(w *foretick.World, key string, line Chat) {
	if key == "" {
		foretick.Send(w, 0, line)
		return
	}
	for id, hero := range foretick.Awake[*Hero](w) {
		if hero.Party != 0 && partyKey(kit.Of(w, id, hero)) == key {
			foretick.Send(w, w.OwnerOf(id), line)
		}
	}
}

// listPlayers answers /who. The tag is the player who asked.
func listPlayers(w *foretick.World, asker uint64, online []realm.Presence) {
	const most = 10
	tell(w, foretick.PlayerID(asker), fmt.Sprintf("On line: %d", len(online)))
	for _, p := range online[:min(len(online), most)] {
		tell(w, foretick.PlayerID(asker), fmt.Sprintf("%s is in the %s", p.Name, p.World.Type))
	}
}

func tellOfStall(w *foretick.World, stalled bool) {
	if stalled {
		tell(w, 0, "The vale cannot save, and stands still until it can.")
	} else {
		tell(w, 0, "The vale is saved again.")
	}
}

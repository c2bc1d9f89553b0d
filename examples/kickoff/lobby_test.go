//go:build !js

package main

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/examples/kickoff/rules"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

// pitchOf says whether a player is in the lobby, and how many cars it sees. It sees none while it travels.
func pitchOf(p *realmlab.Player) (lobby bool, cars int) {
	for _, e := range p.Client.View().Entities {
		switch state := e.State.(type) {
		case *rules.Match:
			lobby = state.Lobby
		case *rules.Car:
			cars++
		}
	}
	return lobby, cars
}

func TestFriendsMeetByACodeAndComeBackWhenTheMatchIsWon(t *testing.T) {
	config := app().Realm.Config
	for i := range config.Types {
		game, err := rules.New(rules.Config{Bots: 1, Lobby: config.Types[i].Name == rules.Lobby})
		labtest.Must(t, err)
		config.Types[i].Game = game
	}
	l, err := realmlab.New(config, realmlab.Config{})
	labtest.Must(t, err)
	defer l.Close()
	var players [3]*realmlab.Player
	for i := range players {
		players[i], err = l.Join(realmlab.PlayerConfig{})
		labtest.Must(t, err)
	}
	expect := func(lobby [3]bool, cars [3]int) {
		t.Helper()
		labtest.Must(t, l.Run(3*time.Second))
		for i, p := range players {
			if inLobby, seen := pitchOf(p); inLobby != lobby[i] || seen != cars[i] {
				t.Fatalf("player %d sees %d cars, and in the lobby is %v", i, seen, inLobby)
			}
		}
	}
	expect([3]bool{true, true, true}, [3]int{4, 4, 4})
	for i, code := range []string{"Cup7", "cup7 ", ""} {
		labtest.Must(t, client.Send(players[i].Client, rules.Go{Match: true, Code: code}))
	}
	expect([3]bool{}, [3]int{2, 2, 1})

	cup, _ := l.Server(realm.Place{Type: rules.PrivateMatch, Key: "cup7"})
	for _, m := range foretick.All[*rules.Match](cup.World()) {
		*m = rules.Match{Score: [2]uint8{rules.WinningScore}, Celebrating: true, Restart: cup.World().Tick().Add(10)}
	}
	expect([3]bool{true, true, false}, [3]int{3, 3, 1})
}

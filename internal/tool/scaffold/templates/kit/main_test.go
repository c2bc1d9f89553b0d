//go:build !js

package main

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm/realmlab"

	"github.com/foretick/foretick/internal/tool/scaffold/templates/kit/rules"
)

// The lab runs the real server and clients on a simulated clock and network.
func TestAHunterScoresOnABadNetwork(t *testing.T) {
	game, err := load(host.Options{World: "yard", NPCs: 1})
	check(t, err)
	l, err := lab.New(game, lab.Config{Link: lab.Link{RTT: 150 * time.Millisecond, Loss: 0.05}})
	check(t, err)
	_, err = l.Join(lab.PlayerConfig{Script: hunt})
	check(t, err)

	// A second kill shows that the monster came back.
	check(t, l.RunUntil(time.Minute, func() bool {
		w := l.Server.World()
		for id, fighter := range foretick.All[*rules.Fighter](w) {
			if w.OwnerOf(id) != 0 && fighter.Kills == 2 {
				return true
			}
		}
		return false
	}))
}

// The realm's lab adds a store, and can crash the server.
func TestKillsOutliveACrash(t *testing.T) {
	config := worlds()
	for i, world := range config.Types {
		game, err := load(host.Options{World: world.Name, NPCs: 1})
		check(t, err)
		config.Types[i].Game = game
	}
	l, err := realmlab.New(config, realmlab.Config{})
	check(t, err)
	defer l.Close()
	hunting := true
	player, err := l.Join(realmlab.PlayerConfig{Script: func(b *lab.Bot) func() {
		frame := hunt(b)
		return func() {
			if hunting {
				frame()
			}
		}
	}})
	check(t, err)
	hasScored := func() bool {
		for _, fighter := range foretick.Owned[*rules.Fighter](player.Client.World(), player.Client.Player()) {
			return fighter.Kills > 0
		}
		return false
	}

	check(t, l.RunUntil(time.Minute, func() bool { return player.Playing() && hasScored() }))
	hunting = false
	check(t, client.SetInput(player.Client, kit.Input{}))
	check(t, l.Run(6*time.Second)) // a change waits up to 5 s to be saved
	l.Nodes()[0].Crash()
	l.Nodes()[0].Start()
	check(t, l.RunUntil(time.Minute, func() bool { return !player.Playing() }))
	check(t, l.RunUntil(time.Minute, func() bool { return player.Playing() && hasScored() }))
}

// The sync test runs each tick several times, and names any rule that does not repeat itself.
func TestRulesRepeatThemselves(t *testing.T) {
	game, err := load(host.Options{World: "yard", NPCs: 3})
	check(t, err)
	synctest.Test(t, func(t *testing.T) {
		check(t, lab.SyncTest(game, lab.SyncConfig{Script: hunt}))
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build !js

package main

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/lab"
)

func TestTheKitRepeatsItself(t *testing.T) {
	arena := app()
	for _, script := range arena.Scripts {
		if script.Name != "huddle" && script.Name != "solo" { // these two reach the whole kit
			continue
		}
		t.Run(script.Name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				game, err := arena.Game(host.Options{Command: "lab", Script: script.Name, Players: 2, NPCs: 2})
				if err == nil {
					err = lab.SyncTest(game, lab.SyncConfig{Script: script.Play, Players: 2, Duration: 4 * time.Second})
				}
				if err != nil {
					t.Error(err)
				}
			})
		})
	}
}

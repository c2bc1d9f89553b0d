//go:build !js

package main

import (
	"testing"
	"testing/synctest"

	"github.com/foretick/foretick/lab"
)

func TestTheRulesRepeatThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for players := 1; players <= 2; players++ {
			if err := lab.SyncTest(newGame(), lab.SyncConfig{Script: chase, Players: players}); err != nil {
				t.Error(err)
			}
		}
	})
}

package rules

import (
	"cmp"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
)

// killCam fits in the time that a dead player waits anyway.
var killCam = foretick.KillCam{Before: 2200 * time.Millisecond, Hold: 700 * time.Millisecond, After: 300 * time.Millisecond}

// allowWatching lets a victim see all that its killer did, and a spectator all that a player does.
func (c Config) allowWatching(game *foretick.Game) *foretick.Game {
	if c.KillCams {
		game.KillCams = &foretick.KillCams{Length: killCam.Before, Unseen: true}
	}
	if c.Spectators {
		game.Spectators = &foretick.Spectators{Private: true, FreeCamera: true}
	}
	return game
}

// showKillCam shows a player its death as the killer saw it. A monster has no view, so then
// it is the player's own.
func showKillCam(e kit.Encounter) {
	if victim := e.World.DriverOf(e.Target.ID); victim != 0 {
		cam := killCam
		cam.As = cmp.Or(e.World.DriverOf(e.Source), victim)
		must(e.World.ShowKillCam(victim, cam))
	}
}

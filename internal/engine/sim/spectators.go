package sim

import (
	"errors"
	"fmt"
	"time"
)

// LongestKillCam bounds each of a kill cam's times.
const LongestKillCam = time.Minute

// Spectators is foretick.Spectators.
type Spectators struct {
	Private, FreeCamera bool
	CanSee              func(w *World, entity EntityID) bool
}

// KillCams is foretick.KillCams with its defaults filled in.
type KillCams struct {
	Length          time.Duration
	Unseen, Private bool
}

// KillCam is foretick.KillCam.
type KillCam struct {
	As                  PlayerID
	Before, Hold, After time.Duration
}

// CheckSpectators reports a mistake in the settings of spectators or kill cams.
func (d *Definition) CheckSpectators() error {
	if s := d.Spectators; s != nil && s.FreeCamera && s.CanSee == nil && d.CanSee != nil {
		return errors.New("a free camera would show what Game.CanSee hides: set Spectators.CanSee to say what it may see")
	}
	if k := d.KillCams; k != nil && (k.Length < 0 || k.Length > LongestKillCam) {
		return fmt.Errorf("KillCams.Length (%v) is outside 0 to %v", k.Length, LongestKillCam)
	}
	return nil
}

// ShowKillCam has the server play a kill cam to a player. On a client it does nothing.
func (w *World) ShowKillCam(to PlayerID, cam KillCam) error {
	server, ok := w.machine.(interface{ ShowKillCam(PlayerID, KillCam) })
	switch allowed := w.Game().KillCams; {
	case !ok:
		return nil
	case allowed == nil:
		return errors.New("the server keeps no past for a kill cam: set Game.KillCams")
	case cam.As == 0:
		return errors.New("a kill cam shows a player's view: set KillCam.As")
	case cam.Before < 0 || cam.Before > allowed.Length:
		return fmt.Errorf("KillCam.Before (%v) is outside 0 to %v, which is KillCams.Length", cam.Before, allowed.Length)
	case min(cam.Hold, cam.After) < 0 || max(cam.Hold, cam.After) > LongestKillCam:
		return fmt.Errorf("KillCam.Hold (%v) or After (%v) is outside 0 to %v", cam.Hold, cam.After, LongestKillCam)
	}
	server.ShowKillCam(to, cam)
	return nil
}

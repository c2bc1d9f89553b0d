package foretick

import (
	"cmp"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Spectators lets clients watch without playing. The rules never hear of them. The zero
// value lets one follow any player, and see the public fields of what that player is sent.
// Their number and their delay are the server's settings.
type Spectators struct {
	// Private adds what only the followed player and its team are sent: their fields and events.
	Private bool
	// FreeCamera lets a spectator look from any place. It sees the public fields of all that
	// is in range, whatever the players can see.
	FreeCamera bool
	// CanSee, if set, decides whether a free camera is sent an entity. A game that has both
	// a free camera and [Game.CanSee] must set it. It must not change anything.
	CanSee func(w *World, entity EntityID) bool
}

// KillCams has the server keep the last seconds of what each player is sent, for
// [World.ShowKillCam]. With the zero value a kill cam gives no secret away. It shows the
// public fields of the watched player's own viewpoint, and of what both players were sent.
type KillCams struct {
	// Length is how far back a kill cam can start [10 s]. The most is a minute.
	Length time.Duration
	// Unseen adds the entities and events that only the watched player was sent.
	Unseen bool
	// Private adds the fields and events that are for that player and its team alone.
	Private bool
}

// KillCam describes the seconds around the present tick, as one player saw them.
type KillCam struct {
	// As is the player whose view is shown.
	As PlayerID
	// It starts Before the present tick, stands still on that for the time Hold, and goes
	// on until After it. Hold and After are at most a minute.
	Before, Hold, After time.Duration
}

// ShowKillCam plays a kill cam to a player, in place of any that it is watching. The
// player's own game goes on meanwhile. On the present tick, the kill cam has each target
// where a shot by [KillCam.As] is judged against it.
//
// It needs [Game.KillCams]. It does nothing on a client, or if either player has no connection.
func (w *World) ShowKillCam(to PlayerID, cam KillCam) error {
	return w.engine().ShowKillCam(to, sim.KillCam(cam))
}

func (s *Spectators) define() *sim.Spectators {
	if s == nil {
		return nil
	}
	d := &sim.Spectators{Private: s.Private, FreeCamera: s.FreeCamera}
	if s.CanSee != nil {
		d.CanSee = func(w *sim.World, entity EntityID) bool { return s.CanSee((*World)(w), entity) }
	}
	return d
}

func (k *KillCams) define() *sim.KillCams {
	if k == nil {
		return nil
	}
	return &sim.KillCams{Length: cmp.Or(k.Length, 10*time.Second), Unseen: k.Unseen, Private: k.Private}
}

package client

import (
	"errors"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/wire"
)

// cameraEvery is the least time between two of a spectator's wishes that are sent.
const cameraEvery = 100 * time.Millisecond

var (
	errNotSpectator = errors.New("only a spectator chooses whom to watch: set Config.Spectate")
	errSpectator    = errors.New("a spectator cannot send the game's messages")
)

// watching is what one connection shows of the past.
type watching struct {
	// footage is what the client's own entities come from, if they are not live.
	footage *footage
	// The server was last told of a spectator's camera at the time cameraAt.
	sentCamera protocol.Camera
	cameraAt   time.Duration

	killCam *killCam
}

// Follow has a spectator see what a player sees. With zero, or while that player is not in
// the game, it follows any. [View.Following] says whom it does, after a round trip and more.
func (c *Client) Follow(player foretick.PlayerID) error {
	if !c.config.Spectate {
		return errNotSpectator
	}
	c.camera.Player, c.camera.Free = player, false
	return nil
}

// Roam gives a spectator a free camera, which is sent what is in range of a place. Call it
// whenever the camera has moved. It fails if the server has said that it allows none.
func (c *Client) Roam(eye dmath.Vec3) error {
	switch {
	case !c.config.Spectate:
		return errNotSpectator
	case c.footage != nil && !c.footage.FreeCamera:
		return errors.New("this game has no free camera: see Spectators.FreeCamera")
	case !eye.IsFinite():
		return errors.New("the camera's place is not finite")
	}
	c.camera.Free, c.camera.Eye = true, eye
	return nil
}

// Spectating is what a server allows a spectator.
type Spectating struct {
	// Delay is how long the server holds the match back. A spectator of a younger match is
	// [Synchronising] until it is that old.
	Delay      time.Duration
	FreeCamera bool
}

// Spectating returns the server's terms, once it has told them to a spectator.
func (c *Client) Spectating() (Spectating, bool) {
	if c.footage == nil {
		return Spectating{}, false
	}
	return Spectating{c.rate.Duration(c.footage.Delay), c.footage.FreeCamera}, true
}

// readScreening takes the start of a match or of a kill cam.
func (c *Client) readScreening(r *wire.Reader) error {
	var s protocol.Screening
	s.Read(r)
	switch {
	case r.Err() != nil:
	case s.Show == protocol.ShowNothing:
		c.killCam = nil
	case s.Show == protocol.ShowMatch && c.config.Spectate && c.footage == nil:
		c.screen(s)
		c.world.Begin(s.Start, false)
	case s.Show == protocol.ShowKillCam && !c.config.Spectate:
		c.startKillCam(s)
	default:
		return errors.New("its footage is out of turn")
	}
	return r.Err()
}

// readFootage ignores what is left of a kill cam that was skipped.
func (c *Client) readFootage(r *wire.Reader, message []byte) error {
	switch {
	case c.footage != nil:
		return c.footage.receive(r, message)
	case c.killCam != nil:
		return c.killCam.receive(r, message)
	}
	return nil
}

// watch plays the match or the kill cam, if there is one.
func (c *Client) watch(elapsed time.Duration) {
	var err error
	switch {
	case c.footage != nil:
		c.sendCamera()
		err = c.playMatch(elapsed)
	case c.killCam != nil:
		err = c.playKillCam(elapsed)
	}
	if err != nil {
		c.end(&Disconnect{ReasonProtocol, "the server sent bad footage: " + err.Error()})
	}
}

func (c *Client) playMatch(elapsed time.Duration) error {
	f := c.footage
	if !f.start(c.link.RTT, false) {
		return nil
	}
	f.advance(elapsed)
	f.keepUp(elapsed)
	return f.show(elapsed)
}

func (c *Client) sendCamera() {
	if c.camera != c.sentCamera && (c.cameraAt == 0 || c.now-c.cameraAt >= cameraEvery) {
		c.sentCamera, c.cameraAt = c.camera, c.now
		c.camera.Write(&c.block)
		c.link.Write(c.block.Bytes())
	}
}

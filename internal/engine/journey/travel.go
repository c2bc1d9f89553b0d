package journey

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
)

// travel is a move to another world.
type travel struct {
	// left means that the client has left the old world, at leftAt.
	left   bool
	leftAt time.Duration
}

// depart starts to reach another world while the client plays on. It replaces any travel
// that is under way.
func (j *Journey) depart(to *protocol.Redirect) {
	j.hangUp(j.ahead)
	j.traveller.SetAhead(nil)
	j.ahead, j.travel = j.legTo(j.main, to), new(travel)
	j.start(j.ahead)
	j.traveller.Depart(to.WorldName())
}

// advanceTravel gets on with the leg ahead, and moves the client there once it has the assets.
func (j *Journey) advanceTravel() {
	l := j.ahead
	if failure := j.connect(l); failure != nil {
		j.stay(failure.Message)
		return
	}
	conn := l.conn
	if conn == nil {
		return
	}
	loaded := conn.Load(j.now) != nil
	conn.CheckTimeout(j.now)
	switch {
	case conn.Ended != nil:
		j.stay(conn.Ended.Message)
	case l.line.failure != nil:
		j.stay(l.line.failure.Error())
	case loaded:
		j.main.conn.Leave(j.now, protocol.ReasonLeft, "")
		j.hangUp(j.main)
		j.switchWorlds()
	default:
		j.fetch(l)
		conn.KeepAlive(j.now, false)
	}
}

// switchWorlds makes the leg ahead the main one.
func (j *Journey) switchWorlds() {
	j.main, j.ahead, *j.travel = j.ahead, nil, travel{left: true, leftAt: j.now}
	if j.main.conn != nil {
		j.use(j.main)
	}
}

// stay gives a travel up.
func (j *Journey) stay(reason string) {
	world := j.ahead.route.WorldName()
	j.hangUp(j.ahead)
	j.ahead, j.travel = nil, nil
	j.traveller.Stay(world, reason)
}

// arrive tells the game if the client, which is playing, has come to another world. That
// may also be where it was placed after losing its own.
func (j *Journey) arrive() {
	world := j.main.route.World
	moved := j.played && j.playedIn != world
	j.played, j.playedIn, j.restored = true, world, false
	switch t := j.travel; {
	case t != nil && t.left:
		j.travel = nil
		j.traveller.Arrive(j.now - t.leftAt)
	case moved:
		j.traveller.Arrive(0)
	}
}

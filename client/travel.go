package client

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/protocol"
)

// TravelStage is how far a travel has got.
type TravelStage string

const (
	// TravelStarted means that the client is connecting to the next world and loading its
	// assets. It plays on in the present one until then, and next has an empty view.
	TravelStarted TravelStage = "started"
	// TravelArrived means that it plays in the next world, as another player.
	TravelArrived TravelStage = "arrived"
	// TravelFailed means that it could not get in, and has stayed.
	TravelFailed TravelStage = "failed"
)

// Travel is news of a move to another world.
type Travel struct {
	Stage TravelStage
	// World is the destination.
	World string
	// Reason says why it failed.
	Reason string
}

// Progress is how many bytes a client has of the assets that it lacks. Both numbers are
// zero if it is not loading any.
type Progress struct{ Loaded, Total int }

// Progress returns how far the assets of the world that the client is joining, or
// travelling to, have come.
func (c *Client) Progress() (p Progress) {
	switch {
	case c.ahead != nil:
		p.Loaded, p.Total = c.ahead.Progress()
	case c.status == Joining:
		p.Loaded, p.Total = c.conn.Progress()
	}
	return p
}

// WorldName returns the name of the world that the client was last sent to or asked for.
// It is empty if that was left to the server. In a realm it is a type and any key, such as "wilds/1".
func (c *Client) WorldName() string { return c.route.WorldName() }

// travellerAccess lets a driver that can travel in, through [handshake.Of].
type travellerAccess = handshake.Access

// traveller is the client as a [handshake.Client].
type traveller Client

func (t *traveller) Greet(now time.Duration, r handshake.Request, send func([]byte)) *handshake.Conn {
	hello := protocol.Hello{
		Version: protocol.Version, Session: protocol.Session(t.random.Uint32() | 1), Schema: t.game.Hash,
		Resume: r.Key, Name: t.config.Name, Payload: t.config.Payload, World: r.World,
		SendRate: uint8(min(t.config.SendRate, math.MaxUint8)), Spectate: t.config.Spectate,
	}
	switch {
	case r.Ticket != "":
		hello.Ticket = r.Ticket
	case t.config.Token != "":
		hello.Token = t.config.Token
	default:
		hello.Guest = t.config.Guest
	}
	return handshake.New(handshake.Config{
		Hello: hello, Game: t.game, Shelf: &t.shelf, Timeout: t.config.Timeout, HTTP: r.HTTP, Traffic: &t.traffic, Send: send,
	}, now)
}

func (t *traveller) Use(now time.Duration, conn *handshake.Conn, route protocol.Route) {
	c := (*Client)(t)
	if route.World != c.route.World { // an id names another entity there
		c.pending = slices.DeleteFunc(c.pending, func(p *pendingInput) bool { return p.id != 0 })
	}
	c.use(now, conn)
	c.route, c.canTravel, c.ahead = route, true, nil
	if conn.Welcome != nil {
		c.loadAssets()
	}
	if c.world != nil {
		conn.Flush(now) // the player has no control until the server hears that it is ready
	}
}

func (t *traveller) Key() protocol.ResumeKey {
	if t.conn == nil || t.closed {
		return t.NewKey()
	}
	return t.conn.Key()
}

func (t *traveller) NewKey() (key protocol.ResumeKey) {
	binary.LittleEndian.PutUint64(key[:], t.random.Uint64())
	binary.LittleEndian.PutUint64(key[8:], t.random.Uint64())
	return key
}

func (t *traveller) Away() { (*Client)(t).leave(protocol.ReasonAway) }

func (t *traveller) TakeTravel() *protocol.Redirect {
	to := t.travel
	t.travel = nil
	return to
}

func (t *traveller) Depart(world string) { t.tell(Travel{Stage: TravelStarted, World: world}) }

func (t *traveller) SetAhead(ahead *handshake.Conn) { t.ahead = ahead }

func (t *traveller) Stay(world, reason string) {
	t.ahead = nil
	if t.status >= Synchronising {
		protocol.WriteTravelFailed(&t.block, reason)
		t.link.Write(t.block.Bytes())
	}
	t.tell(Travel{TravelFailed, world, reason})
}

func (t *traveller) Arrive(pause time.Duration) {
	if pause > 0 {
		t.stats.Travels++
		t.stats.TravelPause = pause
	}
	t.tell(Travel{Stage: TravelArrived, World: t.route.WorldName()})
}

func (t *traveller) tell(news Travel) {
	if t.config.OnTravel != nil {
		t.config.OnTravel(news)
	}
}

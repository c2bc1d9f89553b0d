package client

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// These bound what a broken server can make a client hold. No sound one nears them.
const (
	maxEntities = 2 * protocol.MaxSlots // those in view, and those that linger
	maxRoster   = 1 << 16
	maxEvents   = 1 << 16
)

// Receive takes a datagram that arrived at a time. One that makes no sense is
// dropped and counted. No rule or listener runs until the next Update.
func (c *Client) Receive(at time.Duration, datagram []byte) {
	if c.status == Disconnected {
		return
	}
	readFrame := c.readFrame
	if c.world == nil || c.config.Spectate {
		readFrame = nil
	}
	switch err := c.conn.Read(at, datagram, c.inputsAcked, readFrame); {
	case errors.Is(err, protocol.ErrNoBaseline):
		c.stats.MissingBaselines++
	case errors.Is(err, errBadSpawn), errors.Is(err, errStale), errors.Is(err, link.ErrDuplicate):
	case err != nil:
		c.stats.BadDatagrams++
	}
	c.dismissed = c.noticeEnd()
	c.conn.AcknowledgeIfOverdue(max(at, c.now))
}

// readMessages handles what the server has sent reliably.
func (c *Client) readMessages() {
	for c.status != Disconnected && c.world != nil {
		message, err := c.link.NextMessage()
		if message == nil && err == nil {
			return
		}
		if err == nil {
			err = c.handle(message)
		}
		if err != nil {
			c.end(&Disconnect{ReasonProtocol, "the server sent a bad message: " + err.Error()})
		}
	}
}

func (c *Client) handle(message []byte) error {
	r := &c.reader
	r.Reset(message)
	switch protocol.Subject(r.Uint()) {
	case protocol.SubjectRoster:
		for m, ok := protocol.ReadMember(r); ok; m, ok = protocol.ReadMember(r) {
			c.world.Enrol(m)
			if len(c.world.Roster()) > maxRoster {
				return errors.New("the roster is too long")
			}
		}
	case protocol.SubjectEvents:
		c.readEvents(r)
		if len(c.events.waiting)+len(c.events.known) > maxEvents {
			return errors.New("too many events are waiting")
		}
	case protocol.SubjectSounds:
		return c.readSounds(r)
	case protocol.SubjectBulk:
		tick := protocol.ReadTick(r, 0, 32)
		if err := c.readSpawn(r, new(protocol.Entries).Read(r).Slot, tick); !errors.Is(err, errStale) {
			return err
		}
	case protocol.SubjectGame:
		m, v, err := protocol.ReadGameMessage(r, c.game)
		if err != nil {
			return err
		}
		for _, receive := range c.receivers {
			receive(m, v)
		}
		return nil
	case protocol.SubjectTravel:
		return c.readTravel(r)
	case protocol.SubjectScreening:
		return c.readScreening(r)
	case protocol.SubjectFootage:
		return c.readFootage(r, message)
	default:
		return errors.New("it is of an unknown kind, or out of turn")
	}
	return r.Err()
}

// readLastMessages hands the listeners the game's messages that came just before the
// server's goodbye, since Receive runs no listener.
func (c *Client) readLastMessages() {
	for c.dismissed && c.world != nil {
		message, _ := c.link.NextMessage() // the connection has ended, whatever is wrong with it
		if message == nil {
			break
		}
		c.reader.Reset(message)
		if subject := protocol.Subject(c.reader.Uint()); subject == protocol.SubjectGame || subject == protocol.SubjectTravel {
			c.dismissed = c.handle(message) == nil && c.dismissed
		}
	}
	c.dismissed = false
}

func (c *Client) readTravel(r *wire.Reader) error {
	to := new(protocol.Redirect)
	if err := to.Read(r); err != nil {
		return err
	}
	if c.canTravel {
		c.travel = to
	} else {
		(*traveller)(c).Stay(to.World, "the client's driver cannot follow a route")
	}
	return nil
}

// loadAssets gets on with the assets, and enters the world once it has them all.
func (c *Client) loadAssets() {
	game := c.conn.Load(c.now)
	if game == nil {
		return
	}
	welcome := c.conn.Welcome
	c.status, c.rate, c.tick = Synchronising, welcome.Rate, welcome.Now
	c.frames.newest = welcome.Now
	c.clock.period, c.clock.zero, c.clock.delay = c.rate.Period(), welcome.Now, c.config.InterpolationDelay
	c.clock.schedule = welcome.Schedule
	c.events.start(welcome.Now, c.rate)
	c.world = sim.NewWorld(sim.Setup{Game: game, Rate: c.rate, Start: welcome.Start, Self: welcome.Player, Place: welcome.Place}, (*machine)(c))
	c.world.Begin(welcome.Now, false)
	c.world.SetAge(welcome.Age)
	c.conn.ReadStandIns = c.readStandIns
	for _, k := range c.game.Kinds {
		c.scratch = append(c.scratch, sim.Snapshot{State: k.State.New()})
	}
	c.sendSubject(protocol.SubjectReady)
}

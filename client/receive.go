package client

import (
	"errors"
	"fmt"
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
	c.stats.BytesIn += uint64(len(datagram))
	switch err := c.receive(at, datagram); {
	case errors.Is(err, protocol.ErrNoBaseline):
		c.stats.MissingBaselines++
	case errors.Is(err, errBadSpawn), errors.Is(err, errStale), errors.Is(err, link.ErrDuplicate):
	case err != nil:
		c.stats.BadDatagrams++
	}
	if c.status != Disconnected && c.link.Overdue() {
		c.acknowledge(max(at, c.now))
	}
}

func (c *Client) receive(at time.Duration, datagram []byte) error {
	r := &c.reader
	switch t, err := c.session.Open(r, datagram); {
	case err != nil:
		return err
	case t == protocol.TypeGoodbye:
		var goodbye protocol.Goodbye
		if err := goodbye.Read(r); err != nil {
			return err
		}
		c.end(&Disconnect{Reason(goodbye.Reason), goodbye.Message})
		c.dismissed = true
		return nil
	case t != protocol.TypeData:
		return protocol.ErrForeign
	}

	header, err := c.link.Read(r, at, c.inputsAcked)
	if err != nil {
		return err
	}
	c.heardAt, c.answered = max(c.heardAt, at), true
	if r.Bool() {
		if c.world == nil {
			return protocol.ErrForeign
		}
		if err := c.readFrame(r, header, at); err != nil {
			return err
		}
	}
	c.link.Accept(header.Seq)
	return r.Err()
}

// readMessages handles what the server has sent reliably.
func (c *Client) readMessages() {
	for c.status != Disconnected {
		message, err := c.link.NextMessage()
		if message == nil && err == nil {
			return
		}
		if err == nil {
			c.reader.Reset(message)
			err = c.handle(&c.reader)
		}
		if err != nil {
			c.end(&Disconnect{ReasonProtocol, "the server sent a bad message: " + err.Error()})
		}
	}
}

func (c *Client) handle(r *wire.Reader) error {
	subject := protocol.Subject(r.Uint())
	if (subject == protocol.SubjectWelcome) != (c.world == nil) {
		return errors.New("it is out of turn")
	}
	switch subject {
	case protocol.SubjectWelcome:
		return c.readWelcome(r)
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
	default:
		return errors.New("it is of an unknown kind")
	}
	return r.Err()
}

func (c *Client) readWelcome(r *wire.Reader) error {
	var welcome protocol.Welcome
	if err := welcome.Read(r, c.game); err != nil {
		return err
	}
	if welcome.AssetHash != c.game.AssetHash {
		game, err := c.game.WithAssets(welcome.Assets)
		if err != nil {
			return fmt.Errorf("its assets do not load: %w", err)
		}
		c.game = game
	}
	c.status, c.resume, c.rate, c.tick = Synchronising, welcome.Resume, welcome.Rate, welcome.Now
	c.frames.newest = welcome.Now
	c.clock.period, c.clock.zero, c.clock.delay = c.rate.Period(), welcome.Now, c.config.InterpolationDelay
	c.link.SetPeriod(c.rate.Period())
	c.events.start(welcome.Now, c.rate)
	c.world = sim.NewWorld(sim.Setup{Game: c.game, Rate: c.rate, Start: welcome.Start, Self: welcome.Player}, (*machine)(c))
	c.world.Begin(welcome.Now, false)
	for _, k := range c.game.Kinds {
		c.scratch = append(c.scratch, sim.Snapshot{State: k.State.New()})
	}
	c.sendSubject(protocol.SubjectReady)
	return nil
}

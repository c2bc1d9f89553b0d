package client

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// helloEvery is how often an unanswered Hello is repeated.
	helloEvery = 100 * time.Millisecond
	// streamShare is how many bytes of the reliable stream ride with the inputs.
	// The rest follows in at most streamBurst datagrams of its own, which keeps a
	// client within a server's usual limit on bytes.
	streamShare = 300
	streamBurst = 2
)

// receipt lists the newest input of each entity in one datagram.
type receipt struct {
	tick     sim.Tick
	entities []sim.EntityID
}

func (c *Client) inputsAcked(r *receipt) {
	for _, id := range r.entities {
		if e := c.find(id); e != nil {
			e.inputAcked.raise(r.tick)
		}
	}
}

// sendDue sends the inputs of the ticks just run, or now and then a sign of life.
func (c *Client) sendDue(ran int) {
	switch silence := c.now - c.sentAt; {
	case c.status == Disconnected:
	case !c.answered:
		if silence >= helloEvery {
			c.sendHello()
		}
	case ran > 0:
		c.sendInputs(ran)
		c.sendStream()
	case silence >= c.rate.Period()*3/2 || c.status != Synchronised && silence >= c.rate.Period()*3/4:
		c.acknowledge(c.now)
		c.sendStream()
	}
}

func (c *Client) sendHello() {
	hello := protocol.Hello{
		Version: protocol.Version, Session: c.session, Schema: c.game.Hash, Assets: c.game.AssetHash,
		Resume: c.resume, Name: c.config.Name, Token: c.config.Token, Payload: c.config.Payload,
	}
	hello.Write(&c.writer)
	c.transmit(0)
}

// begin starts a datagram with up to room bytes of the reliable stream.
func (c *Client) begin(now time.Duration, room int) *receipt {
	protocol.Start(&c.writer, protocol.TypeData)
	c.clock.sent[uint8(c.link.Next())] = now
	r := c.link.Begin(&c.writer, now, room)
	r.tick, r.entities = c.tick, r.entities[:0]
	return r
}

func (c *Client) transmit(session protocol.Session) {
	c.datagram = session.Seal(c.datagram[:0], &c.writer)
	c.stats.BytesOut += uint64(len(c.datagram))
	c.sentAt = c.now
	c.send(c.datagram)
}

// acknowledge sends a datagram without inputs.
func (c *Client) acknowledge(now time.Duration) { c.sendBare(now, streamShare) }

func (c *Client) sendBare(now time.Duration, room int) {
	c.begin(now, room)
	c.writer.Bool(false)
	c.transmit(c.session)
}

func (c *Client) sendStream() {
	for i := 0; i < streamBurst && c.link.Backlog(c.now); i++ {
		c.sendBare(c.now, link.MaxSegment+8)
	}
}

// sendInputs sends a block for each driven entity, in as many datagrams as needed.
// A block is written one late, when it is known whether it ends its datagram.
func (c *Client) sendInputs(ran int) {
	w, held := &c.writer, &c.held
	r, heldSlot := c.begin(c.now, streamShare), -1
	for _, e := range c.entities {
		if !e.confirmed() || !c.drives(e) || e.latest().Driver != c.Player() || !c.writeBlock(e, ran) {
			continue
		}
		const overhead = 64
		if w.Len()+held.Len()+c.block.Len()+2*overhead > protocol.MaxBits {
			c.closeBlocks(heldSlot)
			r, heldSlot = c.begin(c.now, 0), -1
		}
		if heldSlot < 0 {
			w.Bool(true)
		} else {
			protocol.WriteBlock(w, heldSlot, held, false)
		}
		c.block, c.held, heldSlot = c.held, c.block, e.slot
		r.entities = append(r.entities, e.ID)
	}
	c.closeBlocks(heldSlot)
}

func (c *Client) closeBlocks(heldSlot int) {
	if heldSlot < 0 {
		c.writer.Bool(false)
	} else {
		protocol.WriteBlock(&c.writer, heldSlot, &c.held, true)
	}
	c.held.Reset()
	c.transmit(c.session)
}

// writeBlock codes into c.block the unacknowledged inputs that could still be of
// use: the last two, more on a lossy link, and any one-shot action that may yet
// run late. It reports whether there are any.
func (c *Client) writeBlock(e *entity, ran int) bool {
	cover := c.link.Out.Cover()
	wanted := min(ran*(2+2*cover), protocol.MaxInputs)
	reach := min(wanted+1+int(c.rate.Ticks(protocol.Lateness)), protocol.MaxInputs)
	count := 0
	for age := range reach {
		in := e.made.At(c.tick.Add(-sim.Ticks(age)))
		if in == nil || age >= 2 && e.inputAcked.set && !in.Tick.After(e.inputAcked.tick) {
			break
		}
		if age < wanted || in.OneShot {
			count = age + 1
		}
	}
	for ; count > 0; count /= 2 {
		run := protocol.Run{First: c.tick.Add(sim.Ticks(1 - count)), Count: count}
		if base := e.ackedBefore(run.First); base != nil && c.tick.Sub(base.Tick) < c.baseLife(ran) {
			run.BaseAge = run.First.Sub(base.Tick)
		}
		c.block.Reset()
		protocol.WriteInputs(&c.block, run, e.made)
		if c.block.Len() <= protocol.MaxBits-256 {
			return true
		}
		if count == 1 {
			panic(errors.New("an input of kind " + e.Kind.Name + " does not fit a datagram: send large data as a Message"))
		}
	}
	return false
}

// baseLife returns for how many ticks an acknowledged input serves as a baseline: until a
// newer acknowledgement is overdue. By then the server may be refusing inputs for want of
// it, since it forgets them all whenever an entity changes hands.
func (c *Client) baseLife(ran int) sim.Ticks {
	wait := sim.Ticks(3 + ran + c.link.In.Cover() + c.link.Out.Cover())
	return min(c.rate.Ticks(c.link.RTT+2*c.link.Jitter)+wait, sim.Ticks(c.rate))
}

// ackedBefore returns an input from before tick t that the server holds, or nil.
func (e *entity) ackedBefore(t sim.Tick) *sim.Input {
	// Every datagram holds its last two inputs, so the one before is there too.
	if !e.inputAcked.set || e.inputAcked.tick.After(t) {
		return nil
	}
	return e.made.At(sim.Earlier(e.inputAcked.tick, t.Add(-1)))
}

// sendSubject queues a message that is only a subject.
func (c *Client) sendSubject(subject protocol.Subject) {
	protocol.StartMessage(&c.block, subject)
	c.link.Write(c.block.Bytes())
}

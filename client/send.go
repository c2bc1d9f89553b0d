package client

import (
	"errors"

	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

func (c *Client) inputsAcked(r *handshake.Receipt) {
	for _, id := range r.Entities {
		if e := c.find(id); e != nil {
			e.inputAcked.raise(r.Tick)
		}
	}
}

// sendDue sends the inputs of the ticks just run, or now and then a sign of life.
func (c *Client) sendDue(ran int) {
	switch {
	case c.status == Disconnected:
	case ran > 0:
		c.sendInputs(ran)
		c.conn.SendStream(c.now)
	default:
		c.conn.KeepAlive(c.now, c.status == Synchronised)
	}
}

// sendInputs sends a block for each driven entity, in as many datagrams as needed.
// A block is written one late, when it is known whether it ends its datagram.
func (c *Client) sendInputs(ran int) {
	w, held := &c.conn.Writer, &c.held
	r, heldSlot := c.conn.Begin(c.now, handshake.StreamShare), -1
	for _, e := range c.entities {
		if !c.sendsInputs(e) || !c.writeBlock(e, ran) {
			continue
		}
		const overhead = 64
		if w.Len()+held.Len()+c.block.Len()+2*overhead > protocol.UpBits {
			c.closeBlocks(heldSlot)
			r, heldSlot = c.conn.Begin(c.now, 0), -1
		}
		if heldSlot < 0 {
			w.Bool(true)
		} else {
			protocol.WriteBlock(w, heldSlot, held, false)
		}
		c.block, c.held, heldSlot = c.held, c.block, e.slot
		r.Tick, r.Entities = c.tick, append(r.Entities, e.ID)
	}
	c.closeBlocks(heldSlot)
}

// sendsInputs reports whether the server takes this client's inputs for an entity. It does
// for a forwarded one as soon as the client predicts that it drives it, and up to the tick
// on which it lets go.
func (c *Client) sendsInputs(e *entity) bool {
	return e.confirmed() && e.made.At(c.tick) != nil && (e.Kind.Forward || e.latest().Driver == c.Player())
}

func (c *Client) closeBlocks(heldSlot int) {
	if heldSlot < 0 {
		c.conn.Writer.Bool(false)
	} else {
		protocol.WriteBlock(&c.conn.Writer, heldSlot, &c.held, true)
	}
	c.held.Reset()
	c.conn.Transmit(c.now)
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
		if size := c.block.Len() + 256; size <= protocol.UpBits || count == 1 && size <= protocol.MaxBits {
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
	wait := sim.Ticks(2+ran+c.link.Out.Cover()) + sim.Ticks(1+c.link.In.Cover())*c.clock.schedule.Interval()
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

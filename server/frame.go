package server

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/link"
	"github.com/foretick/foretick/internal/protocol"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// streamShare is how many bytes of the reliable stream ride with a frame. The
	// rest follows in at most streamBurst datagrams of its own.
	streamShare = 400
	streamBurst = 24

	// endBits is room for the end of a frame's datagram.
	endBits = 8
	// maxBodyBits is the largest record that fits a datagram with any header.
	maxBodyBits = protocol.MaxBits - 256 - protocol.MaxRecordBits
	// absoluteAfter is the silence after which a client may have lost count of the
	// ticks that the low bits leave out.
	absoluteAfter = 1 << (protocol.TickBits - 3)
)

// frames is the server's means of making frames.
type frames struct{ builder builder }

// sendFrames is the network phase of a tick.
func (s *Server) sendFrames() {
	s.interest.index(s)
	s.events.encode()
	s.frames.builder.server = s
	for _, c := range s.conns {
		s.frames.builder.serve(c)
	}
}

// builder makes frames, one client at a time.
type builder struct {
	server *Server

	marks   marks
	updates []update
	arena   arena
	shared  sharedDeltas

	datagram, block, sum wire.Writer
}

// serve sends a client what it is due on this tick.
func (b *builder) serve(c *Conn) {
	if c.closed || c.link == nil {
		return
	}
	burst := 0
	if c.playing {
		b.refresh(c)
		b.queueEvents(c)
		complete := b.choose(c)
		b.writeFrame(c, complete)
	} else {
		b.writeStream(c) // keeps the acknowledgements flowing
		burst++
	}
	for ; burst < streamBurst && c.link.Backlog(b.server.now); burst++ {
		b.writeStream(c)
	}
}

// choose fills b.updates with the records of a frame. It reports whether they
// include every spawn that the client may have predicted.
func (b *builder) choose(c *Conn) (complete bool) {
	b.updates, b.arena.used = b.updates[:0], 0
	total := 0
	for i := range c.view.slots {
		u, ok := b.prepare(c, i)
		switch {
		case !ok:
		case u.body.Len() > maxBodyBits:
			b.sendBulk(c, i)
		default:
			b.updates = append(b.updates, u)
			total += u.cost()
		}
	}
	// Half of the parts leaves room for those that a large record leaves part empty.
	budget := min(b.server.config.BytesPerSecond*8/int(b.server.rate), protocol.MaxParts/2*maxBodyBits)
	complete = total <= budget || b.ration(c, budget)
	for i := range c.view.slots {
		if s := &c.view.slots[i]; s.bulk > 0 && s.phase == spawning {
			complete = false
		}
	}
	return complete
}

// cost estimates the bits of an update, with its record.
func (u *update) cost() int { return u.body.Len() + 4 }

// ration keeps the updates that have waited longest and fit the budget. Waiting
// adds to an update's priority, so none starves.
func (b *builder) ration(c *Conn, budget int) (complete bool) {
	slots := c.view.slots
	for _, u := range b.updates {
		s := &slots[u.Slot]
		if s.waited++; s.form == wire.Owner {
			s.waited += 3
		}
	}
	slices.SortFunc(b.updates, func(x, y update) int {
		if x.urgent != y.urgent {
			if x.urgent {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(slots[y.Slot].waited, slots[x.Slot].waited), cmp.Compare(x.Slot, y.Slot))
	})
	kept := 0
	for ; kept < len(b.updates) && (b.updates[kept].urgent || budget > 0); kept++ {
		budget -= b.updates[kept].cost()
	}
	complete = !slices.ContainsFunc(b.updates[kept:], func(u update) bool {
		return u.Op == protocol.OpSpawn && slots[u.Slot].form == wire.Owner
	})
	b.server.stats.Deferred += uint64(len(b.updates) - kept)
	b.updates = b.updates[:kept]
	slices.SortFunc(b.updates, func(x, y update) int { return cmp.Compare(x.Slot, y.Slot) })
	return complete
}

// sendBulk sends an entity that no datagram can hold through the reliable stream.
// It goes as a spawn, which needs nothing else to have arrived first.
func (b *builder) sendBulk(c *Conn, index int) {
	s, now := &c.view.slots[index], b.server.world.Tick()
	body, w := b.spawn(c, s), &b.datagram
	protocol.StartMessage(w, protocol.SubjectBulk)
	protocol.WriteTick(w, now, 32)
	new(protocol.Records).Write(w, protocol.Record{Op: protocol.OpSpawn, Slot: index})
	w.Append(body)
	s.bulk, s.bulkTick = c.link.Write(w.Bytes()), now
}

// writeFrame sends b.updates, in as many datagrams as they need.
func (b *builder) writeFrame(c *Conn, complete bool) {
	s, w, updates := b.server, &b.datagram, b.updates
	frame := c.frameHeader()
	for room := streamShare; ; room = 0 {
		protocol.Start(w, protocol.TypeData)
		receipt := c.link.Begin(w, s.now, room)
		receipt.tick, receipt.isFrame, receipt.slots = frame.Tick, true, receipt.slots[:0]
		w.Bool(true)
		frame.Write(w)

		var records protocol.Records
		for ; len(updates) > 0; updates = updates[1:] {
			u := &updates[0]
			if w.Len()+protocol.MaxRecordBits+u.body.Len()+endBits > protocol.MaxBits {
				break
			}
			records.Write(w, u.Record)
			w.Append(u.body)
			receipt.slots = append(receipt.slots, uint16(u.Slot))
			c.view.slots[u.Slot].waited = 0
		}
		records.Write(w, protocol.Record{Op: protocol.OpEnd})
		w.Bool(complete && len(updates) == 0)
		c.send(w)

		if frame.Part++; len(updates) == 0 || frame.Part == protocol.MaxParts {
			return
		}
	}
}

func (c *Conn) frameHeader() protocol.Frame {
	s, now := c.server, c.server.world.Tick()
	frame := protocol.Frame{
		Tick:      now,
		Absolute:  !c.view.hasAcked || now.Sub(c.view.acked) > sim.Ticks(absoluteAfter),
		Epoch:     s.epoch,
		EventsAge: c.eventsAge(now),
	}
	if behind := c.link.Newest() - c.slowest.seq; c.slowest.valid && behind < 64 {
		early := min(max(s.due-c.slowest.at, -time.Second), time.Second)
		frame.Timing = protocol.Timing{Valid: true, Behind: int(behind), Early: int(early * protocol.HoldUnits / s.rate.Period())}
	}
	c.slowest.valid = false
	return frame
}

// writeStream sends a datagram that holds only the reliable stream.
func (b *builder) writeStream(c *Conn) {
	w := &b.datagram
	protocol.Start(w, protocol.TypeData)
	c.link.Begin(w, b.server.now, link.MaxSegment+8).isFrame = false
	w.Bool(false)
	c.send(w)
}

package replication

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// streamShare is how many bytes of the reliable stream ride with a frame. The
	// rest follows in at most streamBurst datagrams of its own.
	streamShare = 400
	streamBurst = 24

	// frameOverhead is about the bytes of a frame's headers.
	frameOverhead = 10
	// endBits is room for the end of a frame's datagram.
	endBits = 9
	// maxBodyBits is the largest update that fits a datagram with any header.
	maxBodyBits = protocol.MaxBits - 256 - protocol.MaxEntryBits
	// absoluteAfter is the silence after which a client may have lost count of the
	// ticks that the low bits leave out.
	absoluteAfter = 1 << (protocol.TickBits - 3)
)

// builder makes frames, one client at a time.
type builder struct {
	*Stage
	// share is the clients that it serves on this tick.
	share []*Client
	now   sim.Tick

	// work is serveAside, bound once so that starting it allocates nothing.
	work     func()
	panicked error
	counts   Counts
	outbox

	selector *interest.Selector
	coder    protocol.Coder
	updates  []update
	queue    []turn
	arena    arena
	// shared holds the deltas in the observers' form, allied those for teammates, and
	// forwarded those in the owner's form.
	shared, allied, forwarded sharedDeltas
	usual                     usualBasis

	block, bulk, sum wire.Writer
	// dated is scratch for the states of a sleeper: the present one, and its two baselines.
	dated [3]sim.Snapshot
}

// begin readies a builder to serve some clients on this tick.
func (b *builder) begin(share []*Client) {
	b.share, b.now, b.counts, b.usual = share, b.scene.World.Tick(), Counts{}, usualBasis{}
	b.shared.begin(b.ring, b.scene.Turns)
	b.allied.begin(b.ring, b.scene.Turns)
	b.forwarded.begin(b.ring, b.scene.Turns)
}

// serve makes what a client is due on this tick, as far as its link allows.
func (b *builder) serve(c *Client) {
	now, period := b.clock.Now, b.rate.Period()
	if c.flow.advance(now, period*time.Duration(c.Schedule.Interval()), c.Link) {
		b.counts.Backoffs++
	}
	events := 0
	if c.viewer != nil {
		c.view.begin(b.now)
		b.selector.Refresh(c.viewer, &c.view)
		c.eventBits += b.queueEvents(c) + b.queueSounds(c)
		c.viewer.SetLink(c.Link.RTT+2*c.Link.Jitter, sim.Ticks(c.Link.Out.Cover()+1)*c.Schedule.Interval()-1)
		if !c.Schedule.Due(b.now) && !b.clock.Held {
			return
		}
		events, c.eventBits = c.eventBits, 0
	}

	switch {
	case interrupted(now, period, c.Link):
		if now-c.flow.lastSent >= probeInterval {
			b.writeStream(c, 0)
		}
	case c.flow.room() < leastRoom:
	case c.viewer == nil:
		b.writeStream(c, c.flow.room()-packetOverhead) // keeps the acknowledgements flowing
		b.writeBacklog(c, streamBurst-1)
	case b.skipsFrame(c):
		b.counts.Skipped++
	default:
		budget, messages := b.divide(c, events+b.sendStandIns(c))
		b.writeFrame(c, b.choose(c, budget), messages)
		b.writeBacklog(c, streamBurst)
	}
}

// divide returns the bits that a frame's entities may take, and the bytes of messages that
// may ride with it. Events cannot wait, so they come out of the game's budget first, but
// never all of it. Of what a narrow link allows, messages that are waiting get half.
func (b *builder) divide(c *Client, eventBits int) (budget, messages int) {
	budget = b.config.BytesPerSecond * 8 * int(c.Schedule.Interval()) / int(b.rate)
	budget = max(budget-eventBits, budget/4)
	room := c.flow.room() - packetOverhead - frameOverhead
	messages = min(room/2, streamShare)
	if c.flow.limit > 0 && c.Link.Backlog(b.clock.Now) {
		room /= 2
	}
	return min(budget, 8*room), messages
}

// writeBacklog sends the messages that did not fit in up to some more datagrams. A lost
// segment keeps its size, so the first may overdraw the limit for one.
func (b *builder) writeBacklog(c *Client, most int) {
	for n := range most {
		need, room := c.Link.Need(b.clock.Now), c.flow.room()
		if need == 0 || room < leastRoom && (n > 0 || need < leastRoom/4) {
			return
		}
		b.writeStream(c, max(need, room-packetOverhead))
	}
}

// skipsFrame reports whether a client goes without a frame on this tick. Most of what
// a client costs is its datagram, so the deepest level of shedding sends half of them.
func (b *builder) skipsFrame(c *Client) bool {
	return b.clock.Shedding == scene.DeepestShedding && (b.scene.Ticks/uint64(c.Schedule.Interval())+uint64(c.viewer.Player))%2 == 0
}

// choose fills b.updates with the updates of a frame. It reports whether they
// include every spawn that the client may have predicted.
func (b *builder) choose(c *Client, budget int) (complete bool) {
	slots := c.view.slots
	updates, n, total := slices.Grow(b.updates[:0], len(slots))[:len(slots)], 0, 0
	b.arena.used, complete = 0, true
	for i := range slots {
		switch u := &updates[n]; {
		case !b.prepareUsual(u, &slots[i], i) && !b.prepare(u, c, i):
			complete = complete && (slots[i].phase != spawning || slots[i].form != wire.Owner)
		case u.body.length > maxBodyBits:
			b.sendBulk(c, i)
		default:
			n++
			total += u.cost()
		}
		if slots[i].bulk.underWay() && slots[i].phase == spawning {
			complete = false
		}
	}
	b.updates = updates[:n]
	// Half of the parts leaves room for those that a large update leaves part empty.
	budget = min(budget, protocol.MaxParts/2*maxBodyBits)
	return (total <= budget || b.ration(c, budget)) && complete
}

// cost estimates the bits of an update, with its entry.
func (u *update) cost() int { return int(u.body.length) + 4 }

// urgent is the priority of what is sent whatever the budget.
const urgent = math.MaxInt32

// ration keeps the updates that have waited longest and fit the budget. Waiting
// adds to an update's priority, so none starves.
func (b *builder) ration(c *Client, budget int) (complete bool) {
	slots, queue := c.view.slots, b.queue[:0]
	for i := range b.updates {
		s := &slots[b.updates[i].Slot]
		s.waited = int32(min(int64(s.waited)+int64(c.weight(s)), urgent))
		queue = append(queue, turn(urgent-s.waited)<<32|turn(i))
	}
	slices.Sort(queue)
	kept := 0
	for ; kept < len(queue) && queue[kept].urgent(); kept++ {
		budget -= b.updates[queue[kept].update()].cost()
	}
	// One more goes even if the urgent ones have spent the budget.
	for first := kept; kept < len(queue) && (kept == first || budget > 0); kept++ {
		budget -= b.updates[queue[kept].update()].cost()
	}
	complete = true
	for _, deferred := range queue[kept:] {
		u := &b.updates[deferred.update()]
		complete = complete && (u.Op != protocol.OpSpawn || slots[u.Slot].form != wire.Owner)
		u.Op = protocol.OpEnd
	}
	b.counts.Deferred += uint64(len(queue) - kept)
	b.queue, b.updates = queue, slices.DeleteFunc(b.updates, func(u update) bool { return u.Op == protocol.OpEnd })
	return complete
}

// turn is an update's place in the queue for a budget: how far it is from urgent, above its index.
// In a huddle much of a frame's time goes on sorting these, so they are plain numbers.
type turn uint64

func (t turn) urgent() bool { return t>>32 == 0 }
func (t turn) update() int  { return int(uint32(t)) }

// weight returns the priority that a slot's update gains with each tick of waiting.
func (c *Client) weight(s *slot) int32 {
	switch t := s.track; {
	case s.phase == leaving || t.Driver == c.viewer.Player && !t.Entity.Kind.Input.Empty:
		return urgent
	case s.form == wire.Owner:
		return 4
	case !s.Outranked && c.viewer.Close(t):
		return 2
	}
	return 1
}

// writeFrame sends b.updates, in as many datagrams as they need.
func (b *builder) writeFrame(c *Client, complete bool, messages int) {
	slots, updates := c.view.slots, b.updates
	frame := b.frameHeader(c)
	for room := messages; ; room = 0 {
		w := b.draft(c)
		protocol.Start(w, protocol.TypeData)
		receipt := c.Link.Begin(w, b.clock.Now, room)
		receipt.tick, receipt.isFrame, receipt.slots = frame.Tick, true, receipt.slots[:0]
		w.Bool(true)
		frame.Write(w)

		var entries protocol.Entries
		for {
			run := firstRun(updates, protocol.MaxBits-w.Len()-protocol.MaxEntryBits-endBits)
			if len(run) == 0 {
				break
			}
			entries.WriteRun(w, run[0].Entry, len(run))
			for i := range run {
				u := &run[i]
				u.body.appendTo(w)
				receipt.add(u.Slot)
				s := &slots[u.Slot]
				if s.tell(frame.Tick); s.form == wire.Owner {
					b.noteRest(s)
				}
			}
			updates = updates[len(run):]
		}
		entries.Write(w, protocol.Entry{Op: protocol.OpEnd})
		w.Bool(complete && len(updates) == 0)
		if b.scene.World.Game().AnyRests {
			w.Bool(len(updates) == 0 && b.exhaustive(c))
		}
		b.charge(c, receipt, w)

		frame.Part++
		if len(updates) == 0 || frame.Part == protocol.MaxParts {
			return
		}
	}
}

// firstRun returns the first updates that can share a head, as far as their bodies fit some bits.
func firstRun(updates []update, room int) []update {
	if len(updates) == 0 || int(updates[0].body.length) > room {
		return nil
	}
	first, n := &updates[0], 1
	for room -= int(first.body.length); first.Op == protocol.OpDelta && n < len(updates); n++ {
		u := &updates[n]
		if room -= int(u.body.length); room < 0 || u.Op != protocol.OpDelta || u.Slot != first.Slot+n || u.Basis != first.Basis || u.Rested != 0 {
			break
		}
	}
	return updates[:n]
}

func (b *builder) frameHeader(c *Client) protocol.Frame {
	now := b.now
	frame := protocol.Frame{
		Tick:      now,
		Held:      b.clock.Held,
		Absolute:  b.clock.Held || !c.view.hasAcked || now.Sub(c.view.acked) > sim.Ticks(absoluteAfter),
		Epoch:     b.clock.Epoch,
		EventsAge: c.eventsAge(now),
	}
	if behind := c.Link.Newest() - c.slowest.seq; c.slowest.valid && behind < 64 {
		early := min(max(b.clock.Due-c.slowest.at, -time.Second), time.Second)
		frame.Timing = protocol.Timing{Valid: true, Behind: int(behind), Early: int(early * protocol.HoldUnits / b.rate.Period())}
	}
	c.slowest.valid = false
	return frame
}

// writeStream sends a datagram that holds only messages, of up to some bytes.
func (b *builder) writeStream(c *Client, room int) {
	w := b.draft(c)
	protocol.Start(w, protocol.TypeData)
	receipt := c.Link.Begin(w, b.clock.Now, min(room, link.MaxSegment+8))
	receipt.isFrame = false
	w.Bool(false)
	b.charge(c, receipt, w)
}

// charge counts a finished datagram against its client's limit.
func (b *builder) charge(c *Client, r *receipt, w *wire.Writer) {
	r.bytes = sizeOnNetwork(w)
	c.flow.spend(b.clock.Now, r.bytes)
}

func sizeOnNetwork(w *wire.Writer) int { return (w.Len()+7)/8 + packetOverhead }

package replication

import (
	"math/bits"
	"slices"

	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// view is what the server knows of what one client has. It is an [interest.View].
type view struct {
	// now is the tick whose frame is being built, and history how far back shots rewind.
	now     sim.Tick
	history sim.Ticks

	slots []slot
	// places holds the slot that each entity had last, and no slot below taken is free.
	places map[sim.EntityID]int
	taken  int
	// departed lists those that left the view within the history, for rewinding.
	departed []departure
	// acked is the newest tick of which the client has acknowledged anything.
	acked    sim.Tick
	hasAcked bool
	// unapplied holds acknowledgements until the next frame is built, so that a tick
	// brings the slots into the processor's cache only once.
	unapplied []acknowledgement
	// doubted means that the client has asked for whole states since the last frame.
	doubted bool
	// forwarded means that it has held a forwarded entity.
	forwarded bool
}

// phase is the state of a slot. An acknowledgement counts only if it is of a tick
// since the phase began.
//
//	        Enter            acknowledged
//	free ─────────▶ spawning ────────────▶ shown
//	 ▲               ▲  │ ▲──── Reform ─────┤
//	 │         Enter │  ▼ Leave             │ Leave
//	 └────────────── leaving ◀──────────────┘
//	   acknowledged
//
// A client that knows when an entity expires is not told, and its slot is free at once.
type phase uint8

const (
	free     phase = iota
	spawning       // until a spawn is acknowledged
	shown
	leaving // until a removal is acknowledged
)

// slot is one entity's place in a client's view.
type slot struct {
	track *scene.Track // nil unless spawning or shown
	phase phase
	form  wire.Audience
	// allied means that it is an observer that is sent the fields tagged team.
	allied bool
	// asleep means that the client is known to hold the entity at rest. It is
	// waking from the tick woke until a later state is acknowledged.
	asleep, waking bool
	interest.Pace
	// since is the tick on which this phase began. No earlier acknowledgement counts.
	since sim.Tick
	sends
	// acked is the newest tick stored by the client. Bit i of stored stands for
	// the tick i before it.
	acked  sim.Tick
	stored uint32
	// waited is the priority that has built up since the last update was sent.
	waited int32
	woke   sim.Tick

	id   sim.EntityID
	rest rest
	// bulk is nil unless an update has been too large for a datagram.
	bulk *bulk
}

// receipt names the slots that one datagram wrote, with a bit for each.
type receipt struct {
	tick    sim.Tick
	isFrame bool
	// bytes is its size on the network.
	bytes int
	slots []uint64
}

func (r *receipt) add(slot int) {
	for len(r.slots) <= slot/64 {
		r.slots = append(r.slots, 0)
	}
	r.slots[slot/64] |= 1 << (slot % 64)
}

// acknowledgement is one word of a receipt that has come back.
type acknowledgement struct {
	tick  sim.Tick
	first int32
	slots uint64
}

func (v *view) acknowledge(r *receipt) {
	if !r.isFrame {
		return
	}
	if !v.hasAcked || r.tick.After(v.acked) {
		v.acked, v.hasAcked = r.tick, true
	}
	for i, word := range r.slots {
		v.unapplied = append(v.unapplied, acknowledgement{r.tick, int32(64 * i), word})
	}
}

// begin readies the view for the frame of a tick.
func (v *view) begin(now sim.Tick) {
	v.now, v.taken = now, 0
	old := 0
	for old < len(v.departed) && now.Sub(v.departed[old].left) > v.history+2 {
		old++
	}
	v.departed = slices.Delete(v.departed, 0, old)
	v.applyAcknowledgements()
	if v.doubted {
		v.forgetBaselines(now)
	}
}

func (v *view) applyAcknowledgements() {
	for _, a := range v.unapplied {
		slots := v.slots[a.first:]
		for rest := a.slots; rest != 0; rest &= rest - 1 {
			slots[bits.TrailingZeros64(rest)].acknowledge(a.tick)
		}
	}
	v.unapplied = v.unapplied[:0]
}

func (s *slot) acknowledge(t sim.Tick) {
	switch {
	case s.phase == free || t.Before(s.since):
	case s.phase == leaving:
		s.phase = free
	case s.stored == 0:
		s.phase, s.acked, s.stored = shown, t, 1
	case t.After(s.acked):
		s.acked, s.stored = t, s.stored<<t.Sub(s.acked)|1
	default:
		s.stored |= 1 << s.acked.Sub(t)
	}
}

// tell notes that an update of tick now has been sent.
func (s *slot) tell(now sim.Tick) {
	s.told = s.told<<uint32(now.Sub(s.sent)) | 1
	s.sent, s.waited = now, 0
}

// rests reports whether a slowed entity is left out of this tick's frame. Its turns
// are offset by a phase, so that neither one tick nor one frame carries them all.
func (s *slot) rests(now sim.Tick, phase uint32) bool {
	if s.track.Abrupt.After(s.sent) {
		return false
	}
	sinceTurn := (uint32(now) + phase) % uint32(s.Interval)
	return now.Sub(s.sent) <= sim.Ticks(sinceTurn)
}

// track returns the entity in a slot, or nil.
func (v *view) track(i int) *scene.Track {
	if i >= len(v.slots) {
		return nil
	}
	return v.slots[i].track
}

// Enter gives an entity a slot: the one that it is still leaving, or else the
// lowest free, which keeps the slots dense.
func (v *view) Enter(t *scene.Track, form wire.Audience) (int, bool) {
	id := t.Entity.ID
	at, ok := v.find(id)
	if !ok {
		for v.taken < len(v.slots) && v.slots[v.taken].phase != free {
			v.taken++
		}
		at = v.taken
		if at == protocol.MaxSlots {
			return 0, false
		}
		if at == len(v.slots) {
			v.slots = append(v.slots, slot{})
		}
		v.bind(id, at)
	}
	v.spawn(at, t, form, v.now)
	v.forwarded = v.forwarded || t.Forwarded
	return at, true
}

// find returns the slot that an entity is in, or is still leaving.
func (v *view) find(id sim.EntityID) (int, bool) {
	at, ok := v.places[id]
	return at, ok && v.slots[at].phase != free
}

// bind notes that a free slot passes to an entity.
func (v *view) bind(id sim.EntityID, at int) {
	if v.places == nil {
		v.places = map[sim.EntityID]int{}
	}
	if former := v.slots[at].id; v.places[former] == at {
		delete(v.places, former)
	}
	v.places[id] = at
}

// Reform starts sending an entity in another form.
func (v *view) Reform(at int, form wire.Audience) {
	v.spawn(at, v.slots[at].track, form, v.slots[at].entered)
}

func (v *view) spawn(at int, t *scene.Track, form wire.Audience, entered sim.Tick) {
	s, told := &v.slots[at], rest{}
	if s.phase != free { // the client may still have the entity
		told = s.rest
	}
	*s = slot{track: t, id: t.Entity.ID, phase: spawning, form: form, since: v.now, sends: sends{entered: entered, sent: v.now.Add(-1)}, rest: told}
}

// SetPace sets how often an entity is sent.
func (v *view) SetPace(at int, pace interest.Pace) { v.slots[at].Pace = pace }

// Leave takes an entity out of the view.
func (v *view) Leave(at int) {
	s, now := &v.slots[at], v.now
	t, e := s.track, s.track.Entity
	if e.Kind.Hitboxes != nil {
		v.departed = append(v.departed, departure{s.id, now, s.sends})
	}
	if s.form == wire.Observers && t.Mortal && e.Expiry == now && s.stored != 0 && !s.acked.Before(t.Reheaded) {
		*s, v.taken = slot{id: s.id}, min(v.taken, at)
		return
	}
	*s = slot{id: s.id, phase: leaving, form: s.form, since: now, rest: s.rest}
}

// forgetBaselines has every entity sent whole again.
func (v *view) forgetBaselines(now sim.Tick) {
	v.doubted = false
	for i := range v.slots {
		if s := &v.slots[i]; s.phase == shown {
			s.forgetBaselines(now)
		}
	}
}

func (s *slot) forgetBaselines(now sim.Tick) {
	s.since, s.stored, s.asleep, s.waking = now, 0, false, false
}

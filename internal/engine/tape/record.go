package tape

import (
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// recorder is what a tape needs to write its last chunk.
type recorder struct {
	// now is the tick being written.
	now spot
	// private means that what only an owner or a team is sent is kept too.
	private bool
	// open means that a free camera may come to look at this tick.
	open   bool
	places map[stripKey]int32
	// pens are by strip. Those beyond the chunk's strips are spare.
	pens []*pen
	// noticed indexes the notice of each of the scene's events.
	noticed []int32
	// messages are those to all since the last tick.
	messages [][]byte
	roster   []sim.Member
}

type stripKey struct {
	id      sim.EntityID
	history *sim.History
}

// pen writes a strip.
type pen struct {
	history *sim.History
	chain   *protocol.Chain
	writer  wire.Writer
}

// Broadcast adds one of the game's messages to the next tick, for spectators.
func (t *Tape) Broadcast(message []byte) {
	if t.game.Spectators != nil {
		t.messages = append(t.messages, slices.Clone(message))
	}
}

// Record adds the scene's tick, and what some viewers have just been sent of it. Watched
// means that there are spectators now.
func (t *Tape) Record(viewers []*interest.Viewer, watched bool) {
	t.open = t.game.Spectators != nil && t.game.Spectators.FreeCamera && (watched || t.config.Delay > 0)
	t.begin(t.scene.World.Tick())
	t.recordRoster()
	t.recordNotices()
	for _, v := range viewers {
		t.recordOutlook(v)
	}
	if t.open {
		t.recordOpenWorld()
	}
}

// begin makes room for a tick. After a pause in the recording, the tape starts anew.
func (t *Tape) begin(now sim.Tick) {
	last := t.now.chunk
	if last == nil || last.length == chunkTicks || last.end() != now {
		if last != nil {
			t.finish(last)
		}
		if last != nil && last.end() != now {
			t.chunks, t.size = nil, 0
		}
		t.trim(now)
		t.now.chunk = t.newChunk(now)
		t.chunks = append(t.chunks, t.now.chunk)
	}
	t.now.offset = t.now.length
	t.now.length++
}

func (t *Tape) newChunk(first sim.Tick) *chunk {
	c := t.spare
	if c == nil {
		return &chunk{first: first}
	}
	t.spare = nil
	*c = chunk{first: first, strips: c.strips[:0], states: c.states[:0], notices: c.notices[:0], payloads: c.payloads[:0], outlooks: c.outlooks[:0]}
	return c
}

// finish moves a chunk's strips out of their pens.
func (t *Tape) finish(c *chunk) {
	for i := range c.strips {
		s := &c.strips[i]
		s.from = int32(len(c.states))
		c.states = append(c.states, s.pen.writer.Bytes()...)
		t.chains.Give(s.pen.chain)
		s.pen, s.to = nil, int32(len(c.states))
	}
	clear(t.places)
	clear(c.outlooks[len(c.outlooks):cap(c.outlooks)]) // lets go of the buffers of those who have left
	t.size += c.size()
}

func (t *Tape) recordRoster() {
	if roster := t.scene.World.Roster(); t.game.Spectators != nil && !slices.Equal(roster, t.roster) {
		t.roster = slices.Clone(roster)
		t.now.rosterBytes += bytesOf(t.roster)
	}
	t.now.rosters[t.now.offset] = t.roster
}

func (t *Tape) recordNotices() {
	c, w := t.now.chunk, &t.writer
	add := func(n notice, payload []byte) {
		n.from = int32(len(c.payloads))
		c.notices, c.payloads = append(c.notices, n), append(c.payloads, payload...)
	}
	for _, m := range t.messages {
		add(notice{message: true, bits: int32(8 * len(m))}, m)
	}
	t.messages, t.noticed = nil, t.noticed[:0]
	for i := range t.scene.Events {
		e := &t.scene.Events[i]
		n := notice{on: e.ID, secret: e.Type.Private || e.Type.TeamOnly, heardFrom: everywhere}
		if e.Type.ServerOnly || n.secret && !t.private {
			t.noticed = append(t.noticed, -1)
			continue
		}
		n.open = t.open && !n.secret && (e.On == nil || t.isOpen(e.On))
		if e.On != nil {
			n.heardFrom = rangeOf(e.On)
		}
		w.Reset()
		protocol.WriteEvent(w, e.Type, e.ID, e.Value)
		n.bits = int32(w.Len())
		t.noticed = append(t.noticed, int32(len(c.notices)))
		add(n, w.Bytes())
	}
	c.noticesEnd[t.now.offset] = int32(len(c.notices))
}

func (t *Tape) recordOutlook(v *interest.Viewer) {
	o, viewpoint := t.outlookFor(v.Player), v.Viewpoint()
	o.present |= t.now.bit()
	if viewpoint != nil {
		o.viewpoints[t.now.offset] = viewpoint.Entity.ID
	}
	if steered := v.Steered(); steered != nil {
		o.lags[t.now.offset] = min(steered.Entity.Sight.View, sim.Offset(0).Late(t.longestLag()))
	}
	for seat := range v.Seats() {
		t.recordSighting(o, seat, seat.Track == viewpoint || seat.Track.Carries && carries(seat.Track, viewpoint))
	}
	for _, i := range v.Heard() {
		if n := t.noticed[i]; n >= 0 {
			o.heard = append(o.heard, n)
		}
	}
}

func carries(parent, child *scene.Track) bool {
	for child != nil && child != parent {
		child = child.Parent
	}
	return child != nil
}

// outlookFor returns a player's outlook in the last chunk, which it adds if need be.
func (t *Tape) outlookFor(player sim.PlayerID) *outlook {
	c := t.now.chunk
	i, ok := c.findOutlook(player)
	if !ok {
		n := len(c.outlooks)
		old := &slices.Grow(c.outlooks, 1)[:n+1][n]
		c.outlooks = slices.Insert(c.outlooks, i, outlook{player: player, sightings: old.sightings[:0], heard: old.heard[:0], seats: old.seats[:0]})
	}
	return &c.outlooks[i]
}

// recordSighting extends the sighting that a seat had, if nothing about it has changed.
func (t *Tape) recordSighting(o *outlook, seat interest.Seat, viewpoint bool) {
	e := seat.Track.Entity
	for len(o.seats) <= seat.Index {
		o.seats = append(o.seats, -1)
	}
	var last sighting
	if i := o.seats[seat.Index]; i >= 0 {
		last = o.sightings[i]
	}
	now := sighting{during: last.during, viewpoint: viewpoint}
	now.predicted = seat.Form == wire.Owner && sim.Ahead(sim.Role(e.Policy, &e.Header, o.player))
	now.public = t.recordState(e, e.Observed, publicForm(e.Kind), last.public)
	now.private = now.public
	if t.private {
		now.private = t.recordState(e, seat.History, seat.Form, last.private)
	}
	if now != last || last.during == 0 {
		now.during = 0
		o.seats[seat.Index], o.sightings = int32(len(o.sightings)), append(o.sightings, now)
	}
	o.sightings[o.seats[seat.Index]].during |= t.now.bit()
}

// publicForm returns the form in which any player may be sent a kind.
func publicForm(k *sim.Kind) wire.Audience {
	if k.HasObservers() {
		return wire.Observers
	}
	return wire.Owner
}

// recordState sees to it that a strip has the newest state of one of an entity's histories,
// and returns its index. A right guess at that saves looking it up.
func (t *Tape) recordState(e *sim.Entity, history *sim.History, form wire.Audience, guess int32) int32 {
	c, i := t.now.chunk, guess
	if int(i) >= len(c.strips) || c.strips[i].id != e.ID || c.strips[i].pen.history != history {
		i = t.stripFor(e, history, form)
	}
	if s := &c.strips[i]; !t.now.in(s.present) {
		s.present |= t.now.bit()
		s.pen.chain.Write(&s.pen.writer, t.now.tick(), history.AtOrBefore(t.now.tick()))
	}
	return i
}

func (t *Tape) stripFor(e *sim.Entity, history *sim.History, form wire.Audience) int32 {
	c, key := t.now.chunk, stripKey{e.ID, history}
	if i, ok := t.places[key]; ok {
		return i
	}
	i := len(c.strips)
	if i == len(t.pens) {
		t.pens = append(t.pens, new(pen))
	}
	p := t.pens[i]
	p.history, p.chain = history, t.chains.Take(e.Kind, form)
	p.writer.Reset()
	c.strips, t.places[key] = append(c.strips, strip{id: e.ID, kind: e.Kind, form: form, seenFrom: nowhere, pen: p}), int32(i)
	return int32(i)
}

// isOpen asks the game whether a free camera may see an entity.
func (t *Tape) isOpen(track *scene.Track) bool {
	canSee := t.game.Spectators.CanSee
	return canSee == nil || canSee(t.scene.World, track.Entity.ID)
}

// recordOpenWorld records all that a free camera may see. A parent is in range whenever its
// child is, since the child cannot be drawn without it.
func (t *Tape) recordOpenWorld() {
	for _, e := range t.scene.World.Entities() {
		track := t.scene.Tracks[e.Index]
		from := rangeOf(track)
		for ; track != nil && !track.Ended && t.isOpen(track); track = track.Parent {
			i := t.recordState(track.Entity, track.Entity.Observed, publicForm(track.Entity.Kind), 0)
			s := &t.now.strips[i]
			s.open, s.seenFrom = s.open|t.now.bit(), s.seenFrom.Union(from)
		}
	}
}

var (
	everywhere = cube(dmath.Vec3{}, math.MaxFloat64)
	nowhere    = cube(dmath.Vec3{}, -math.MaxFloat64)
)

func cube(centre dmath.Vec3, half float64) collide.Bounds {
	corner := dmath.Vec3{X: half, Y: half, Z: half}
	return collide.Bounds{Min: centre.Sub(corner), Max: centre.Add(corner)}
}

// rangeOf bounds the places from which an entity is in range.
func rangeOf(t *scene.Track) collide.Bounds {
	switch distance := t.Entity.Kind.Range; {
	case distance == 0:
		return everywhere
	case t.Placed:
		return cube(t.Position, distance)
	}
	return nowhere
}

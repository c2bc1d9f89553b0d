package protocol

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Spawn opens the block of an OpSpawn entry, which is framed by its length in
// bits. A whole state follows.
type Spawn struct {
	ID   sim.EntityID
	Kind *sim.Kind
	Form wire.Audience
	// Age is the ticks since the entity was made. Only the owner's form has it,
	// since it orders the simulation.
	Age int64
}

func (s *Spawn) Write(w *wire.Writer) {
	WriteID(w, s.ID)
	w.Uint(uint64(s.Kind.Index))
	w.Bool(s.Form == wire.Owner)
	if s.Form == wire.Owner {
		w.Uint(uint64(s.Age))
	}
}

func (s *Spawn) Read(r *wire.Reader, game *sim.Definition) {
	*s = Spawn{ID: ReadID(r), Kind: game.Kinds[ReadUpTo(r, len(game.Kinds)-1)], Form: wire.Observers}
	if r.Bool() {
		s.Form, s.Age = wire.Owner, int64(r.Uint()%(1<<62))
	}
	if s.ID == 0 {
		r.Fail(errRange)
	}
}

// WriteSpawnBlock writes the block of an OpSpawn entry, after its length.
func WriteSpawnBlock(w, block *wire.Writer) {
	writeNumber(w, uint64(block.Len()))
	w.Append(block)
}

// ReadSpawnBlock moves r past the block of an OpSpawn entry, and returns a reader at its start.
func ReadSpawnBlock(r *wire.Reader) wire.Reader {
	length := readNumber(r)
	if length > uint64(r.Remaining()) {
		r.Fail(errRange)
	}
	block := *r
	if r.Err() == nil {
		r.Skip(int(length))
	}
	return block
}

// Baselines are the snapshots that a Basis names. All are nil for a whole state.
type Baselines struct{ Last, Older, Far *sim.Snapshot }

// Find looks a basis up in a history, and reports whether it is all there.
func (b Basis) Find(h *sim.History, now sim.Tick) (Baselines, bool) {
	last := now.Add(-sim.Ticks(b.Age))
	found := Baselines{Last: h.At(last)}
	if b.Span > 0 {
		found.Older = h.At(last.Add(-sim.Ticks(b.Span)))
	}
	if b.Far {
		found.Far = h.At(last.Add(-row.FarSpan))
	}
	return found, found.Last != nil && (b.Span == 0 || found.Older != nil) && (!b.Far || found.Far != nil)
}

func (b Baselines) values(now sim.Tick) (base sim.Baseline) {
	if b.Last != nil {
		base.Last, base.Age = b.Last.State, int(now.Sub(b.Last.Tick))
	}
	if b.Older != nil {
		base.Older, base.Span = b.Older.State, int(b.Last.Tick.Sub(b.Older.Tick))
	}
	return base
}

// WriteState writes a snapshot. A delta opens with 1 if only the state has
// changed, 01 if nothing has, and 00 if the header has.
func WriteState(w *wire.Writer, s *sim.Snapshot, base Baselines, form wire.Audience) {
	switch {
	case base.Last == nil:
		writeHeader(w, s, &sim.Header{}, form)
	case s.Header != base.Last.Header:
		w.Bool(false)
		w.Bool(false)
		writeHeader(w, s, &base.Last.Header, form)
	case s.State.Equal(base.Last.State, form):
		w.Bool(false)
		w.Bool(true)
		return
	default:
		w.Bool(true)
	}
	s.State.Encode(w, base.values(s.Tick), form)
}

// ReadState fills in the header and state of s, whose Tick is set.
func ReadState(r *wire.Reader, s *sim.Snapshot, base Baselines, form wire.Audience) {
	if base.Last == nil {
		s.Header = readHeader(r, s.Tick, sim.Header{}, form)
		s.State.Decode(r, sim.Baseline{}, form)
		return
	}
	switch zeros(r, 2) {
	case 0:
		s.Header = base.Last.Header
	case 1:
		s.Header = base.Last.Header
		s.State.Set(base.Last.State)
		return
	default:
		s.Header = readHeader(r, s.Tick, base.Last.Header, form)
	}
	s.State.Decode(r, base.values(s.Tick), form)
}

func writeHeader(w *wire.Writer, s *sim.Snapshot, base *sim.Header, form wire.Audience) {
	if changed(w, s.Owner != base.Owner) {
		writeNumber(w, uint64(s.Owner))
	}
	if changed(w, s.Driver != s.Owner) {
		writeNumber(w, uint64(s.Driver))
	}
	if changed(w, s.Team != base.Team) {
		w.Uint(uint64(s.Team))
	}
	w.Uint(uint64(s.Policy))
	w.Uint(uint64(s.Teleports - base.Teleports))
	if changed(w, s.Mortal) {
		w.Int(int64(s.Expiry.Sub(s.Tick)))
	}
	if form != wire.Observers && changed(w, s.Rand != base.Rand) {
		writeRand(w, s.Rand, base.Rand)
	}
}

// drawBits codes the draws by which a generator has moved on. Zero means that it follows whole.
const drawBits = 5

func writeRand(w *wire.Writer, now, base dmath.Rand) {
	for draws := uint64(1); draws < 1<<drawBits; draws++ {
		if base.Uint32(); base == now {
			w.Bits(draws, drawBits)
			return
		}
	}
	w.Bits(0, drawBits)
	for _, word := range now {
		w.Bits(uint64(word), 32)
	}
}

// readRand changes a generator, which is that of the baseline.
func readRand(r *wire.Reader, generator *dmath.Rand) {
	draws := r.Bits(drawBits)
	for range draws {
		generator.Uint32()
	}
	for i := 0; draws == 0 && i < len(generator); i++ {
		generator[i] = uint32(r.Bits(32))
	}
}

func changed(w *wire.Writer, b bool) bool {
	w.Bool(b)
	return b
}

func readHeader(r *wire.Reader, now sim.Tick, h sim.Header, form wire.Audience) sim.Header {
	if r.Bool() {
		h.Owner = sim.PlayerID(readNumber(r))
	}
	if h.Driver = h.Owner; r.Bool() {
		h.Driver = sim.PlayerID(readNumber(r))
	}
	if r.Bool() {
		h.Team = sim.Team(ReadUpTo(r, math.MaxUint8))
	}
	h.Policy = sim.Policy(ReadUpTo(r, int(sim.Interpolated)))
	h.Teleports += uint8(r.Uint())
	if h.Mortal, h.Expiry = r.Bool(), 0; h.Mortal {
		h.Expiry = now.Add(sim.Ticks(r.Int()))
	}
	if form != wire.Observers && r.Bool() {
		readRand(r, &h.Rand)
	}
	return h
}

// MaxForwarded is the most inputs that one entry forwards, and so the longest
// gap that a client catches up over.
const MaxForwarded = 16

// Trailer follows a state in the owner's form.
type Trailer struct {
	// Checksum covers the whole state. It comes about once a second.
	HasChecksum bool
	Checksum    uint32
	// Summary is absent unless the client has asked for it.
	Summary Summary
	// Inputs counts the inputs that follow: those of the ticks up to this one,
	// oldest first, each coded against the one before. Only forwarded kinds have it.
	Inputs int
	// Rests says that the state holds on the tick of every exhaustive frame that leaves the
	// entity out. Only kinds that [sim.Kind.Rests] have it.
	Rests bool
}

func (t *Trailer) Write(w *wire.Writer, k *sim.Kind) {
	if changed(w, t.HasChecksum) {
		w.Bits(uint64(t.Checksum), 32)
	}
	t.Summary.Write(w)
	if k.Forward && !k.Input.Empty {
		w.Uint(uint64(t.Inputs))
	}
	if k.Rests() {
		w.Bool(t.Rests)
	}
}

func (t *Trailer) Read(r *wire.Reader, k *sim.Kind) {
	if *t = (Trailer{HasChecksum: r.Bool()}); t.HasChecksum {
		t.Checksum = uint32(r.Bits(32))
	}
	t.Summary.Read(r)
	if k.Forward && !k.Input.Empty {
		t.Inputs = ReadUpTo(r, MaxForwarded)
	}
	t.Rests = k.Rests() && r.Bool()
}

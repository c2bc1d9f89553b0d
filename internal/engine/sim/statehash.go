package sim

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/internal/format/version1"
	"github.com/foretick/foretick/wire"
)

// Hasher computes the state hash of a server's ticks. Recordings hold it and users
// pin it in tests, so it never changes: it is made of the bits of package version1,
// and not of the wire's. A field tagged added counts only while it is not zero.
//
// The zero Hasher is ready to use, for one world.
type Hasher struct {
	// Recorded, if set, returns the state of a kind as a recording has it, or nil.
	// Fields that the kind has gained since are left out of the hash.
	Recorded func(*Kind) *wire.Schema

	kinds []kindHasher
	// shelved is the sum of the hashes of the shelved entities.
	shelved        uint64
	numbers, spare []float64
	bits           wire.Writer
}

type kindHasher struct {
	// recorded turns a state into the shape that is hashed, and original drops the
	// fields of that shape that are tagged added.
	recorded, original *flat.Converter
	shape              *flat.Shape
	coder              *version1.Coder
}

// Fold folds the tick that the server has just saved into the hash of those before.
func (h *Hasher) Fold(before uint64, w *World) uint64 {
	if h.kinds == nil {
		h.start(w)
	}
	// Sleepers are summed in no order, so that the shelved ones need not be looked at.
	sum, asleep := mix(before+1), h.shelved
	for _, e := range w.active {
		if !e.Alive {
			continue
		}
		if s := e.Simulated.At(w.tick); s.Asleep {
			asleep += h.sleeper(e, s)
		} else {
			sum = mix(mix(sum+uint64(e.ID)) + h.sum(&h.kinds[e.Kind.Index], s))
		}
	}
	return sum + asleep
}

func (h *Hasher) start(w *World) {
	for _, k := range w.Game().Kinds {
		h.kinds = append(h.kinds, h.prepare(k))
	}
	count := func(e *Entity, shelved bool) {
		if sum := h.sleeper(e, e.Simulated.Newest()); shelved {
			h.shelved += sum
		} else {
			h.shelved -= sum
		}
	}
	for _, e := range w.order {
		if e.shelved {
			count(e, true)
		}
	}
	w.WatchShelf(count)
}

func (h *Hasher) sleeper(e *Entity, s *Snapshot) uint64 {
	sum := mix(mix(uint64(e.ID)) + h.sum(&h.kinds[e.Kind.Index], s))
	if s.Timed {
		sum = mix(sum + uint64(s.Alarm))
	}
	return sum
}

func (h *Hasher) prepare(k *Kind) kindHasher {
	schema := k.State.Schema
	if h.Recorded != nil {
		schema = cmp.Or(h.Recorded(k), schema)
	}
	shape := flat.ShapeOf(flat.Borrow(schema, k.State.Schema))
	original := flat.ShapeOf(flat.Prune(shape.Schema, func(_ string, f *wire.Schema) bool { return f.Option("added") == "" }))
	return kindHasher{
		recorded: flat.NewConverter(flat.ShapeOf(k.State.Schema), shape), original: flat.NewConverter(shape, original),
		shape: shape, coder: version1.New(original),
	}
}

func (h *Hasher) sum(k *kindHasher, s *Snapshot) (added uint64) {
	h.numbers = s.State.Flatten(h.numbers[:0])
	h.convert(k.recorded)
	if !k.original.Same() {
		added = sumAdded(k.shape, h.numbers, 0, false)
		h.convert(k.original)
	}
	h.bits.Reset()
	writeHashed(&h.bits, &s.Header)
	k.coder.Write(&h.bits, h.numbers)
	return hashBytes(h.bits.Bytes()) + added
}

func (h *Hasher) convert(c *flat.Converter) {
	if !c.Same() {
		h.numbers, h.spare = c.Append(h.spare[:0], h.numbers), h.numbers
	}
}

// writeHashed writes the part of a header that the state hash covers.
func writeHashed(w *wire.Writer, h *Header) {
	w.Bits(uint64(h.Owner)<<32|uint64(h.Driver), 64)
	w.Bits(uint64(h.Policy)<<8|uint64(h.Teleports), 16)
	for _, word := range h.Rand {
		w.Bits(uint64(word), 32)
	}
	if h.Team != 0 {
		w.Bits(uint64(h.Team), 8)
	}
}

// sumAdded hashes the numbers of added fields that are not zero, each with a hash of
// its path, so that a further field at zero changes nothing.
func sumAdded(s *flat.Shape, value []float64, path uint64, added bool) (sum uint64) {
	added = added || s.Added
	if !added && !s.HoldsAdded || flat.Equal(value, s.Zero) {
		return 0
	}
	path = mix(path + hashBytes(s.Name))
	if !s.Compound() {
		for _, x := range value {
			path = mix(path + math.Float64bits(x))
		}
		return path
	}
	count, rest := s.Open(value)
	if added && s.Kind == wire.KindList {
		sum = mix(path - uint64(count))
	}
	for i := range count {
		var part []float64
		part, rest = s.Part(i).Cut(rest)
		if s.Kind == wire.KindStruct {
			sum += sumAdded(s.Part(i), part, path, added)
		} else {
			sum += sumAdded(s.Part(i), part, path+uint64(i), added)
		}
	}
	return sum
}

// LifetimeHash covers what the state hash leaves out of the tick that the server has
// just saved: when each entity was made, and whether and when it expires.
func (w *World) LifetimeHash() uint32 {
	sum, asleep := uint64(0), w.shelf.lifetimes
	for _, e := range w.active {
		if !e.Alive {
			continue
		}
		if s := e.Simulated.At(w.tick); s.Asleep {
			asleep += mix(lifetimeOf(e, s, 0))
		} else {
			sum = lifetimeOf(e, s, sum)
		}
	}
	return uint32(mix(sum + asleep))
}

// lifetimeOf folds an entity's birth and expiry into a sum.
func lifetimeOf(e *Entity, s *Snapshot, sum uint64) uint64 {
	sum = mix(mix(sum+uint64(e.ID)) + uint64(e.Born)<<32 + uint64(s.Expiry))
	if s.Mortal {
		sum++
	}
	return sum
}

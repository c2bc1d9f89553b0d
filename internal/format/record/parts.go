package record

import (
	"errors"
	"math"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

var errRange = errors.New("a number is out of range")

// readIndex reads a place in a list of some length.
func readIndex(r *wire.Reader, length int) int {
	v := r.Uint()
	if v >= uint64(length) {
		r.Fail(errRange)
		return 0
	}
	return int(v)
}

// Identity is what a snapshot leaves out about an entity.
type Identity struct {
	ID    sim.EntityID
	Kind  *sim.Kind
	Born  sim.Tick
	Sight sim.Sight
}

// IdentityOf describes an entity.
func IdentityOf(e *sim.Entity) Identity { return Identity{e.ID, e.Kind, e.Born, e.Sight} }

func (i *Identity) write(w *wire.Writer) {
	w.Uint(uint64(i.ID))
	w.Uint(uint64(i.Kind.Index))
	w.Bits(uint64(i.Born), 32)
	w.Bits(uint64(i.Sight.View), 16)
	w.Bits(uint64(i.Sight.Predicted), 16)
}

func (i *Identity) read(r *wire.Reader, game *sim.Definition) {
	*i = Identity{
		ID: sim.EntityID(r.Uint()), Kind: game.Kinds[readIndex(r, len(game.Kinds))], Born: sim.Tick(r.Bits(32)),
		Sight: sim.Sight{View: sim.Offset(r.Bits(16)), Predicted: sim.Offset(r.Bits(16))},
	}
	if i.ID == 0 || i.ID >= 1<<sim.IDBits {
		r.Fail(errRange)
	}
}

func writeHeader(w *wire.Writer, h, base *sim.Header) {
	if w.Bool(*h != *base); *h == *base {
		return
	}
	w.Uint(uint64(h.Owner))
	w.Uint(uint64(h.Driver))
	w.Uint(uint64(h.Policy))
	w.Uint(uint64(h.Teleports))
	w.Bool(h.Mortal)
	w.Uint(uint64(h.Expiry))
	for _, word := range h.Rand {
		w.Bits(uint64(word), 32)
	}
}

func readHeader(r *wire.Reader, base sim.Header) sim.Header {
	if !r.Bool() {
		return base
	}
	h := sim.Header{
		Owner: sim.PlayerID(r.Uint()), Driver: sim.PlayerID(r.Uint()), Policy: sim.Policy(readIndex(r, int(sim.Interpolated)+1)),
		Teleports: uint8(r.Uint()), Mortal: r.Bool(), Expiry: sim.Tick(r.Uint()),
	}
	for i := range h.Rand {
		h.Rand[i] = uint32(r.Bits(32))
	}
	return h
}

func writePlayer(w *wire.Writer, p sim.Player) {
	w.Uint(uint64(p.ID))
	w.Text(p.Name)
	w.Text(p.Account)
}

func readPlayer(r *wire.Reader) sim.Player {
	return sim.Player{ID: sim.PlayerID(r.Uint()), Name: r.Text(anyLength), Account: r.Text(anyLength)}
}

// writeNumbers keeps every bit. Most of a flattened state is small whole numbers.
func writeNumbers(w *wire.Writer, numbers []float64) {
	w.Uint(uint64(len(numbers)))
	for _, x := range numbers {
		whole := !math.Signbit(x) && x < 1<<16 && x == math.Floor(x)
		if w.Bool(whole); whole {
			w.Uint(uint64(x))
		} else {
			w.Bits(math.Float64bits(x), 64)
		}
	}
}

func readNumbers(r *wire.Reader) []float64 {
	numbers := make([]float64, r.Count(anyLength))
	for i := range numbers {
		if r.Bool() {
			numbers[i] = float64(r.Uint())
		} else {
			numbers[i] = math.Float64frombits(r.Bits(64))
		}
	}
	return numbers
}

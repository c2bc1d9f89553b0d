package protocol_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// writeEntries writes random runs, and returns the entries that they stand for.
func writeEntries(tb testing.TB, w *wire.Writer, seed uint64) (all []protocol.Entry) {
	random := rand.New(rand.NewPCG(seed, 0))
	// upTo is mostly tiny, and now and then as large as it may be.
	upTo := func(most int) int { return []int{0, 0, 0, 1, 2, random.IntN(most + 1), most}[random.IntN(7)] }
	var entries protocol.Entries
	for slot := upTo(99); slot < protocol.MaxSlots; slot += upTo(5000) {
		entry, length := protocol.Entry{Op: min(protocol.Op(1+random.IntN(9)), protocol.OpDelta), Slot: slot}, 1
		if entry.Op == protocol.OpDelta {
			entry.Basis = protocol.Basis{Age: uint16(1 + upTo(protocol.MaxBasisAge-1)), Span: protocol.UsualSpan}
			if random.IntN(5) == 0 {
				entry.Basis.Span, entry.Basis.Trail, entry.Basis.Far = uint16(upTo(protocol.MaxBasisAge)), uint8(upTo(255)), upTo(1) == 0
			}
			length = min(1+upTo(300), protocol.MaxSlots-slot)
		}
		if (entry.Op == protocol.OpDelta || entry.Op == protocol.OpWhole) && random.IntN(4) == 0 {
			entry.Rested = sim.Ticks(upTo(1 << 30))
		}
		before := w.Len()
		if entries.WriteRun(w, entry, length); w.Len()-before > protocol.MaxEntryBits {
			tb.Errorf("the head of %+v takes %d bits", entry, w.Len()-before)
		}
		for range length {
			all = append(all, entry)
			slot, entry.Slot, entry.Rested = slot+1, slot+1, 0
		}
	}
	entries.Write(w, protocol.Entry{})
	return all
}

func readEntries(data []byte) (all []protocol.Entry, err error) {
	var r wire.Reader
	var entries protocol.Entries
	r.Reset(data)
	for entry := entries.Read(&r); entry.Op != protocol.OpEnd; entry = entries.Read(&r) {
		all = append(all, entry)
	}
	return all, r.Err()
}

func TestEntriesRoundTrip(t *testing.T) {
	for seed := range uint64(300) {
		var w wire.Writer
		want := writeEntries(t, &w, seed)
		if got, err := readEntries(w.Bytes()); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: read %d entries of %d: %v", seed, len(got), len(want), err)
		}
	}
}

func FuzzEntries(f *testing.F) {
	for seed := range uint64(4) {
		var w wire.Writer
		writeEntries(f, &w, seed)
		f.Add(w.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		all, _ := readEntries(data)
		next := 0
		for _, entry := range all {
			if entry.Slot < next || entry.Slot >= protocol.MaxSlots || entry.Op == protocol.OpDelta && entry.Basis.Age == 0 {
				t.Fatalf("%+v follows slot %d", entry, next-1)
			}
			next = entry.Slot + 1
		}
	})
}

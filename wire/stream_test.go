package wire_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"testing"

	"github.com/foretick/foretick/wire"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// item is something written, with the way to check it when reading.
type item struct {
	write func(*wire.Writer)
	read  func(*wire.Reader) bool
}

func drawItem(t *rapid.T) item {
	u, n := rapid.Uint64().Draw(t, "value"), rapid.IntRange(0, 64).Draw(t, "width")
	b := bytes.Repeat([]byte{byte(u), byte(u >> 8), 1}, n/8)
	items := []item{
		{func(w *wire.Writer) { w.Bits(^u, n) }, func(r *wire.Reader) bool { return r.Bits(n) == ^u&(1<<n-1) }},
		{func(w *wire.Writer) { w.Bool(n > 9) }, func(r *wire.Reader) bool { return r.Bool() == (n > 9) }},
		{func(w *wire.Writer) { w.Uint(u) }, func(r *wire.Reader) bool { return r.Uint() == u }},
		{func(w *wire.Writer) { w.Uint(^u >> n) }, func(r *wire.Reader) bool { return r.Uint() == ^u>>n }},
		{func(w *wire.Writer) { w.Int(int64(u)) }, func(r *wire.Reader) bool { return r.Int() == int64(u) }},
		{func(w *wire.Writer) { w.Blob(b) }, func(r *wire.Reader) bool { return bytes.Equal(r.Blob(len(b)), b) }},
		{func(w *wire.Writer) { w.Text(string(b)) }, func(r *wire.Reader) bool { return r.Text(len(b)) == string(b) }},
	}
	return items[rapid.IntRange(0, len(items)-1).Draw(t, "kind")]
}

func TestStreamRoundTrip(t *testing.T) {
	var w, other wire.Writer
	rapid.Check(t, func(t *rapid.T) {
		w.Reset()
		items := rapid.SliceOfN(rapid.Custom(drawItem), 10, 40).Draw(t, "items")
		for _, it := range items {
			switch rapid.IntRange(0, 3).Draw(t, "way") {
			case 0:
				other.Reset()
				it.write(&other)
				w.Append(&other)
				continue
			case 1:
				length := w.Len()
				drawItem(t).write(&w)
				w.Truncate(length)
			case 2:
				w.Bytes()
			}
			it.write(&w)
		}
		var r wire.Reader
		r.Reset(w.Bytes())
		for i, it := range items {
			if !it.read(&r) || r.Err() != nil {
				t.Fatalf("item %d differs: %v", i, r.Err())
			}
		}
		if padding := r.Remaining(); padding != -w.Len()&7 || r.Bits(padding) != 0 {
			t.Fatalf("%d bits are left after %d", padding, w.Len())
		}
	})
}

func TestUintSizes(t *testing.T) {
	for v, bits := range map[uint64]int{0: 1, 1: 3, 2: 3, 3: 5, 1 << 32: 65, math.MaxUint64 - 1: 127, math.MaxUint64: 64} {
		var w wire.Writer
		var r wire.Reader
		w.Uint(v)
		r.Reset(w.Bytes())
		if got := r.Uint(); w.Len() != bits || got != v {
			t.Errorf("%d took %d bits, want %d, and came back as %d", v, w.Len(), bits, got)
		}
	}
}

func TestReaderFailures(t *testing.T) {
	var w wire.Writer
	w.Uint(20)
	w.Bits(math.MaxUint64, 7)
	for name, c := range map[string]struct {
		read  func(*wire.Reader)
		short bool
	}{
		"bits":             {func(r *wire.Reader) { r.Bits(17) }, true},
		"skip":             {func(r *wire.Reader) { r.Skip(17) }, true},
		"negative skip":    {func(r *wire.Reader) { r.Skip(-1) }, true},
		"count over bits":  {func(r *wire.Reader) { r.Count(100) }, true},
		"count over limit": {func(r *wire.Reader) { r.Count(19) }, false},
		"blob":             {func(r *wire.Reader) { r.Blob(100) }, true},
	} {
		var r wire.Reader
		r.Reset(w.Bytes())
		c.read(&r)
		first := r.Err()
		r.Fail(io.ErrClosedPipe)
		if first == nil || errors.Is(first, io.ErrUnexpectedEOF) != c.short || !errors.Is(r.Err(), first) {
			t.Errorf("%s: failed with %v, then %v", name, first, r.Err())
		}
		if r.Bits(8) != 0 || r.Uint() != 0 || r.Text(9) != "" || r.Remaining() != 0 {
			t.Errorf("%s: reads after a failure are not zero", name)
		}
	}
}

func TestTallyFollowsTruncateAndAppend(t *testing.T) {
	var w, part wire.Writer
	w.StartMeter()
	part.StartMeter()
	part.Bool(true)
	part.Enter("X")
	part.Bits(0, 5)
	part.Leave()

	w.Bits(0, 3)
	w.Enter("dropped")
	w.Bits(0, 64)
	w.Leave()
	w.Truncate(3)
	w.Enter("Body")
	w.Append(&part)
	w.Append(&part)
	w.Leave()
	w.Bool(true)

	totals := map[string]int{}
	w.Tally(totals)
	if d := cmp.Diff(map[string]int{"": 4, "Body": 2, "Body.X": 10}, totals); d != "" {
		t.Error(d)
	}
}

// FuzzReader checks that whatever a Reader accepts is written back as the same bits.
func FuzzReader(f *testing.F) {
	f.Add([]byte("\x00\x01\x02\xfe\x03"), []byte("\x05\x00\x00\x00\x00\x81 some more bytes to read"))
	f.Fuzz(func(t *testing.T, script, data []byte) {
		var r, again wire.Reader
		var w wire.Writer
		r.Reset(data)
		for _, op := range script {
			switch n := int(op/4) + 1; op % 4 {
			case 0:
				w.Bits(r.Bits(n), n)
			case 1:
				w.Int(r.Int())
			case 2:
				w.Uint(uint64(r.Count(n)))
			case 3:
				w.Blob(r.Blob(n))
			}
		}
		if r.Err() != nil {
			return
		}
		r.Reset(data)
		again.Reset(w.Bytes())
		for i := range w.Len() {
			if r.Bool() != again.Bool() || r.Err() != nil {
				t.Fatalf("bit %d differs", i)
			}
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	var w, part wire.Writer
	part.Bits(0x5555, 15)
	b.ReportAllocs()
	for b.Loop() {
		if w.Append(&part); w.Len() > 9000 {
			w.Reset()
		}
	}
}

package shrink

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func memoryOf(segments []segment, size int) []byte {
	memory := make([]byte, size)
	for _, s := range segments {
		copy(memory[s.address:], s.data)
	}
	return memory
}

func TestJoiningWritesTheBinaryFormat(t *testing.T) {
	joined, err := readMemory([]byte("\x02" + "\x00\x41\xc3\x00\x0b\x01b" + "\x00\x41\xc0\x00\x0b\x01a"))
	if got, want := writeSegments(joined), "\x01"+"\x00\x41\xc0\x00\x0b\x04a\x00\x00b"; err != nil || string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestJoiningKeepsTheMemory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var segments []segment
		end, runs := 0, 0
		for i, gap := range rapid.SliceOf(rapid.IntRange(0, 2*maxGap)).Draw(t, "gaps") {
			data := rapid.SliceOfN(rapid.Byte(), 1, 20).Draw(t, "data")
			segments = append(segments, segment{end + gap, data})
			end += gap + len(data)
			if i == 0 || gap > maxGap {
				runs++
			}
		}
		joined, err := readMemory(writeSegments(rapid.Permutation(segments).Draw(t, "order")))
		if err != nil {
			t.Fatal(err)
		}
		if len(joined) != runs || !bytes.Equal(memoryOf(joined, end), memoryOf(segments, end)) {
			t.Errorf("got %d segments, want %d with the same memory", len(joined), runs)
		}
	})
}

func TestSignedNumbersComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, -65, -64, 63, 64, math.MaxInt64})).Draw(t, "n")
		r := reader{rest: appendSigned(nil, n)}
		if got := r.signed(); got != n || r.end() != nil {
			t.Errorf("%d came back as %d (%v)", n, got, r.err)
		}
	})
}

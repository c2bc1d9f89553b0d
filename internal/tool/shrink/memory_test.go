package shrink

import (
	"bytes"
	"errors"
	"slices"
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

// sample returns a module with some code, some data and a custom section.
func sample(segments ...segment) []byte {
	return append(appendSized([]byte(header+"\x0a\x04code\x0b"), writeSegments(segments)), "\x00\x04name"...)
}

func TestOnlyTheDataChanges(t *testing.T) {
	got, err := Module(sample(segment{8, []byte("a")}, segment{11, []byte("b")}))
	if want := sample(segment{8, []byte("a\x00\x00b")}); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestOtherLayoutsAreRefused(t *testing.T) {
	whole := sample(segment{8, []byte("data")})
	for name, module := range map[string][]byte{
		"no header":         []byte("text"),
		"cut short":         whole[:len(whole)-1],
		"a data count":      slices.Concat(whole, []byte{dataCountSection, 1, 1}),
		"an overlap":        sample(segment{8, []byte("data")}, segment{11, []byte("more")}),
		"a passive segment": []byte(header + "\x0b\x04\x01\x01\x01a"),
	} {
		if _, err := Module(module); !errors.Is(err, ErrLayout) {
			t.Errorf("%s: got %v, want %v", name, err, ErrLayout)
		}
	}
}

func FuzzModule(f *testing.F) {
	f.Add(sample(segment{8, []byte("a")}, segment{11, []byte("b")}))
	f.Fuzz(func(t *testing.T, module []byte) {
		joined, err := Module(module)
		if err != nil {
			return
		}
		if again, err := Module(joined); err != nil || !bytes.Equal(again, joined) {
			t.Errorf("%q became %q (%v) when it was joined again", joined, again, err)
		}
	})
}

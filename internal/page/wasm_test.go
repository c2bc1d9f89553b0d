package page

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// otherSection stands for the sections that must be left as they are.
const otherSection = "\x0a\x04code"

func moduleWith(segments ...segment) []byte {
	return appendSized(append([]byte(wasmHeader+otherSection), dataSection), writeSegments(segments))
}

func memoryOf(segments []segment, size int) []byte {
	memory := make([]byte, size)
	for _, s := range segments {
		copy(memory[s.address:], s.data)
	}
	return memory
}

func TestJoiningWritesTheBinaryFormat(t *testing.T) {
	const start = wasmHeader + otherSection
	got, err := joinData([]byte(start + "\x0b\x0f\x02" + "\x00\x41\xc3\x00\x0b\x01b" + "\x00\x41\xc0\x00\x0b\x01a"))
	check(t, err)
	if want := start + "\x0b\x0b\x01" + "\x00\x41\xc0\x00\x0b\x04a\x00\x00b"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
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
		module, err := joinData(moduleWith(rapid.Permutation(segments).Draw(t, "order")...))
		r := wasmReader{rest: module}
		r.expect(wasmHeader + otherSection + "\x0b")
		joined, readErr := readSegments(r.sized())
		if err := errors.Join(err, r.err, readErr); err != nil {
			t.Fatal(err)
		}
		if len(joined) != runs || !bytes.Equal(memoryOf(joined, end), memoryOf(segments, end)) {
			t.Errorf("got %d segments, want %d with the same memory", len(joined), runs)
		}
	})
}

func TestJoiningRefusesOtherLayouts(t *testing.T) {
	whole := moduleWith(segment{8, []byte("data")})
	for name, module := range map[string][]byte{
		"no header":         []byte("text"),
		"cut short":         whole[:len(whole)-1],
		"overlap":           moduleWith(segment{8, []byte("data")}, segment{11, []byte("more")}),
		"a passive segment": []byte(wasmHeader + "\x0b\x04\x01\x01\x01a"),
		"a data count":      slices.Concat(whole, []byte{dataCountSection, 1, 1}),
	} {
		if _, err := joinData(module); !errors.Is(err, errWasm) {
			t.Errorf("%s: got %v, want %v", name, err, errWasm)
		}
	}
}

func FuzzJoinData(f *testing.F) {
	f.Add(moduleWith(segment{64, []byte("a")}, segment{80, []byte("b")}, segment{1 << 20, []byte("c")}))
	f.Fuzz(func(t *testing.T, module []byte) {
		once, err := joinData(module)
		if err != nil {
			return
		}
		if twice, err := joinData(once); err != nil || !bytes.Equal(twice, once) {
			t.Errorf("joining again changed %q to %q (%v)", once, twice, err)
		}
	})
}

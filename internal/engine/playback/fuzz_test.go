package playback_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/server"
)

// chunk is one of a file's, with its compression and its own checksum taken off so that
// a fuzzer can get behind them.
type chunk struct {
	kind       byte
	head, body []byte
	compressed bool
}

func split(t testing.TB, file []byte) (start []byte, chunks []chunk) {
	start, file = file[:21], file[21:]
	for len(file) > 0 {
		length, width := binary.Uvarint(file[1:])
		c := chunk{kind: file[0], body: file[1+width:][:length]}
		file = file[1+width+int(length)+crc32.Size:]
		if c.compressed = start[19] > 1 && strings.ContainsRune("HKS", rune(c.kind)); c.compressed {
			if _, width := binary.Uvarint(c.body); c.kind != 'H' {
				c.head, c.body = c.body[:width], c.body[width:]
			}
			var err error
			c.body, err = zstd.DecodeTo(nil, c.body)
			must(t, err)
			if c.kind == 'H' {
				c.body = c.body[:len(c.body)-crc32.Size]
			}
		}
		chunks = append(chunks, c)
	}
	return start, chunks
}

func sealed(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(data), crc32.ChecksumIEEE(data))
}

func (c chunk) bytes() []byte {
	if c.compressed && c.kind == 'H' {
		c.body = sealed(c.body)
	}
	if c.compressed {
		c.body = zstd.EncodeTo(slices.Clip(c.head), c.body)
	}
	return sealed(append(binary.AppendUvarint([]byte{c.kind}, uint64(len(c.body))), c.body...))
}

// FuzzPlayback puts any bytes in the place of one chunk of a sample, or of all of it.
func FuzzPlayback(f *testing.F) {
	var starts [3][]byte
	var chunks [3][]chunk
	for version, file := range [][]byte{version1, version2, sleepers} {
		starts[version], chunks[version] = split(f, file)
		for place, c := range chunks[version] {
			if place < 8 || c.kind != 'T' {
				f.Add(uint8(version), uint16(place), c.body)
			}
		}
		f.Add(uint8(version), uint16(1000), file[:2000])
	}
	games := []*foretick.Game{newGame(), rewritten()}
	f.Fuzz(func(t *testing.T, version uint8, place uint16, data []byte) {
		file, all := data, chunks[version%3]
		if int(place) < len(all) {
			file = bytes.Clone(starts[version%3])
			for i, c := range all[:min(int(place)+3, len(all))] {
				if i == int(place) {
					c.body = data
				}
				file = append(file, c.bytes()...)
			}
		}
		for _, game := range games {
			p, err := server.NewPlayback(game, bytes.NewReader(file), server.Config{})
			if err != nil {
				continue
			}
			check := func(err error) {
				if fault, ok := errors.AsType[*foretick.Fault](err); ok && strings.Contains(err.Error(), "runtime error") {
					t.Fatal(err, fault.Stack)
				}
			}
			p.Diverged = func(d *server.Divergence) { check(d) }
			check(p.Seek(p.Last()))
			_, err = p.Entities()
			check(err)
		}
	})
}

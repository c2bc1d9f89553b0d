package recording

import (
	"encoding/binary"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

// A keyframe is due after keyframeEvery, or sooner in a large world: once the states
// since the last have keyframeBytes, or there are keyframeRows of them. That bounds both
// how much a seek has to play, and how much one tick has to compress. A keyframe repeats
// every sleeper, so it comes later for each keyframeRows of them, and no sooner until there are
// sleeperRows states for each.
const (
	keyframeEvery = 10 * time.Second
	keyframeBytes = 1 << 20
	keyframeRows  = 15_000
	sleeperRows   = 4
)

// Writer writes a recording. What it is given goes out with the next [Writer.Flush].
type Writer struct {
	out      io.Writer
	settings Settings
	coders   *coders
	zstd     *zstd.Encoder
	ticks    *tickCoder
	outcomes *outcomeCoder

	// columns holds the outcomes since the last keyframe, and held and rows count their
	// ticks and their entities that were awake.
	columns    columnSink
	held, rows int
	bits       bitSink
	chunks     []byte
}

// NewWriter writes the start of a recording.
func NewWriter(out io.Writer, h *Header) (*Writer, error) {
	z, err := newEncoder()
	if err != nil {
		return nil, err
	}
	c := newCoders(h)
	w := &Writer{
		out: out, settings: h.Settings, coders: c, ticks: newTickCoder(c), outcomes: newOutcomeCoder(c),
		zstd: z, columns: make(columnSink, c.columns),
	}
	w.chunks = appendChunk(binary.LittleEndian.AppendUint16([]byte(signature), Version), headerChunk, z.EncodeAll(h.encode(), nil))
	return w, w.Flush()
}

// Tick adds a tick with its outcome. One that faulted has none, and must be the last.
func (w *Writer) Tick(t *Tick, o *Outcome) {
	w.bits.Reset()
	w.ticks.write(&w.bits, t)
	w.chunks = appendChunk(w.chunks, tickChunk, w.bits.Bytes())
	if !t.Faulted {
		w.outcomes.write(w.columns, o)
		w.held, w.rows = w.held+1, w.rows+len(w.outcomes.rows)
	}
}

// KeyframeDue reports whether the last tick is to be followed by a keyframe. A keyframe
// takes its past from the outcomes before it, so there must be enough of those.
func (w *Writer) KeyframeDue() bool {
	sleepers := len(w.outcomes.parked)
	large := (w.rows >= keyframeRows || w.columns.size() >= keyframeBytes) && w.rows >= sleeperRows*sleepers
	late := w.held >= int(w.settings.Rate.Ticks(keyframeEvery))*(1+sleepers/keyframeRows)
	return w.held >= w.settings.pastTicks() && (late || large)
}

// WholeDue reports whether the next outcome must list every entity.
func (w *Writer) WholeDue() bool { return w.held == 0 }

// pastTicks is how many ticks of states a playback needs in order to rewind shots.
func (s *Settings) pastTicks() int { return int(s.Rate.Past(s.Rate.Ticks(s.History))) }

// Keyframe adds the keyframe of the last tick.
func (w *Writer) Keyframe(k *Keyframe) {
	w.coders.writeKeyframe(w.columns, k)
	w.addOutcomes(keyframeChunk)
	w.ticks = newTickCoder(w.coders)
}

func (w *Writer) addOutcomes(t chunkType) {
	w.chunks = appendChunk(w.chunks, t, w.columns.drain(binary.AppendUvarint(nil, uint64(w.held)), w.zstd))
	w.held, w.rows = 0, 0
	w.outcomes.reset()
}

// End adds the outcomes that were held back, and the end mark.
func (w *Writer) End() {
	if w.held > 0 {
		w.addOutcomes(statesChunk)
	}
	w.chunks = appendChunk(w.chunks, endChunk, nil)
}

// Flush writes what has been added, in one call.
func (w *Writer) Flush() error {
	_, err := w.out.Write(w.chunks)
	w.chunks = w.chunks[:0]
	return err
}

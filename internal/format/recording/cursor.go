package recording

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
)

// outcomeCursor walks through the outcomes in one chunk.
type outcomeCursor struct {
	chunks *chunks
	zstd   *zstd.Decoder
	coder  *outcomeCoder
	// columns is what is left of the chunk at offset, after the outcome of tick.
	columns *columnSource
	offset  int64
	tick    int
	outcome Outcome
}

// open starts on a chunk, and returns how many outcomes it has.
func (c *outcomeCursor) open(payload []byte) (count int, err error) {
	held, width := binary.Uvarint(payload)
	c.offset = 0
	c.coder.reset()
	c.columns, err = openColumns(payload[max(width, 0):], c.coder.columns, c.zstd)
	return int(held), err
}

// at returns the outcome of a tick that is among those after a mark.
func (c *outcomeCursor) at(mark Mark, tick int) (*Outcome, error) {
	if c.offset != mark.states || c.tick > tick {
		c.chunks.moveTo(mark.states)
		_, payload, err := c.chunks.next()
		if err == nil {
			_, err = c.open(payload)
		}
		if err != nil {
			return nil, err
		}
		c.offset, c.tick = mark.states, mark.Ticks
	}
	for ; c.tick < tick; c.tick++ {
		c.coder.read(c.columns, &c.outcome)
	}
	c.coder.list(&c.outcome)
	return &c.outcome, c.columns.Err()
}

// keyframe reads through a chunk to its keyframe, and keeps the last ticks on the way.
func (c *outcomeCursor) keyframe(payload []byte, pastTicks int) (*Keyframe, error) {
	count, err := c.open(payload)
	if err != nil {
		return nil, err
	}
	pasts := map[sim.EntityID][]Entity{}
	var ended []Ended
	for left := count; left > 0; left-- {
		c.coder.read(c.columns, &c.outcome)
		if left > pastTicks {
			continue
		}
		c.coder.list(&c.outcome)
		living := make(map[sim.EntityID][]Entity, len(c.outcome.Entities))
		for _, e := range c.outcome.Entities {
			past := pasts[e.ID]
			if len(past) > 0 && past[0].Identity != e.Identity {
				past = nil
			}
			if n := len(past); n > 0 && e.Header.Asleep && flat.Equal(past[n-1].State, e.State) {
				e.State = past[n-1].State
			} else {
				e.State = slices.Clone(e.State)
			}
			living[e.ID] = append(past, e)
		}
		for _, id := range slices.Sorted(maps.Keys(pasts)) {
			if living[id] == nil {
				ended = append(ended, Ended{Age: left - 1, Past: pasts[id]})
			}
		}
		pasts = living
	}
	k := c.coder.readKeyframe(c.columns, pasts)
	k.Ended = ended
	return k, c.columns.Err()
}

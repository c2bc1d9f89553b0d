package recording

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
)

// writeKeyframe follows the outcome of the keyframe's tick, which has its states.
func (c *coders) writeKeyframe(to flat.Sink, k *Keyframe) {
	to.Bits(bytesColumn, k.Hash, 64)
	to.Uint(idColumn, uint64(k.LastID))
	to.Uint(countColumn, uint64(len(k.Roster)))
	for i := range k.Roster {
		c.member.write(to, &k.Roster[i], nil)
	}
	to.Uint(countColumn, uint64(len(k.Lives)))
	for i := range k.Lives {
		life := &k.Lives[i]
		to.Uint(idColumn, uint64(life.ID))
		c.sight.write(to, &life.Sight, nil)
		to.Uint(countColumn, uint64(len(life.Outside)))
		for _, saved := range life.Outside {
			writeBytes(to, saved)
		}
	}
	writeBytes(to, k.Outside)
}

func writeBytes(to flat.Sink, data []byte) {
	to.Uint(countColumn, uint64(len(data)))
	for _, b := range data {
		to.Bits(bytesColumn, uint64(b), 8)
	}
}

func readBytes(from flat.Source) (data []byte) {
	readEach(from, countColumn, func() { data = append(data, byte(from.Bits(bytesColumn, 8))) })
	return data
}

// readKeyframe is given the last ticks of each entity.
func (c *coders) readKeyframe(from flat.Source, pasts map[sim.EntityID][]Entity) *Keyframe {
	k := &Keyframe{Hash: from.Bits(bytesColumn, 64), LastID: sim.EntityID(from.Uint(idColumn))}
	readEach(from, countColumn, func() { k.Roster = append(k.Roster, c.member.read(from, nil)) })
	readEach(from, countColumn, func() {
		life := Life{Past: pasts[sim.EntityID(from.Uint(idColumn))], Sight: c.sight.read(from, nil)}
		readEach(from, countColumn, func() { life.Outside = append(life.Outside, readBytes(from)) })
		if len(life.Past) == 0 {
			from.Fail(errRange)
			return
		}
		life.Identity = life.Past[0].Identity
		k.Lives = append(k.Lives, life)
	})
	k.Outside = readBytes(from)
	return k
}

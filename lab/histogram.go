package lab

import (
	"maps"
	"math"
	"slices"
)

// histogram counts values that are not negative, each rounded up by under 1%. Its size
// does not grow with the length of a run. The zero value is empty.
type histogram struct {
	// counts is keyed by the upper half of a float32, whose order is that of the values.
	counts map[uint16]uint64
	total  uint64
}

func (h *histogram) add(value float64) {
	if h.counts == nil {
		h.counts = map[uint16]uint64{}
	}
	h.counts[uint16((math.Float32bits(float32(value))+math.MaxUint16)>>16)]++
	h.total++
}

// p99 returns the least value that 99% of them do not exceed, or zero if there are none.
func (h *histogram) p99() float64 {
	var seen uint64
	for _, key := range slices.Sorted(maps.Keys(h.counts)) {
		seen += h.counts[key]
		if 100*seen >= 99*h.total {
			return float64(math.Float32frombits(uint32(key) << 16))
		}
	}
	return 0
}

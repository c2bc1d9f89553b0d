package sim

import "github.com/foretick/foretick/wire"

// The constants of FNV-1a, for which hash/fnv would allocate.
const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
)

// Checksum hashes a snapshot in one form, using scratch to code it.
func Checksum(scratch *wire.Writer, s *Snapshot, form wire.Audience) uint64 {
	scratch.Reset()
	scratch.Bits(uint64(s.Owner)<<32|uint64(s.Driver), 64)
	scratch.Bits(uint64(s.Policy)<<8|uint64(s.Teleports), 16)
	for _, word := range s.Rand {
		scratch.Bits(uint64(word), 32)
	}
	s.State.Encode(scratch, Baseline{}, form)
	return hashBytes(scratch.Bytes())
}

func hashBytes(data []byte) uint64 {
	sum := uint64(fnvOffset)
	for _, b := range data {
		sum = (sum ^ uint64(b)) * fnvPrime
	}
	return sum
}

// Hash folds the tick that the server has just saved into the hash of those before.
func (w *World) Hash(before uint64, scratch *wire.Writer) uint64 {
	sum := mix(before + 1)
	for _, e := range w.order {
		if e.Alive {
			sum = mix(mix(sum+uint64(e.ID)) + Checksum(scratch, e.Simulated.At(w.tick), wire.Server))
		}
	}
	return sum
}

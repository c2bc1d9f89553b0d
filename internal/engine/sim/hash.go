package sim

import "github.com/foretick/foretick/wire"

// The constants of FNV-1a, for which hash/fnv would allocate.
const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
)

// Checksum hashes a snapshot in one form, using scratch to code it. It changes with
// the wire, so it is only for peers to compare. What is kept uses a [Hasher].
func Checksum(scratch *wire.Writer, s *Snapshot, form wire.Audience) uint64 {
	scratch.Reset()
	writeHashed(scratch, &s.Header)
	s.State.Encode(scratch, Baseline{}, form)
	return hashBytes(scratch.Bytes())
}

func hashBytes[T string | []byte](data T) uint64 {
	sum := uint64(fnvOffset)
	for i := range len(data) {
		sum = (sum ^ uint64(data[i])) * fnvPrime
	}
	return sum
}

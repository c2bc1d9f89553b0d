package foretick

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// UniqueID names a thing that outlives its world, such as an item. The zero value
// names none.
type UniqueID struct{ High, Low uint64 }

// String returns the id as 32 hexadecimal digits.
func (id UniqueID) String() string { return fmt.Sprintf("%016x%016x", id.High, id.Low) }

// UniqueID returns the id of the nth thing that an entity has made. It is the same
// whenever it is asked for, so it replays, and it differs from those of every world
// that has another seed. Only the server knows the seed, so a client gets zero.
func (w *World) UniqueID(maker EntityID, n uint32) UniqueID {
	if !w.IsServer() {
		return UniqueID{}
	}
	var source [20]byte
	binary.BigEndian.PutUint64(source[0:], w.engine().Setup().Seed)
	binary.BigEndian.PutUint64(source[8:], uint64(maker))
	binary.BigEndian.PutUint32(source[16:], n)
	sum := sha256.Sum256(source[:])
	return UniqueID{binary.BigEndian.Uint64(sum[0:]), binary.BigEndian.Uint64(sum[8:])}
}

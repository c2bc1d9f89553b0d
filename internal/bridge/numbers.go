package bridge

import (
	"unsafe"

	"github.com/foretick/foretick"
)

// numbers is a run of values in the layout of wire.Codec.Flatten.
type numbers []float64

func (n *numbers) add(values ...float64) { *n = append(*n, values...) }

func (n *numbers) flag(on bool) {
	if on {
		n.add(1)
	} else {
		n.add(0)
	}
}

func (n *numbers) text(s string) {
	n.add(float64(len(s)))
	for i := range len(s) {
		n.add(float64(s[i]))
	}
}

func (n *numbers) pose(p foretick.Pose) {
	n.add(p.Position.X, p.Position.Y, p.Position.Z, p.Rotation.X, p.Rotation.Y, p.Rotation.Z, p.Rotation.W)
}

// block leaves room for a length, which end fills in.
func (n *numbers) block() (start int) {
	n.add(0)
	return len(*n)
}

func (n *numbers) section(tag float64) (start int) {
	n.add(tag)
	return n.block()
}

func (n *numbers) end(start int) { (*n)[start-1] = float64(len(*n) - start) }

// Bytes returns the memory of some numbers, not a copy.
func Bytes(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}

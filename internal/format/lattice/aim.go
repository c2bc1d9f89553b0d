package lattice

import (
	"math"

	"github.com/foretick/foretick/wire"
)

// Point is a value of up to four components, each a whole number of steps.
type Point = [4]int64

// Aims is a grid of directions, named by its bits for each of yaw and pitch.
type Aims int

// Point returns the yaw and pitch of the point nearest to a.
func (bits Aims) Point(a wire.Aim) Point {
	spare := 16 - bits
	half, top := int64(1)<<spare>>1, int64(math.MaxInt16)>>spare
	pitch := min(max((int64(a.Pitch)+half)>>spare, -top), top)
	if pitch == math.MaxInt16 || pitch == -math.MaxInt16 {
		return Point{0, pitch}
	}
	return Point{SignExtend((int64(a.Yaw)+half)>>spare, int(bits)), pitch}
}

// Value returns the direction of a point.
func (bits Aims) Value(p Point) wire.Aim {
	return wire.Aim{Yaw: uint16(p[0] << (16 - bits)), Pitch: int16(p[1] << (16 - bits))}
}

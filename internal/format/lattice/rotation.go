package lattice

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// Rotations is a grid of unit quaternions, named by its bits for each component.
type Rotations int

// Packed is a point of that grid. One component is dropped: it is positive, and
// follows from the others.
type Packed struct {
	Dropped int
	Rest    Point
}

// ZeroQuat stands in Packed.Dropped for the zero quaternion.
const ZeroQuat = 4

func (bits Rotations) limit() int64 { return 1<<(bits-1) - 1 }

// scale spreads the grid over ±1/√2, the most that a smaller component can be.
func (bits Rotations) scale() float64 { return float64(bits.limit()) * math.Sqrt2 }

// Pack returns the point nearest to q.
func (bits Rotations) Pack(q *dmath.Quat) Packed {
	x, largest := [4]float64{q.X, q.Y, q.Z, q.W}, 0
	for i := range x {
		if math.Abs(x[i]) > math.Abs(x[largest]) || math.IsNaN(x[i]) {
			largest = i
		}
	}
	size := FiniteOrZero(x[largest])
	if size == 0 {
		return Packed{Dropped: ZeroQuat}
	}
	// Rounding can change which component is largest, so a value that is on the
	// grid already must be recognised under each choice.
	for i := range x {
		if x[i] > 0 && math.Abs(size) <= 1 {
			p := bits.drop(x, i)
			if back := bits.Unpack(p); back == *q {
				return p
			}
		}
	}
	var squares float64
	for i := range x {
		x[i] /= size
		squares += float64(x[i] * x[i])
	}
	for i := range x {
		x[i] /= math.Sqrt(squares)
	}
	return bits.drop(x, largest)
}

func (bits Rotations) drop(x [4]float64, dropped int) Packed {
	p := Packed{Dropped: dropped}
	for i := range 3 {
		index := int64(math.Round(x[(dropped+1+i)%4] * bits.scale()))
		p.Rest[i] = min(max(index, -bits.limit()), bits.limit())
	}
	return p
}

// Unpack returns the zero quaternion if p is not a rotation.
func (bits Rotations) Unpack(p Packed) (q dmath.Quat) {
	if p.Dropped >= ZeroQuat {
		return q
	}
	var x [4]float64
	left := 1.0
	for i := range 3 {
		if p.Rest[i] < -bits.limit() || p.Rest[i] > bits.limit() {
			return q
		}
		component := float64(p.Rest[i]) / bits.scale()
		x[(p.Dropped+1+i)%4] = component
		left -= float64(component * component)
	}
	if left > 0 {
		x[p.Dropped] = math.Sqrt(left)
		q = dmath.Quat{X: x[0], Y: x[1], Z: x[2], W: x[3]}
	}
	return q
}

package dmath

import (
	"math"
	"math/bits"
)

// Rand is the whole state of a xoshiro128** generator. It is a plain value:
// keep it in an entity's state and it rolls back with the rest. The zero value
// acts as NewRand(0). It is not fit for secrets.
type Rand [4]uint32

// NewRand returns a generator for a seed. Neighbouring seeds give unrelated
// sequences.
func NewRand(seed uint64) Rand {
	const increment = 0x9e3779b97f4a7c15
	seed += increment
	a, b := splitMix(seed), splitMix(seed+increment)
	return Rand{uint32(a), uint32(a >> 32), uint32(b), uint32(b >> 32)}
}

// splitMix is the output function of SplitMix64. It is one-to-one, so two
// different inputs cannot both give zero.
func splitMix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint32 returns the next 32 random bits.
func (r *Rand) Uint32() uint32 {
	if *r == (Rand{}) {
		*r = NewRand(0)
	}
	result := bits.RotateLeft32(r[1]*5, 7) * 9
	shifted := r[1] << 9
	r[2] ^= r[0]
	r[3] ^= r[1]
	r[1] ^= r[2]
	r[0] ^= r[3]
	r[2] ^= shifted
	r[3] = bits.RotateLeft32(r[3], 11)
	return result
}

// Uint64 returns the next 64 random bits.
func (r *Rand) Uint64() uint64 {
	high := r.Uint32()
	return uint64(high)<<32 | uint64(r.Uint32())
}

// Float64 returns a number from 0 up to but excluding 1.
func (r *Rand) Float64() float64 {
	return float64(float64(r.Uint64()>>11) * 0x1p-53)
}

// IntN returns a number from 0 up to but excluding n, or 0 if n is not
// positive. It advances the generator equally for every n, at the price of a
// bias below n/2⁶⁴.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(max(n, 0)))
	return int(high)
}

// Range returns a number from lo up to but excluding hi, or lo if they are
// equal.
func (r *Rand) Range(lo, hi float64) float64 {
	x := Lerp(lo, hi, r.Float64())
	if x == hi {
		return math.Nextafter(hi, lo)
	}
	return x
}

package protocol

import (
	"errors"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// WritePlace writes where a sound came from.
func WritePlace(w *wire.Writer, place dmath.Vec3) {
	for _, x := range [...]float64{place.X, place.Y, place.Z} {
		w.Bits(uint64(math.Float32bits(float32(dmath.Clamp(x, -math.MaxFloat32, math.MaxFloat32)))), 32)
	}
}

// ReadPlace reads what [WritePlace] wrote.
func ReadPlace(r *wire.Reader) (place dmath.Vec3) {
	for _, x := range [...]*float64{&place.X, &place.Y, &place.Z} {
		*x = float64(math.Float32frombits(uint32(r.Bits(32))))
	}
	if !place.IsFinite() {
		r.Fail(errors.New("the place of a sound is not finite"))
	}
	return place
}

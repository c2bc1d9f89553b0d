package field

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/wire"
)

// Opaque returns the codec of at most limit bytes that the game knows how to
// compare. diff returns what turns last into next, and patch applies that to
// last, which is empty when the value is sent whole. Neither may change its
// arguments, and patch must expect any bytes at all as a difference. Where a
// difference is no shorter than the value, the value is sent instead.
func Opaque(limit int, diff func(last, next []byte) []byte, patch func(last, difference []byte) ([]byte, error)) *wire.Codec[[]byte] {
	c := Bytes[[]byte](limit)
	c.Encode = func(w *wire.Writer, v *[]byte, base wire.Baseline[[]byte], _ wire.Audience) {
		difference := diff(*base.Last, *v)
		shorter := len(difference) < len(*v)
		w.Bool(shorter)
		if shorter {
			w.Blob(difference)
		} else {
			w.Blob(*v)
		}
	}
	c.Decode = func(r *wire.Reader, v *[]byte, base wire.Baseline[[]byte], _ wire.Audience) {
		isDifference := r.Bool()
		if *v = r.Blob(limit); !isDifference || r.Err() != nil {
			return
		}
		next, err := patch(*base.Last, *v)
		if err == nil && len(next) > limit {
			err = fmt.Errorf("%d bytes are past the cap of %d", len(next), limit)
		}
		if *v = next; err != nil {
			*v = nil
			r.Fail(fmt.Errorf("wire: applying a difference: %w", err))
		}
	}
	return withOwnCoding(c)
}

// Custom returns the codec of a value that the game writes and reads itself.
// last is a value that both ends hold, or the zero T, and v differs from it.
// read overwrites all of v, and reports bad data with Reader.Fail. The value
// does not blend, and TypeScript sees the bytes that write makes of it.
//
// To round or blend the value as well, set Quantize or Blend on the result.
func Custom[T any](equal func(a, b *T) bool, write func(w *wire.Writer, v, last *T), read func(r *wire.Reader, v, last *T)) *wire.Codec[T] {
	zero := new(T)
	return withOwnCoding(leaf(&wire.Codec[T]{
		Schema: wire.Schema{Kind: wire.KindBytes},
		Equal:  func(a, b *T, _ wire.Audience) bool { return equal(a, b) },
		Encode: func(w *wire.Writer, v *T, base wire.Baseline[T], _ wire.Audience) { write(w, v, base.Last) },
		Decode: func(r *wire.Reader, v *T, base wire.Baseline[T], _ wire.Audience) { read(r, v, base.Last) },
		Flatten: func(dst []float64, v *T) []float64 {
			if equal(v, zero) {
				return append(dst, 0)
			}
			var w wire.Writer
			w.Bool(true) // so that only the zero value has no bytes
			write(&w, v, zero)
			return flattenBytes(dst, w.Bytes())
		},
		Unflatten: func(v *T, src []float64) ([]float64, error) {
			var b []byte
			src, err := unflattenBytes(&b, src, math.MaxInt32)
			if *v = *zero; err != nil || len(b) == 0 {
				return src, err
			}
			var r wire.Reader
			r.Reset(b)
			r.Skip(1)
			read(&r, v, zero)
			return src, r.Err()
		},
	}))
}

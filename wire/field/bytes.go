package field

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/foretick/foretick/wire"
)

// Text returns the codec of a string of at most limit bytes. Its Quantize cuts a longer
// one between two characters, and reports that.
func Text[T ~string](limit int) *wire.Codec[T] {
	c := sequence[T](wire.KindText, limit)
	c.Equal = equal[T]
	check := c.Quantize
	c.Quantize = func(v, last *T) error {
		err := check(v, last)
		if err == nil {
			return nil
		}
		end := limit
		for end > 0 && !utf8.RuneStart((*v)[end]) {
			end--
		}
		*v = (*v)[:end]
		return cutError{err}
	}
	c.Encode = func(w *wire.Writer, v *T, _ wire.Baseline[T], _ wire.Audience) { w.Text(string(*v)) }
	c.Decode = func(r *wire.Reader, v *T, _ wire.Baseline[T], _ wire.Audience) { *v = T(r.Text(limit)) }
	return leaf(c)
}

// cutError reports text that was past its cap. Unlike other faults it has been mended,
// so the caller may go on.
type cutError struct{ error }

func (cutError) TextWasCut() {}

// Bytes returns the codec of at most limit bytes, sent whole when they change.
func Bytes[T ~[]byte](limit int) *wire.Codec[T] {
	c := sequence[T](wire.KindBytes, limit)
	c.Equal = func(a, b *T, _ wire.Audience) bool { return identical(*a, *b) || bytes.Equal(*a, *b) }
	c.Encode = func(w *wire.Writer, v *T, _ wire.Baseline[T], _ wire.Audience) { w.Blob(*v) }
	c.Decode = func(r *wire.Reader, v *T, _ wire.Baseline[T], _ wire.Audience) { *v = r.Blob(limit) }
	return leaf(c)
}

// sequence returns the part of a codec that strings and bytes have in common.
func sequence[T ~string | ~[]byte](kind wire.Kind, limit int) *wire.Codec[T] {
	return &wire.Codec[T]{
		Schema: wire.Schema{Kind: kind, Len: limit},
		Quantize: func(v, _ *T) error {
			if len(*v) > limit {
				return fmt.Errorf("%d bytes are past the cap of %d", len(*v), limit)
			}
			return nil
		},
		Flatten:   func(dst []float64, v *T) []float64 { return flattenBytes(dst, *v) },
		Unflatten: func(v *T, src []float64) ([]float64, error) { return unflattenBytes(v, src, limit) },
	}
}

func flattenBytes[T ~string | ~[]byte](dst []float64, v T) []float64 {
	dst = append(dst, float64(len(v)))
	for i := range len(v) {
		dst = append(dst, float64(v[i]))
	}
	return dst
}

// unflattenBytes allocates only if v does not hold the bytes already.
func unflattenBytes[T ~string | ~[]byte](v *T, src []float64, limit int) ([]float64, error) {
	n, src, err := unflattenLength(src, limit)
	if err != nil {
		return nil, err
	}
	same := n == len(*v)
	for i := 0; same && i < n; i++ {
		same = src[i] == float64((*v)[i])
	}
	if same {
		return src[n:], nil
	}
	b := make([]byte, n)
	for i := range b {
		if src, err = unflattenInt(&b[i], src); err != nil {
			return nil, err
		}
	}
	*v = T(b)
	return src, nil
}

// unflattenLength reads a count of things that take at least one number each.
func unflattenLength(src []float64, limit int) (n int, rest []float64, err error) {
	src, err = unflattenInt(&n, src)
	switch {
	case err != nil:
		return 0, nil, err
	case n < 0 || n > limit:
		return 0, nil, fmt.Errorf("a length of %d is past the cap of %d", n, limit)
	case n > len(src):
		return 0, nil, errShort
	}
	return n, src, nil
}

// identical reports whether two slices are the same memory.
func identical[S ~[]E, E any](a, b S) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

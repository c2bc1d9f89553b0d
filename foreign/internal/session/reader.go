package session

import (
	"math"
	"unicode/utf8"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// reader takes the arguments of a request. After its first error it returns zeros.
type reader struct {
	rest []float64
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err, r.rest = fail(BadArgument, format, args...), nil
	}
}

// whole reads a number that counts or names something.
func (r *reader) whole() int {
	if len(r.rest) == 0 {
		r.fail("the request is cut short")
		return 0
	}
	n := r.rest[0]
	if !(n >= 0 && n < 1<<53) || n != math.Trunc(n) {
		r.fail("%v is not an index, a count or an id", n)
		return 0
	}
	r.rest = r.rest[1:]
	return int(n)
}

func (r *reader) player() foretick.PlayerID {
	id := r.whole()
	if int64(id) > math.MaxUint32 {
		r.fail("%d is not a player's id", id)
	}
	return foretick.PlayerID(id)
}

func (r *reader) point() (p dmath.Vec3) {
	if len(r.rest) < 3 {
		r.fail("the request is cut short")
		return p
	}
	p, r.rest = dmath.Vec3{X: r.rest[0], Y: r.rest[1], Z: r.rest[2]}, r.rest[3:]
	return p
}

func (r *reader) bytes() []byte {
	size := r.whole()
	if size > len(r.rest) {
		r.fail("the request is cut short")
		return nil
	}
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(r.whole())
	}
	return data
}

// text takes what to call it in an error.
func (r *reader) text(what string) string {
	data := r.bytes()
	if !utf8.Valid(data) {
		r.fail("the %s is not UTF-8", what)
	}
	return string(data)
}

// checkText refuses a value with text that is not UTF-8, which a page cannot make and C can.
func checkText(s *wire.Schema, value []float64) error {
	r := reader{rest: value}
	r.pass(s, s.Type)
	return r.err
}

// pass reads past a value.
func (r *reader) pass(s *wire.Schema, name string) {
	numbers := 1
	switch s.Kind {
	case wire.KindStruct:
		for i := range s.Fields {
			r.pass(&s.Fields[i], s.Fields[i].Name)
		}
		return
	case wire.KindArray, wire.KindList:
		count := s.Len
		if s.Kind == wire.KindList {
			count = min(r.whole(), s.Len)
		}
		for range count {
			r.pass(&s.Fields[0], name)
		}
		return
	case wire.KindText:
		r.text(name)
		return
	case wire.KindBytes:
		numbers = r.whole()
	case wire.KindInt64:
		numbers = 2
	case wire.KindVector, wire.KindRotation, wire.KindAim:
		numbers = s.Len
	}
	r.rest = r.rest[min(numbers, len(r.rest)):]
}

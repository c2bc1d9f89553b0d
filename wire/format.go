package wire

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Format returns as text the value that Codec.Flatten put at the start of
// values, such as `{Position: (1, 0, 2.5), Name: "Ann"}`, and the numbers after it.
func (s Schema) Format(values []float64) (text string, rest []float64, err error) {
	f := formatter{values: values}
	f.value(&s)
	if f.bad {
		return "", nil, errors.New("wire: the numbers do not fit the schema")
	}
	return f.out.String(), f.values, nil
}

type formatter struct {
	out    strings.Builder
	values []float64
	bad    bool
}

func (f *formatter) value(s *Schema) {
	switch s.Kind {
	case KindStruct:
		f.series("{", len(s.Fields), "}", func(i int) {
			f.out.WriteString(s.Fields[i].Name + ": ")
			f.value(&s.Fields[i])
		})
	case KindArray:
		f.series("[", s.Len, "]", func(int) { f.value(&s.Fields[0]) })
	case KindList:
		f.series("[", f.length(), "]", func(int) { f.value(&s.Fields[0]) })
	case KindVector, KindRotation, KindAim:
		f.series("(", s.Len, ")", func(int) { f.number() })
	case KindBool:
		fmt.Fprint(&f.out, f.next() != 0)
	case KindInt64:
		high, low := int64(f.next()), int64(f.next())
		if high < 0 {
			fmt.Fprint(&f.out, high<<32|low)
		} else {
			fmt.Fprint(&f.out, uint64(high<<32|low))
		}
	case KindText:
		fmt.Fprintf(&f.out, "%q", f.bytes())
	case KindBytes:
		fmt.Fprintf(&f.out, "<%x>", f.bytes())
	default:
		f.number()
	}
}

func (f *formatter) series(open string, n int, end string, item func(i int)) {
	f.out.WriteString(open)
	for i := range n {
		if i > 0 {
			f.out.WriteString(", ")
		}
		item(i)
	}
	f.out.WriteString(end)
}

func (f *formatter) number() {
	v, style := f.next(), byte('g')
	if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
		style = 'f'
	}
	f.out.WriteString(strconv.FormatFloat(v, style, -1, 64))
}

func (f *formatter) next() float64 {
	if len(f.values) == 0 {
		f.bad = true
		return 0
	}
	v := f.values[0]
	f.values = f.values[1:]
	return v
}

func (f *formatter) length() int {
	n := f.next()
	if n >= 0 && n <= float64(len(f.values)) {
		return int(n)
	}
	f.bad = true
	return 0
}

func (f *formatter) bytes() []byte {
	b := make([]byte, f.length())
	for i := range b {
		b[i] = byte(f.next())
	}
	return b
}

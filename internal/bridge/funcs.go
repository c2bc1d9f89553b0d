package bridge

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick/client"
)

// Form says how the front end and a Func read a run of bytes.
type Form string

// The forms. Nothing stands for an empty value of any other.
const (
	Nothing Form = ""
	Numbers Form = "numbers"
	Binary  Form = "bytes"
	Text    Form = "text"
)

// Func is one of the game's functions, with its types erased.
type Func struct {
	name    string
	in, out Form
	call    func(*client.Client, []byte) ([]byte, error)
}

type data interface{ []float64 | []byte | string }

// NewFunc erases the types of f.
func NewFunc[In, Out data](name string, f func(*client.Client, In) (Out, error)) Func {
	in, _ := encode(*new(In))
	out, _ := encode(*new(Out))
	return Func{name, in, out, func(c *client.Client, argument []byte) ([]byte, error) {
		result, err := f(c, decode[In](argument))
		_, raw := encode(result)
		return raw, err
	}}
}

func encode[T data](value T) (Form, []byte) {
	switch v := any(value).(type) {
	case []float64:
		return Numbers, Bytes(v)
	case string:
		return Text, []byte(v)
	default:
		return Binary, v.([]byte)
	}
}

func decode[T data](raw []byte) (value T) {
	switch v := any(&value).(type) {
	case *[]float64:
		*v = make([]float64, len(raw)/8)
		copy(Bytes(*v), raw)
	case *string:
		*v = string(raw)
	case *[]byte:
		*v = slices.Clone(raw)
	}
	return value
}

// Call runs a Func, if it takes and returns the forms that the front end expects. The
// result is good until the next call.
func (b *Bridge) Call(name string, in, out Form, argument []byte) (result []byte, err error) {
	i := slices.IndexFunc(b.extras.Funcs, func(f Func) bool { return f.name == name })
	if i < 0 {
		return nil, fmt.Errorf("the game has no function %q: pass web.Func to web.Run", name)
	}
	switch f := b.extras.Funcs[i]; {
	case in != Nothing && in != f.in:
		return nil, fmt.Errorf("function %q takes %s, not %s", name, f.in, in)
	case out != f.out:
		return nil, fmt.Errorf("function %q returns %s, not %s", name, f.out, out)
	default:
		b.result, err = f.call(b.client, argument)
		return b.result, err
	}
}

package wire_test

import (
	"strings"
	"testing"

	"github.com/foretick/foretick/wire"
)

// check tests a type against the schema of struct{ Speed float64 `foretick:"owner"` }.
func check[T any]() error {
	speed := wire.Schema{Name: "Speed", Type: "float64", Tag: "owner", Kind: wire.KindFloat}
	return wire.Check(&wire.Codec[T]{Schema: wire.Schema{Fields: []wire.Schema{speed}}})
}

func TestCheck(t *testing.T) {
	if err := check[struct {
		Speed float64 `json:"speed" foretick:"owner"`
		Cache []int   `foretick:"-"`
	}](); err != nil {
		t.Error(err)
	}
	for want, err := range map[string]error{
		"Speed is gone":         check[struct{}](),
		"Mass is new":           check[struct{ Mass float64 }](),
		"Speed has another tag": check[struct{ Speed float64 }](),
		"Speed has another type": check[struct {
			Speed float32 `foretick:"owner"`
		}](),
	} {
		if err == nil || !strings.Contains(err.Error(), "has changed since foretick gen ran: run go generate ("+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

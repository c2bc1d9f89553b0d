package enginetest

import (
	"errors"
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/wire"
)

// soundsFrom returns a message with one sound, whose place has the same number three times.
func soundsFrom(t labtest.Failer, game *foretick.Game, x float32) []byte {
	rules, err := game.Check()
	must(t, err)
	var w wire.Writer
	protocol.StartMessage(&w, protocol.SubjectSounds)
	protocol.WriteTick(&w, 1, protocol.EventTickBits)
	w.Bool(true)
	for range 3 {
		w.Bits(uint64(math.Float32bits(x)), 32)
	}
	event := (*sim.Rules)(rules).Definition().Events[0]
	protocol.WriteEvent(&w, event, 1, event.Type.New())
	w.Bool(false)
	return w.Bytes()
}

func TestASoundFromNowhereEndsTheConnection(t *testing.T) {
	game := everything()
	if _, end := showByHand(t, game, false, soundsFrom(t, game, 4)); end != nil {
		t.Errorf("a good one ended with %v", end)
	}
	_, err := showByHand(t, game, false, soundsFrom(t, game, float32(math.NaN())))
	if end, ok := errors.AsType[*client.Disconnect](err); !ok || end.Reason != client.ReasonProtocol {
		t.Errorf("a bad one ended with %v", err)
	}
}

func FuzzSounds(f *testing.F) {
	game := everything()
	f.Add(false, soundsFrom(f, game, 4))
	f.Add(true, soundsFrom(f, game, 4))
	f.Fuzz(func(t *testing.T, spectate bool, message []byte) {
		_, _ = showByHand(t, game, spectate, message) // any end but a fault will do
	})
}

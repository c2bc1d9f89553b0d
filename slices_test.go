package foretick_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/squads"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

type orders = squads.Orders

// someOrders has zeros, repeats and keys out of order.
func someOrders() orders {
	return orders{
		Units: []foretick.EntityID{9, 0, 9, 1 << 52}, Path: []dmath.Vec3{{X: 1.5}, {}, {Z: -2}},
		Levels: []int8{1, 9, 1}, Flags: []bool{false, true, true, false}, Words: []string{"", "héllo"},
		Rows: [][]int64{{-1 << 60, 0}, nil, {7}}, Lines: []squads.Line{{Player: 5, Name: "e"}, {}, {Player: 2}},
		Stops: []struct{ Wait, Turn uint8 }{{1, 2}, {}},
	}
}

func TestPlainSlicesTravelAndAreRecorded(t *testing.T) {
	var received []orders
	game := labtest.Walkers(foretick.Event[orders]{Name: "orders"}, foretick.Message[orders]{
		Name: "orders",
		Receive: func(w *foretick.World, from foretick.PlayerID, o orders) {
			received = append(received, o)
			foretick.Send(w, from, o)
			foretick.Emit(w, 0, o)
		},
	})
	var file bytes.Buffer
	r := labtest.Start(t, game, lab.Config{Seed: 1, Link: roughLink})
	must(t, r.Server.Record(&file, ""))
	p := r.Add(nil)
	must(t, client.OnMessage(p.Client, func(o orders) { received = append(received, o) }))
	must(t, client.On(p.Client, func(e client.Event[orders]) { received = append(received, e.Value) }))
	r.Settle()
	sent := someOrders()
	sent.Path[0].X, sent.Levels[1] = 1.4, 100
	must(t, client.Send(p.Client, sent))
	if sent.Path[0].X != 1.4 {
		t.Error("rounding changed the sender's slice")
	}
	r.Play(2 * second)
	replay, err := server.NewPlayback(game, bytes.NewReader(file.Bytes()), server.Config{})
	must(t, err)
	must(t, replay.Advance(replay.Last()))
	if want := []orders{someOrders(), someOrders(), someOrders(), someOrders()}; !reflect.DeepEqual(received, want) {
		t.Errorf("the server, the client twice and the replay got\n%+v", received)
	}
}

func TestRulesMayReuseASliceThatTheyHaveEmitted(t *testing.T) {
	room := make([]bool, 1)
	game := testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
		for _, flag := range []bool{true, false} {
			if room[0] = flag; in.Tap {
				foretick.Emit(s.World, s.Entity(), orders{Flags: room})
			}
		}
	}), foretick.Event[orders]{Name: "orders"})
	r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.Add(nil)
	ledger := labtest.Listen(t, p.Client, func(e client.Event[orders]) bool { return e.Value.Flags[0] })
	r.Settle()
	labtest.Steer(p, input{Tap: true})
	r.Until(second, "the tap is predicted", func() bool { return len(ledger.Heard) > 0 })
	labtest.Steer(p, input{})
	r.Play(second)
	if ledger.Confirmed[true] != 1 || ledger.Confirmed[false] != 1 || len(ledger.Cancelled) > 0 {
		t.Errorf("%+v", *ledger)
	}
}

func TestMistakesWithPlainSlicesAreNamed(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(foretick.Message[orders]{Name: "orders", Receive: func(*foretick.World, foretick.PlayerID, orders) {}}), lab.Config{})
	p := r.Add(nil)
	r.Settle()
	_, inState := labtest.Walkers(foretick.Kind[orders, input]{Name: "x"}).Check()
	for want, err := range map[string]error{
		"squads.Orders.Units is a plain slice, which only messages and events may have": inState,
		"Units: 5 elements are past the cap of 4":                                       client.Send(p.Client, orders{Units: make([]foretick.EntityID, 5)}),
		"Rows[1]: 4097 elements are past the cap of 4096":                               client.Send(p.Client, orders{Rows: [][]int64{nil, make([]int64, 4097)}}),
		"Lines[0].Name: 9 bytes are past the cap of 8":                                  client.Send(p.Client, orders{Lines: []squads.Line{{Name: "123456789"}}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzPlainSlices(f *testing.F) {
	codec := orders{}.Codec()
	encode := func(o *orders) []byte {
		var w wire.Writer
		codec.Encode(&w, o, wire.Baseline[orders]{}, wire.Owner)
		return w.Bytes()
	}
	decode := func(data []byte) (o orders, err error) {
		var r wire.Reader
		r.Reset(data)
		codec.Decode(&r, &o, wire.Baseline[orders]{}, wire.Owner)
		return o, r.Err()
	}
	f.Add(encode(new(someOrders())))
	f.Add(bytes.Repeat([]byte{0xff}, 64))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := decode(data)
		if err != nil {
			return
		}
		numbers := codec.Flatten(nil, &got)
		if len(numbers) > 3*8*len(data)+8 {
			t.Fatalf("%d bytes became %d numbers", len(data), len(numbers))
		}
		var copied orders
		_, err = codec.Unflatten(&copied, numbers)
		must(t, err)
		must(t, codec.Quantize(&copied, nil))
		again, err := decode(encode(&copied))
		if err != nil || !codec.Equal(&again, &got, wire.Owner) {
			t.Fatalf("%+v came back as %+v: %v", got, again, err)
		}
	})
}

package handshake_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/assetpack"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/wire"
)

const session protocol.Session = 7

var level = []byte("a level")

// rig is a connection whose server speaks by hand.
type rig struct {
	*handshake.Conn
	server *link.Link[struct{}]
	pack   *assetpack.Pack
}

func newRig(t testing.TB, http bool) rig {
	asset := foretick.Asset[[]byte]{Name: "level", Decode: func(data []byte) ([]byte, error) { return data, nil }}
	rules, err := labtest.Walkers(asset).Check()
	labtest.Must(t, err)
	conn := handshake.New(handshake.Config{
		Hello: protocol.Hello{Session: session}, Game: (*sim.Rules)(rules).Definition(), Timeout: 10 * time.Second, HTTP: http,
		Shelf: new(handshake.Shelf), Traffic: new(handshake.Traffic), Send: func([]byte) {},
	}, 0)
	return rig{conn, link.New[struct{}](time.Second/30, 1<<20), assetpack.Of(&sim.Asset{Data: level, Sum: sim.Sum(level)})}
}

// tell delivers a message, and returns the game if that has loaded it.
func (r rig) tell(message interface{ Write(*wire.Writer) }) *sim.Definition {
	var w wire.Writer
	message.Write(&w)
	r.server.Write(w.Bytes())
	protocol.Start(&w, protocol.TypeData)
	r.server.Begin(&w, 0, 1000)
	w.Bool(false)
	_ = r.Receive(0, session.Seal(nil, &w)) // the tests look at what follows
	return r.Load(0)
}

func (r rig) welcome() *protocol.Welcome {
	return &protocol.Welcome{Player: 1, Rate: 30, Assets: []protocol.AssetInfo{r.pack.AssetInfo}}
}

func TestAStalledFetchGivesWayToTheConnection(t *testing.T) {
	r := newRig(t, true)
	r.tell(r.welcome())
	d := r.Downloads()[0]
	for i := range 5 {
		if r.Load(time.Duration(i) * 9 * time.Second); !d.Advance(i + 1) {
			t.Fatal("a fetch that was getting on was given up")
		}
	}
	r.Load(45 * time.Second)
	r.Load(56 * time.Second)
	if d.Advance(6) {
		t.Fatal("a fetch that had stalled is still wanted")
	}
	if game := r.tell(&protocol.Chunk{Data: r.pack.Gzip}); game == nil || !bytes.Equal(game.Assets[0].Data, level) {
		t.Errorf("it ended with %+v", r.Ended)
	}
}

func TestDataThatHasAllComeIsNotStalled(t *testing.T) {
	r := newRig(t, true)
	r.tell(r.welcome())
	d := r.Downloads()[0]
	d.Advance(d.Size)
	r.Load(time.Second)
	r.Load(time.Minute)
	if d.Finish(level); r.Load(time.Minute) == nil {
		t.Error("it was given up")
	}
}

func TestAWrongChunkEndsTheConnection(t *testing.T) {
	for want, http := range map[string]bool{"was not asked for": true, `asset "level" is damaged`: false} {
		r := newRig(t, http)
		r.tell(r.welcome())
		if r.tell(&protocol.Chunk{Data: make([]byte, 100)}); r.Ended == nil || !strings.Contains(r.Ended.Message, want) {
			t.Errorf("got %+v, want %q", r.Ended, want)
		}
	}
}

func TestTheLongestHelloAndRedirectFitADatagram(t *testing.T) {
	text := func(n int) string { return strings.Repeat("x", n) }
	var w wire.Writer
	hello := protocol.Hello{Version: protocol.Version, Name: text(protocol.MaxName), Payload: text(protocol.MaxPayload), World: text(protocol.MaxWorld)}
	for longer := hello; longer.Check() == nil; longer.Token += "x" {
		hello = longer
	}
	if hello.Write(&w); w.Len() > protocol.MaxBits {
		t.Errorf("a hello has %d bits", w.Len())
	}
	route := protocol.Route{URL: text(protocol.MaxURL), World: text(protocol.MaxWorld / 2), Name: text(protocol.MaxWorld / 2), Ticket: text(protocol.MaxTicket)}
	protocol.Start(&w, protocol.TypeRedirect)
	(&protocol.Redirect{Route: route, Pass: route.Ticket, Entrances: slices.Repeat([]string{text(30)}, 40)}).Write(&w)
	r := newRig(t, false)
	if err := r.Receive(0, session.Seal(nil, &w)); err != nil || r.Redirect.Route != route || len(r.Redirect.Entrances) < 5 {
		t.Errorf("got %+v, %v", r.Redirect, err)
	}
}

type raw []byte

func (data raw) Write(w *wire.Writer) {
	for _, b := range data {
		w.Bits(uint64(b), 8)
	}
}

func FuzzAnswers(f *testing.F) {
	var welcome, chunk, redirect wire.Writer
	r := newRig(f, false)
	r.welcome().Write(&welcome)
	(&protocol.Chunk{Data: r.pack.Gzip}).Write(&chunk)
	protocol.Start(&redirect, protocol.TypeRedirect)
	(&protocol.Redirect{Pass: "pass", Entrances: []string{"a"}}).Write(&redirect)
	f.Add(welcome.Bytes(), chunk.Bytes(), redirect.Bytes())
	f.Fuzz(func(t *testing.T, first, second, datagram []byte) {
		r := newRig(t, false)
		r.tell(raw(first))
		if game := r.tell(raw(second)); game != nil && !game.Assets[0].Holds(r.Welcome.Assets[0].Size, r.Welcome.Assets[0].Sum) {
			t.Error("it loaded other data than the Welcome names")
		}
		var w wire.Writer
		raw(datagram).Write(&w)
		_ = newRig(t, false).Receive(0, session.Seal(nil, &w)) // most are refused
	})
}

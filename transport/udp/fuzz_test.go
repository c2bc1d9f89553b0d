package udp

import (
	"bytes"
	"errors"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/flynn/noise"
	"pgregory.net/rapid"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/mailbox"
)

// Batched tells the package's external tests which socket they run on.
const Batched = gatherTime > 0

// A bench is a listener with no socket or goroutine, and a client that has
// shaken hands with it.
type bench struct {
	*Listener
	world   *rig.World
	dialler *dialler
	welcome []byte
	in      packet
	out     batch
}

func newBench(t testing.TB) *bench {
	hub := rig.Hub(t, transport.Config{Limits: transport.Limits{PacketsPerSecond: 1e6, BytesPerSecond: 1e9}})
	key := GenerateKey()
	public, err := key.public()
	rig.Check(t, err)
	b := &bench{world: rig.Open(t, hub, "a"), Listener: &Listener{
		hub:      hub,
		key:      noise.DHKey{Private: key[:], Public: public[:]},
		writers:  newWriters(),
		greeting: make(chan *session, 1),
		byID:     map[uint32]*session{},
		byHello:  map[PublicKey]*session{},
		cookies:  newCookieJar(),
	}}
	b.dialler, err = newDialler(public, "a")
	rig.Check(t, err)
	for range 2 {
		b.welcome = bytes.Clone(b.feed(b.dialler.hello[:], 1))
		_, err := b.dialler.handle(b.welcome)
		rig.Check(t, err)
	}
	return b
}

// feed hands the listener a packet from a port, and returns any reply.
func (b *bench) feed(data []byte, port uint16) []byte {
	b.in.data, b.in.at = b.in.buf[:copy(b.in.buf[:], data)], time.Now()
	b.in.route.remote = netip.AddrPortFrom(netip.IPv6Loopback(), port)
	b.out.length = 0
	b.handle(&b.in, &b.out)
	if len(b.greeting) > 0 {
		b.greet(<-b.greeting, &b.out)
	}
	if b.out.length == 0 {
		return nil
	}
	return b.out.packets[0].data
}

func sealed(t testing.TB, c *channel, kind byte, payload []byte) []byte {
	packet, err := c.seal(make([]byte, overhead+len(payload)), kind, payload)
	rig.Check(t, err)
	return packet
}

// FuzzListener sends each input from a stranger, then with a valid cookie if it
// is a hello, then sealed by a client that holds the keys.
func FuzzListener(f *testing.F) {
	f.Add(newBench(f).dialler.hello[:])
	for kind := kindData; kind <= kindResponse; kind++ {
		f.Add(append([]byte{kind}, make([]byte, challengeSize)...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		b := newBench(t)
		reply := b.feed(data, 2)
		if len(reply) > len(data) || len(b.byHello) != 1 || len(b.world.Drain()) != 0 {
			t.Fatalf("a stranger got %d bytes back, or changed the listener", len(reply))
		}
		if len(reply) > 0 && reply[0] == kindRetry {
			h := hello(data)
			copy(h.cookie(), reply[answerStart:])
			b.feed(h[:], 2)
		}
		if len(data) > 0 {
			packet := sealed(t, &b.dialler.channel, data[0], data[1:])
			if reply := b.feed(packet, 2); len(reply) > len(packet) || b.hub.Stats().Moved != 0 {
				t.Fatalf("an unproved address got %d bytes back, or the connection", len(reply))
			}
		}
	})
}

func FuzzDialler(f *testing.F) {
	f.Add(kindRetry, make([]byte, cookieSize))
	f.Add(kindRefusal, []byte{1, 148})
	f.Add(kindWelcome, make([]byte, keySize+idSize+tagSize))
	b := newBench(f)
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		d := *b.dialler
		d.channel = channel{}
		_, _ = d.handle(body)
		_, _ = d.handle(append(d.hello.appendAnswer(nil, kind), body...))
		if d.channel.id != 0 {
			t.Fatal("accepted a forged welcome")
		}
		if welcomed, _ := d.handle(b.welcome); !welcomed {
			t.Fatal("a forged answer spoiled the true one")
		}
	})
}

// FuzzClient sends each input from a stranger, then sealed by the server.
func FuzzClient(f *testing.F) {
	for kind := kindData; kind <= kindResponse; kind++ {
		f.Add(kind, make([]byte, challengeSize))
	}
	b := newBench(f)
	conn := rig.Socket(f) // it has no peer, so what the client sends goes nowhere
	f.Fuzz(func(t *testing.T, kind byte, data []byte) {
		c := &client{conn: conn, channel: b.dialler.channel, inbox: mailbox.New(1)}
		if c.handle(bytes.Clone(data)) {
			t.Fatal("accepted a forged packet")
		}
		packet := sealed(t, &b.byID[c.channel.id].channel, kind, data)
		want := kindData <= kind && kind <= kindResponse && len(data) <= transport.MaxDatagram
		if c.handle(bytes.Clone(packet)) != want || c.handle(packet) {
			t.Fatal("misjudged a sealed packet or its replay")
		}
	})
}

func TestWindowAdmitsEachRecentCounterOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w window
		seen, newest := map[int]bool{}, 0
		for _, step := range rapid.SliceOfN(rapid.IntRange(-300, 300), 50, 200).Draw(t, "steps") {
			counter := max(newest+step, 1)
			want := !seen[counter] && newest-counter < windowSize
			if got := w.admit(uint32(counter)); got != want {
				t.Fatalf("counter %d after %d: admitted is %v", counter, newest, got)
			}
			seen[counter], newest = true, max(newest, counter)
		}
	})
}

func TestCookieExpires(t *testing.T) {
	jar, now := newCookieJar(), time.Now()
	h, from := new(hello), netip.AddrPortFrom(netip.IPv6Loopback(), 1)
	copy(h.cookie(), jar.issue(h, from, now))
	if !jar.valid(h, from, now.Add(9*time.Second)) || jar.valid(h, from, now.Add(11*time.Second)) {
		t.Error("a cookie does not last ten seconds")
	}
}

func TestNonceNeverWraps(t *testing.T) {
	c := newBench(t).dialler.channel
	c.sent = math.MaxUint32
	if _, err := c.seal(make([]byte, overhead), kindPing, nil); !errors.Is(err, errExhausted) {
		t.Errorf("got %v", err)
	}
}

package udp

import (
	"encoding/base64"
	"fmt"
	"runtime"
	"testing"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
)

func listenOn(t *testing.T, address string) (*Listener, *rig.World) {
	hub := rig.Hub(t, transport.Config{})
	world := rig.Open(t, hub, "a")
	l, err := Listen(hub, address, GenerateKey())
	rig.Check(t, err)
	rig.CloseAfter(t, l)
	return l, world
}

func TestASilentAddressIsPassedOver(t *testing.T) {
	l, world := listenOn(t, "127.0.0.1:0")
	silent := rig.Socket(t)
	rig.CloseAfter(t, silent)
	client, err := dialAny(t.Context(), []string{silent.LocalAddr().String(), l.Addr().String()}, l.PublicKey(), "a")
	rig.Check(t, err)
	rig.CloseAfter(t, client)
	world.Next(transport.Opened)
	world.RoundTrip(client, []byte("hello"))
}

func TestAServerOnEveryAddressAnswersFromTheOneThatWasDialled(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS has only one loopback address")
	}
	l, world := listenOn(t, ":0")
	client, err := Dial(t.Context(), fmt.Sprint("127.0.0.2:", l.Addr().Port()), l.PublicKey(), "a")
	rig.Check(t, err)
	rig.CloseAfter(t, client)
	world.Next(transport.Opened)
	world.RoundTrip(client, []byte("hello"))
}

func TestAKeyIsReadAsJoinGivesIt(t *testing.T) {
	want := PublicKey{0xfb, 0xff, 0xfe}
	for _, text := range []string{want.String(), base64.StdEncoding.EncodeToString(want[:])} {
		var got PublicKey
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%s gave %v and %v", text, got, err)
		}
	}
}

package udp

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/flynn/noise"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/pump"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 500 * time.Millisecond
	// headStart is the delay that RFC 8305 recommends between a name's addresses.
	headStart = 250 * time.Millisecond
)

// Dial connects to a world on the server at address, "host:port", which must
// hold the private half of server. It repeats lost packets until ctx is done,
// or for ten seconds. A name with several addresses has each tried in turn,
// a quarter of a second apart, and the first to answer is taken.
func Dial(ctx context.Context, address string, server PublicKey, world string) (transport.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, pump.DialTimeout)
	defer cancel()
	client, err := dialHost(ctx, address, server, world)
	if err != nil {
		return nil, fmt.Errorf("udp: dial %s: %w", address, err)
	}
	return client, nil
}

func dialHost(ctx context.Context, address string, server PublicKey, world string) (*client, error) {
	if len(world) > transport.MaxWorldName {
		return nil, transport.ErrUnknownWorld
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ips, err := net.DefaultResolver.LookupHost(ctx, host)
	if err != nil {
		return nil, err
	}
	for i, ip := range ips {
		ips[i] = net.JoinHostPort(ip, port)
	}
	return dialAny(ctx, ips, server, world)
}

// dialAny returns the first connection that is made, or the first refusal. It starts on the
// next address when one has failed or had its head start, and keeps trying the earlier ones.
func dialAny(ctx context.Context, addresses []string, server PublicKey, world string) (found *client, err error) {
	type outcome struct {
		client *client
		err    error
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	outcomes, decided := make(chan outcome), false
	for running := 0; running > 0 || len(addresses) > 0; {
		var next <-chan time.Time
		if len(addresses) > 0 {
			go func(address string) {
				c, err := dialIP(ctx, address, server, world)
				outcomes <- outcome{c, err}
			}(addresses[0])
			running, addresses, next = running+1, addresses[1:], time.After(headStart)
		}
		select {
		case <-next:
		case o := <-outcomes:
			running--
			if !decided {
				found, err = o.client, o.err
			} else if o.client != nil {
				_ = o.client.Close() // it came second
			}
			if _, unreachable := errors.AsType[*net.OpError](o.err); !unreachable {
				decided, addresses = true, nil
				stop()
			}
		}
	}
	return found, err
}

func dialIP(ctx context.Context, address string, server PublicKey, world string) (*client, error) {
	d, err := newDialler(server, world)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "udp", address)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = d.run(conn)
	if !stop() {
		return nil, fmt.Errorf("no answer: %w", ctx.Err())
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return newClient(conn, d.channel), nil
}

// A dialler is the client's half of the handshake.
type dialler struct {
	server  PublicKey
	secret  PrivateKey // the ephemeral key
	name    [transport.MaxWorldName]byte
	hello   hello
	channel channel // its id is zero until the welcome
}

func newDialler(server PublicKey, world string) (*dialler, error) {
	d := &dialler{server: server, secret: GenerateKey(), hello: hello{kindHello, version}}
	copy(d.name[:], world)
	_, message, err := d.start()
	if err != nil {
		return nil, fmt.Errorf("the server's key is not valid: %w", err)
	}
	copy(d.hello.message(), message)
	return d, nil
}

// start returns the Noise state just after the first message, the same each
// time. A bad welcome spoils a state, so each is tried on a fresh one.
func (d *dialler) start() (*noise.HandshakeState, []byte, error) {
	config := noiseConfig()
	config.Initiator, config.PeerStatic, config.Random = true, d.server[:], bytes.NewReader(d.secret[:])
	state, err := noise.NewHandshakeState(config)
	if err != nil {
		return nil, nil, err
	}
	message, _, _, err := state.WriteMessage(nil, d.name[:])
	return state, message, err
}

// run repeats the hello until it is welcomed or refused, or conn is closed.
func (d *dialler) run(conn net.Conn) error {
	for wait := firstRetry; d.channel.id == 0; wait = min(2*wait, lastRetry) {
		if _, err := conn.Write(d.hello[:]); err != nil {
			return err
		}
		if err := conn.SetReadDeadline(time.Now().Add(wait)); err != nil {
			return err
		}
		if err := d.await(conn); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
	return nil
}

// await reads until the handshake advances.
func (d *dialler) await(conn net.Conn) error {
	buf := make([]byte, maxPacket+1)
	for {
		n, err := conn.Read(buf)
		if err != nil && n == 0 {
			return err
		}
		if advanced, err := d.handle(buf[:n]); advanced || err != nil {
			return err
		}
	}
}

// handle acts on a packet, and ignores any that is not an answer to this hello.
func (d *dialler) handle(packet []byte) (advanced bool, err error) {
	if len(packet) < answerStart || !bytes.Equal(packet[1:answerStart], d.hello.echo()) {
		return false, nil
	}
	kind, body := packet[0], packet[answerStart:]
	switch {
	case kind == kindRetry && len(body) == cookieSize:
		// Later cookies wait for the timer, so a server cannot make this spin.
		first := [cookieSize]byte(d.hello.cookie()) == [cookieSize]byte{}
		copy(d.hello.cookie(), body)
		return first && [cookieSize]byte(body) != [cookieSize]byte{}, nil
	case kind == kindRefusal && len(body) == 2:
		return false, refusalReason(binary.BigEndian.Uint16(body))
	case kind == kindWelcome && len(body) == keySize+idSize+tagSize:
		return d.finish(body), nil
	}
	return false, nil
}

func (d *dialler) finish(message []byte) bool {
	state, _, err := d.start()
	if err != nil {
		return false
	}
	id, out, in, err := state.ReadMessage(nil, message)
	if err != nil {
		return false
	}
	channel, err := newChannel(binary.BigEndian.Uint32(id), out, in)
	if err != nil {
		return false
	}
	d.channel = channel
	return channel.id != 0
}

package websocket_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	coder "github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/websocket"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type server struct {
	*rig.World
	hub *transport.Hub
	web *httptest.Server
}

func serve(t testing.TB, config transport.Config, start func(http.Handler) *httptest.Server) server {
	hub := rig.Hub(t, config)
	handler := websocket.NewHandler(hub)
	web := start(handler)
	t.Cleanup(web.Close)
	rig.CloseAfter(t, handler)
	return server{World: rig.Open(t, hub, "a"), hub: hub, web: web}
}

// dialBare connects with a client that reads only when told to.
func (s server) dialBare(t *testing.T, origin string) (*coder.Conn, error) {
	//nolint:bodyclose // the library owns the body
	conn, _, err := coder.Dial(t.Context(), s.web.URL+"/a", &coder.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, err
}

func TestOverTLS(t *testing.T) {
	s := serve(t, transport.Config{}, httptest.NewTLSServer)
	trust := s.web.Client().Transport.(*http.Transport).TLSClientConfig
	client, err := websocket.Dial(t.Context(), "wss://"+s.web.Listener.Addr().String()+"/a", websocket.DialConfig{TLS: trust})
	rig.Check(t, err)
	rig.CloseAfter(t, client)
	s.Next(transport.Opened)
	s.RoundTrip(client, []byte("secret"))
}

func TestOrigins(t *testing.T) {
	s := serve(t, transport.Config{Origins: []string{"https://listed.example"}}, httptest.NewServer)
	for origin, allowed := range map[string]bool{s.web.URL: true, "https://listed.example": true, "https://other.example": false} {
		if _, err := s.dialBare(t, origin); (err == nil) != allowed {
			t.Errorf("origin %s gives %v", origin, err)
		}
	}
	if got := s.hub.Stats().RefusedOrigin; got != 1 {
		t.Errorf("counted %d, want 1", got)
	}
}

func TestBlockedReaderLosesItsStaleFrames(t *testing.T) {
	const frames = 6000
	s := serve(t, transport.Config{}, httptest.NewServer)
	blocked, err := s.dialBare(t, "")
	rig.Check(t, err)
	conn := s.Next(transport.Opened).Conn
	frame := make([]byte, 1000)
	for i := range frames {
		binary.BigEndian.PutUint16(frame, uint16(i))
		rig.Check(t, conn.Send(frame))
		s.Flush()
		if i%32 == 0 {
			time.Sleep(time.Millisecond) // a tick, in which a free writer keeps up
		}
	}
	received := uint64(0)
	for last := -1; last != frames-1; received++ {
		_, data, err := blocked.Read(t.Context())
		rig.Check(t, err)
		last = int(binary.BigEndian.Uint16(data))
	}
	// Most of what still arrives was in the client's own receive buffer.
	if received > frames/6 || received+conn.Dropped() != frames {
		t.Errorf("of %d frames, %d arrived and %d were dropped", frames, received, conn.Dropped())
	}
}

func TestBlockedReaderTimesOut(t *testing.T) {
	s := serve(t, transport.Config{Limits: transport.Limits{WriteTimeout: 50 * time.Millisecond}}, httptest.NewServer)
	_, err := s.dialBare(t, "")
	rig.Check(t, err)
	conn := s.Next(transport.Opened).Conn
	rig.Eventually(t, "the time-out", func() bool {
		for range 32 {
			_ = conn.Send(make([]byte, 1000))
		}
		s.Flush()
		return conn.Send(nil) != nil
	})
	if err := s.Next(transport.Closed).Err; !errors.Is(err, transport.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestBadMessagesEndTheConnection(t *testing.T) {
	s := serve(t, transport.Config{}, httptest.NewServer)
	for kind, size := range map[coder.MessageType]int{coder.MessageText: 1, coder.MessageBinary: transport.MaxDatagram + 1} {
		conn, err := s.dialBare(t, "")
		rig.Check(t, err)
		s.Next(transport.Opened)
		rig.Check(t, conn.Write(t.Context(), kind, make([]byte, size)))
		s.Next(transport.Closed)
	}
	if stats := s.hub.Stats(); stats.DroppedMalformed != 1 || stats.DroppedOversized != 1 {
		t.Errorf("stats are %+v", stats)
	}
}

// FuzzHandler sends each input as the bytes that follow a good upgrade.
func FuzzHandler(f *testing.F) {
	const upgrade = "GET /a HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
	f.Add([]byte("\x82\x82\x00\x00\x00\x00hi\x88\x80\x00\x00\x00\x00"))
	f.Add([]byte("\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xff\x00\x00\x00\x00"))
	s := serve(f, transport.Config{Limits: transport.Limits{HandshakesPerSecond: 1e6}}, httptest.NewServer)
	f.Fuzz(func(t *testing.T, data []byte) {
		conn, err := net.DialTCP("tcp", nil, s.web.Listener.Addr().(*net.TCPAddr))
		rig.Check(t, err)
		rig.CloseAfter(t, conn)
		_, _ = conn.Write(append([]byte(upgrade), data...)) // the server may hang up first
		_ = conn.CloseWrite()
		_, _ = io.Copy(io.Discard, conn)
		closed := false
		rig.Eventually(t, "the connection to close", func() bool {
			for _, event := range s.Drain() {
				if len(event.Data) > min(len(data), transport.MaxDatagram) {
					t.Errorf("delivered %d bytes", len(event.Data))
				}
				closed = event.Kind == transport.Closed
			}
			return closed
		})
	})
}

// FuzzClient receives each input as the bytes that follow a good upgrade.
func FuzzClient(f *testing.F) {
	f.Add([]byte("\x82\x02hi\x88\x00"))
	f.Add(append([]byte("\x82\x7e\x08\x00"), bytes.Repeat([]byte("x"), 2048)...))
	scripts := make(chan []byte, 1)
	broken := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := coder.Accept(w, r, nil); err == nil {
			network := r.Context().Value(connKey{}).(net.Conn)
			_, _ = network.Write(<-scripts)
			_ = conn.CloseNow()
		}
	}))
	broken.Config.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	broken.Start()
	f.Cleanup(broken.Close)
	f.Fuzz(func(t *testing.T, data []byte) {
		scripts <- data
		client, err := websocket.Dial(t.Context(), broken.URL, websocket.DialConfig{})
		rig.Check(t, err)
		rig.CloseAfter(t, client)
		for err == nil {
			var message []byte
			if message, err = rig.Receive(client); len(message) > min(len(data), transport.MaxDatagram) {
				t.Errorf("delivered %d bytes", len(message))
			}
		}
		if errors.Is(err, context.DeadlineExceeded) {
			t.Error("the client did not notice the end")
		}
	})
}

type connKey struct{}

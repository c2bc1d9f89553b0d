package websocket

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/coder/websocket"

	"github.com/foretick/foretick/transport"
)

var errText = errors.New("websocket: received a text message where datagrams are binary")

// controlPause is how long reading stops after a ping or a pong. They bypass
// the limits on datagrams, so this is what bounds their rate.
const controlPause = 2 * time.Millisecond

func slowPongs(context.Context, []byte) { time.Sleep(controlPause) }

func slowPings(context.Context, []byte) bool {
	time.Sleep(controlPause)
	return true
}

// A socket is a WebSocket as a pump.Socket. Its calls take no deadline, because
// the pump aborts one that stalls.
type socket struct {
	conn    *websocket.Conn
	network net.Conn
	message [transport.MaxDatagram + 1]byte // one spare, to notice a longer one
}

func newSocket(conn *websocket.Conn, network net.Conn) *socket {
	if secure, ok := network.(*tls.Conn); ok {
		network = secure.NetConn()
	}
	if tcp, ok := network.(*net.TCPConn); ok {
		limitUnsent(tcp)
	}
	return &socket{conn: conn, network: network}
}

func (s *socket) Read() ([]byte, error) {
	kind, reader, err := s.conn.Reader(context.Background())
	if err != nil {
		return nil, readError(err)
	}
	if kind != websocket.MessageBinary {
		return nil, errText
	}
	for size := 0; size < len(s.message); {
		n, err := reader.Read(s.message[size:])
		size += n
		// Only a bare io.EOF ends a message. A wrapped one is a cut connection.
		if err == io.EOF && size <= transport.MaxDatagram {
			return s.message[:size], nil
		}
		if err != nil && err != io.EOF {
			return nil, readError(err)
		}
	}
	return nil, transport.ErrTooLarge
}

func readError(err error) error {
	if websocket.CloseStatus(err) != -1 {
		return transport.ErrPeerClosed
	}
	return fmt.Errorf("websocket: %w", err)
}

func (s *socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageBinary, message)
}

// Close ignores failure, which leaves the connection closed all the same.
func (s *socket) Close() { _ = s.conn.Close(websocket.StatusNormalClosure, "") }

// Abort closes the network connection first, since closing TLS would write.
func (s *socket) Abort() {
	_ = s.network.Close()
	_ = s.conn.CloseNow()
}

package webtransport

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/foretick/foretick/transport"
)

const (
	// packetSize is the least that QUIC allows. It crosses any IPv6 path, whose MTU may be
	// 1,280 with 48 bytes of headers, and still holds the largest datagram.
	packetSize     = 1200
	maxHeaderBytes = 8 << 10
	noError        = quic.ApplicationErrorCode(http3.ErrCodeNoError)
)

// quicConfig allows the few small streams that HTTP/3 itself needs, and so
// bounds what a peer can make this side hold.
func quicConfig(handshakeTimeout, idleTimeout time.Duration) *quic.Config {
	const streamWindow, connWindow = 16 << 10, 32 << 10
	return &quic.Config{
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
		RequireStreamCreditRelease:       true,
		HandshakeIdleTimeout:             handshakeTimeout / 2, // QUIC allows twice this in all
		MaxIdleTimeout:                   idleTimeout,
		MaxIncomingStreams:               4,
		MaxIncomingUniStreams:            8,
		InitialStreamReceiveWindow:       streamWindow,
		MaxStreamReceiveWindow:           streamWindow,
		InitialConnectionReceiveWindow:   connWindow,
		MaxConnectionReceiveWindow:       connWindow,
		DisablePathMTUDiscovery:          true,
		InitialPacketSize:                packetSize,
	}
}

// A socket is a session as a pump.Socket. It owns the whole QUIC connection.
type socket struct {
	conn    *quic.Conn
	session *webtransport.Session
	request *http3.Stream // the stream that opened the session; nil in a client
}

func (s *socket) Read() ([]byte, error) {
	message, err := s.session.ReceiveDatagram(context.Background())
	if err == nil {
		return message, nil
	}
	if _, idle := errors.AsType[*quic.IdleTimeoutError](err); idle {
		return nil, transport.ErrTimeout
	}
	if _, broken := errors.AsType[*quic.TransportError](err); broken {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	return nil, transport.ErrPeerClosed
}

func (s *socket) Write(message []byte) error { return s.session.SendDatagram(message) }

func (s *socket) Close() {
	s.linger()
	// Ending the request stream is a clean close to Chromium, whereas the
	// library's own close also resets the stream, which it reports as a loss.
	if s.request != nil && s.request.Close() == nil {
		s.pause()
	}
	s.Abort()
}

// linger waits for QUIC's own queue to empty, since a close would overtake it.
// The queue is hidden, so the sign is little but acks sent for several pauses in a
// row. One is not enough, since a busy peer may be that slow to acknowledge.
func (s *socket) linger() {
	const enough = 5
	for quiet := 0; quiet < enough; quiet++ {
		before := s.conn.ConnectionStats().BytesSent
		if !s.pause() {
			return
		}
		if s.conn.ConnectionStats().BytesSent-before >= transport.MaxDatagram {
			quiet = -1
		}
	}
}

// pause waits long enough for a packet to be acknowledged, and reports whether
// the connection is still open.
func (s *socket) pause() bool {
	const ackDelay = 30 * time.Millisecond
	select {
	case <-time.After(2*s.conn.ConnectionStats().SmoothedRTT + ackDelay):
		return true
	case <-s.conn.Context().Done():
		return false
	}
}

func (s *socket) Abort() { abort(s.conn) }

func abort(conn *quic.Conn) { _ = conn.CloseWithError(noError, "") }

//go:build !linux || portable

package udp

import (
	"errors"
	"net"
	"net/netip"
	"time"
)

// gatherTime is zero because arrival times are taken in the reader, which must
// therefore always be waiting.
const gatherTime = 0

// A route is only the far end of a path here: the system chooses the near one.
type route struct {
	remote netip.AddrPort
}

// A batch is the packets of one read or write, each with its own system call.
type batch struct {
	packets [batchSize]packet
	length  int
}

// A socket is the portable form of the one in socket_linux.go, which documents
// the methods. The build tag "portable" selects it on Linux, to test it there.
type socket struct {
	conn *net.UDPConn
}

func newSocket(conn *net.UDPConn) (*socket, error) { return &socket{conn: conn}, nil }

func (s *socket) wait() bool { return true }

// read waits for one packet.
func (s *socket) read(b *batch) error {
	b.length = 0
	p := &b.packets[0]
	n, from, err := s.conn.ReadFromUDPAddrPort(p.buf[:])
	if errors.Is(err, net.ErrClosed) {
		return err
	}
	// Windows reports an oversized packet as an error with the bytes that fit.
	if err == nil || n > 0 {
		p.data, p.at = p.buf[:n], time.Now()
		p.route = route{remote: netip.AddrPortFrom(from.Addr().Unmap(), from.Port())}
		b.length = 1
	}
	return nil
}

func (s *socket) write(b *batch, patience time.Duration) (failed int) {
	if b.length > 0 && s.conn.SetWriteDeadline(time.Now().Add(max(patience, 100*time.Millisecond))) != nil {
		return b.length
	}
	for i := range b.length {
		if _, err := s.conn.WriteToUDPAddrPort(b.packets[i].data, b.packets[i].route.remote); err != nil {
			failed++
		}
	}
	return failed
}

func (s *socket) interrupt() { _ = s.conn.Close() }

func (s *socket) close() error { return nil }

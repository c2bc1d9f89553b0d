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

// A route is the two ends of a path.
type route struct {
	remote netip.AddrPort
	// near is the control message that named the local address. Every system takes the
	// same message back with a packet, as the address to send from.
	near     [64]byte
	nearSize int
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

func newSocket(conn *net.UDPConn) (*socket, error) {
	if local := conn.LocalAddr().(*net.UDPAddr).IP; local.IsUnspecified() {
		// A system that refuses chooses the address itself, which is right if it has only one.
		_ = reportLocalAddresses(conn, local.To4() == nil)
	}
	return &socket{conn: conn}, nil
}

func (s *socket) wait() bool { return true }

// read waits for one packet.
func (s *socket) read(b *batch) error {
	b.length = 0
	p := &b.packets[0]
	p.route = route{}
	n, nearSize, _, from, err := s.conn.ReadMsgUDPAddrPort(p.buf[:], p.route.near[:])
	if errors.Is(err, net.ErrClosed) {
		return err
	}
	// Windows reports an oversized packet as an error with the bytes that fit.
	if err == nil || n > 0 {
		p.data, p.at = p.buf[:n], time.Now()
		p.route.remote, p.route.nearSize = netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), nearSize
		b.length = 1
	}
	return nil
}

func (s *socket) write(b *batch, patience time.Duration) (failed int) {
	if b.length > 0 && s.conn.SetWriteDeadline(time.Now().Add(max(patience, 100*time.Millisecond))) != nil {
		return b.length
	}
	for i := range b.length {
		p := &b.packets[i]
		_, _, err := s.conn.WriteMsgUDPAddrPort(p.data, p.route.near[:p.route.nearSize], p.route.remote)
		if err != nil { // the machine may have lost that address
			_, err = s.conn.WriteToUDPAddrPort(p.data, p.route.remote)
		}
		if err != nil {
			failed++
		}
	}
	return failed
}

func (s *socket) interrupt() { _ = s.conn.Close() }

func (s *socket) close() error { return nil }

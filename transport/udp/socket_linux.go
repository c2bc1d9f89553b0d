//go:build !portable

package udp

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// gatherTime is how long the reader sleeps after finding packets. It delays no
// tick, since a drain reads the socket too, and the kernel keeps arrival times.
const gatherTime = 5 * time.Millisecond

// A socket is a UDP socket kept out of the runtime's poller, which would wake a
// thread for every packet even while nobody is reading.
type socket struct {
	fd          int
	alarm       int // an eventfd that ends wait
	ipv6        bool
	interrupted atomic.Bool
}

// newSocket takes over conn's descriptor and closes conn.
func newSocket(conn *net.UDPConn) (*socket, error) {
	wildcard := conn.LocalAddr().(*net.UDPAddr).IP.IsUnspecified()
	s := &socket{fd: -1, alarm: -1}
	if err := errors.Join(s.adopt(conn), conn.Close(), s.configure(wildcard)); err != nil {
		_ = s.close()
		return nil, err
	}
	return s, nil
}

func (s *socket) adopt(conn *net.UDPConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var dupErr error
	err = raw.Control(func(fd uintptr) { s.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	return errors.Join(err, os.NewSyscallError("dup", dupErr))
}

func (s *socket) configure(wildcard bool) error {
	family, err := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return os.NewSyscallError("getsockopt", err)
	}
	s.ipv6 = family == unix.AF_INET6
	if s.alarm, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err != nil {
		return os.NewSyscallError("eventfd", err)
	}
	switch {
	case wildcard && s.ipv6:
		err = unix.SetsockoptInt(s.fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
	case wildcard:
		err = unix.SetsockoptInt(s.fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
	}
	err = errors.Join(err, unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1))
	return os.NewSyscallError("setsockopt", err)
}

// wait blocks until there may be a packet, and returns false once interrupted.
func (s *socket) wait() bool {
	fds := [...]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}, {Fd: int32(s.alarm), Events: unix.POLLIN}}
	_, _ = unix.Poll(fds[:], -1) // a signal only causes an empty read
	return !s.interrupted.Load()
}

// read fills b with what has arrived, without waiting.
func (s *socket) read(b *batch) error {
	b.length = 0
	if s.interrupted.Load() {
		return net.ErrClosed
	}
	b.headers.prepareRead(&b.packets)
	n, errno := s.call(unix.SYS_RECVMMSG, b.headers.messages[:])
	if errno == 0 {
		b.length = n
		b.headers.finishRead(b.packets[:n], time.Now())
	}
	return nil
}

// write sends b and returns how many packets the kernel refused. If its buffer
// is full, write waits for room until patience runs out.
func (s *socket) write(b *batch, patience time.Duration) (failed int) {
	rest := b.headers.prepareWrite(b.packets[:b.length], s.ipv6)
	deadline := time.Now().Add(patience)
	for len(rest) > 0 {
		n, errno := s.call(unix.SYS_SENDMMSG, rest)
		switch errno {
		case 0:
			rest = rest[n:]
		case unix.EINTR:
		case unix.EAGAIN:
			left := time.Until(deadline).Milliseconds()
			if left <= 0 {
				return failed + len(rest)
			}
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLOUT}}, int(left))
		default: // one peer's route has failed
			failed++
			rest = rest[1:]
		}
	}
	return failed
}

func (s *socket) call(trap uintptr, messages []mmsghdr) (int, unix.Errno) {
	n, _, errno := unix.Syscall6(trap, uintptr(s.fd),
		uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)), unix.MSG_DONTWAIT, 0, 0)
	return int(n), errno
}

// interrupt ends all reading.
func (s *socket) interrupt() {
	s.interrupted.Store(true)
	_, _ = unix.Write(s.alarm, []byte{1, 0, 0, 0, 0, 0, 0, 1}) // any count but zero
}

// close frees the descriptors, once nothing else is using them.
func (s *socket) close() error { return errors.Join(unix.Close(s.fd), unix.Close(s.alarm)) }

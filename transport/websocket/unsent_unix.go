//go:build linux || darwin

package websocket

import (
	"net"

	"golang.org/x/sys/unix"
)

// limitUnsent keeps stale frames out of the kernel, where they could not be
// dropped. It limits only bytes not yet sent, so a long fast link stays full.
// A connection works without it, so failure is ignored.
func limitUnsent(conn *net.TCPConn) {
	const unsentBytes = 2048
	raw, err := conn.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, unsentBytes)
	})
}

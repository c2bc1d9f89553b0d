//go:build !linux && !darwin

package websocket

import "net"

// limitUnsent keeps stale frames out of the kernel, where they could not be
// dropped. A connection works without it, so failure is ignored.
func limitUnsent(conn *net.TCPConn) { _ = conn.SetWriteBuffer(32 << 10) }

//go:build (!linux || portable) && !windows

package udp

import (
	"net"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// reportLocalAddresses has each packet come with the address that it was sent to.
func reportLocalAddresses(conn *net.UDPConn, isIPv6 bool) error {
	if isIPv6 {
		return ipv6.NewPacketConn(conn).SetControlMessage(ipv6.FlagDst, true)
	}
	return ipv4.NewPacketConn(conn).SetControlMessage(ipv4.FlagDst, true)
}

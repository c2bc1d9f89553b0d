package udp

import (
	"errors"
	"net"

	"golang.org/x/sys/windows"
)

// reportLocalAddresses has each packet come with the address that it was sent to. An IPv6
// socket also takes IPv4, and needs the option of each.
func reportLocalAddresses(conn *net.UDPConn, isIPv6 bool) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var refused error
	err = raw.Control(func(fd uintptr) {
		refused = windows.SetsockoptInt(windows.Handle(fd), windows.IPPROTO_IP, windows.IP_PKTINFO, 1)
		if isIPv6 {
			refused = errors.Join(refused, windows.SetsockoptInt(windows.Handle(fd), windows.IPPROTO_IPV6, windows.IPV6_PKTINFO, 1))
		}
	})
	return errors.Join(err, refused)
}

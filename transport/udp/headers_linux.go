//go:build !portable

package udp

import (
	"encoding/binary"
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A route is both ends of a path. A socket bound to every address must answer
// from the one that the peer chose, or the peer ignores the answer.
type route struct {
	remote netip.AddrPort
	local  netip.Addr // zero to let the system choose
	scope  uint32     // the interface of a link-local remote
}

// A batch is the packets of one system call.
type batch struct {
	packets [batchSize]packet
	length  int
	headers headers
}

// maxAge bounds the damage when the wall clock, which stamps packets, is set.
const maxAge = time.Second

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	size uint32
}

// headers is what recvmmsg and sendmmsg need to know about a batch.
type headers struct {
	messages [batchSize]mmsghdr
	vectors  [batchSize]unix.Iovec
	names    [batchSize]unix.RawSockaddrInet6 // large enough for either family
	controls [batchSize]control
}

// control has room for a timestamp and a local address, suitably aligned.
type control [10]uint64

func (c *control) bytes() []byte { return (*[unsafe.Sizeof(*c)]byte)(unsafe.Pointer(c))[:] }

// point aims message i at data and at its own name and control.
func (h *headers) point(i int, data []byte, nameSize, controlSize int) {
	h.vectors[i].Base = unsafe.SliceData(data)
	h.vectors[i].SetLen(len(data))
	m := &h.messages[i]
	m.Name, m.Namelen = (*byte)(unsafe.Pointer(&h.names[i])), uint32(nameSize)
	m.Iov, m.Iovlen = &h.vectors[i], 1
	m.Control = &h.controls[i].bytes()[0]
	m.SetControllen(controlSize)
}

func (h *headers) prepareRead(packets *[batchSize]packet) {
	for i := range packets {
		h.point(i, packets[i].buf[:], unix.SizeofSockaddrInet6, len(h.controls[i].bytes()))
	}
}

func (h *headers) finishRead(packets []packet, now time.Time) {
	for i := range packets {
		p, m := &packets[i], &h.messages[i]
		p.data, p.at, p.route = p.buf[:m.size], now, readName(&h.names[i])
		readControl(p, h.controls[i].bytes()[:m.Controllen])
	}
}

func (h *headers) prepareWrite(packets []packet, ipv6 bool) []mmsghdr {
	for i := range packets {
		p := &packets[i]
		h.point(i, p.data, writeName(&h.names[i], p.route, ipv6), writeControl(&h.controls[i], p.route.local, ipv6))
	}
	return h.messages[:len(packets)]
}

// portBytes exposes a socket address's port, which is big-endian on every CPU.
func portBytes(name *unix.RawSockaddrInet6) []byte { return (*[2]byte)(unsafe.Pointer(&name.Port))[:] }

func readName(name *unix.RawSockaddrInet6) route {
	port := binary.BigEndian.Uint16(portBytes(name))
	if name.Family == unix.AF_INET {
		ip := netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr)
		return route{remote: netip.AddrPortFrom(ip, port)}
	}
	return route{remote: netip.AddrPortFrom(netip.AddrFrom16(name.Addr).Unmap(), port), scope: name.Scope_id}
}

func writeName(name *unix.RawSockaddrInet6, to route, ipv6 bool) (size int) {
	if ipv6 {
		*name = unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: to.remote.Addr().As16(), Scope_id: to.scope}
		size = unix.SizeofSockaddrInet6
	} else {
		*(*unix.RawSockaddrInet4)(unsafe.Pointer(name)) = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: to.remote.Addr().As4()}
		size = unix.SizeofSockaddrInet4
	}
	binary.BigEndian.PutUint16(portBytes(name), to.remote.Port())
	return size
}

// readControl moves p.at back to the kernel's time, and notes the local address.
func readControl(p *packet, rest []byte) {
	for len(rest) > unix.CmsgLen(0) {
		header := (*unix.Cmsghdr)(unsafe.Pointer(&rest[0]))
		data := unsafe.Pointer(&rest[unix.CmsgLen(0)])
		switch {
		case header.Level == unix.SOL_SOCKET && header.Type == unix.SCM_TIMESTAMPNS:
			age := time.Duration(p.at.UnixNano() - (*unix.Timespec)(data).Nano())
			p.at = p.at.Add(-min(max(age, 0), maxAge))
		case header.Level == unix.IPPROTO_IPV6 && header.Type == unix.IPV6_PKTINFO:
			p.route.local = netip.AddrFrom16((*unix.Inet6Pktinfo)(data).Addr)
		case header.Level == unix.IPPROTO_IP && header.Type == unix.IP_PKTINFO:
			p.route.local = netip.AddrFrom4((*unix.Inet4Pktinfo)(data).Spec_dst)
		}
		rest = rest[min(unix.CmsgSpace(int(header.Len)-unix.CmsgLen(0)), len(rest)):]
	}
}

func writeControl(c *control, local netip.Addr, ipv6 bool) (size int) {
	if !local.IsValid() {
		return 0
	}
	header := (*unix.Cmsghdr)(unsafe.Pointer(c))
	data := unsafe.Pointer(&c.bytes()[unix.CmsgLen(0)])
	if ipv6 {
		header.Level, header.Type, size = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.SizeofInet6Pktinfo
		*(*unix.Inet6Pktinfo)(data) = unix.Inet6Pktinfo{Addr: local.As16()}
	} else {
		header.Level, header.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*(*unix.Inet4Pktinfo)(data) = unix.Inet4Pktinfo{Spec_dst: local.As4()}
	}
	header.SetLen(unix.CmsgLen(size))
	return unix.CmsgSpace(size)
}

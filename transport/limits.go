package transport

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bounds what the network can make a [Hub] spend. A field left at zero
// takes the default given in brackets. Each limit has a counter in [Stats].
//
// An address is an IPv4 address or an IPv6 /64. Every rate allows a burst of
// one second's worth.
type Limits struct {
	Connections           int // open or half-open, over all worlds [8,192]
	ConnectionsPerAddress int // [32]

	HandshakesPerSecond           int // [1,000]
	HandshakesPerSecondPerAddress int // [32]
	HalfOpen                      int // handshakes begun and not finished [1,024]

	// LimitLoopback applies the limits for one address to loopback too. It is
	// otherwise exempt, for the sake of load tests and local proxies.
	LimitLoopback bool

	PacketsPerSecond int // from one connection [500]
	BytesPerSecond   int // from one connection [131,072]
	QueuedDatagrams  int // for one connection, in each direction [64]

	HandshakeTimeout time.Duration // [5 s]
	IdleTimeout      time.Duration // with nothing received [60 s]
	WriteTimeout     time.Duration // for a blocked socket to take one datagram [10 s]
}

// MaxReserved is the most that HalfOpen and QueuedDatagrams of [Limits] may be, since room
// for them is set aside before it is used.
const MaxReserved = 1 << 20

func (l Limits) withDefaults() Limits {
	l.Connections = cmp.Or(l.Connections, 8192)
	l.ConnectionsPerAddress = cmp.Or(l.ConnectionsPerAddress, 32)
	l.HandshakesPerSecond = cmp.Or(l.HandshakesPerSecond, 1000)
	l.HandshakesPerSecondPerAddress = cmp.Or(l.HandshakesPerSecondPerAddress, 32)
	l.HalfOpen = cmp.Or(l.HalfOpen, 1024)
	l.PacketsPerSecond = cmp.Or(l.PacketsPerSecond, 500)
	l.BytesPerSecond = cmp.Or(l.BytesPerSecond, 128<<10)
	l.QueuedDatagrams = cmp.Or(l.QueuedDatagrams, 64)
	l.HandshakeTimeout = cmp.Or(l.HandshakeTimeout, 5*time.Second)
	l.IdleTimeout = cmp.Or(l.IdleTimeout, time.Minute)
	l.WriteTimeout = cmp.Or(l.WriteTimeout, 10*time.Second)
	return l
}

func (l Limits) validate() error {
	return cmp.Or(
		atLeast("Connections", l.Connections, 1),
		atLeast("ConnectionsPerAddress", l.ConnectionsPerAddress, 1),
		atLeast("HandshakesPerSecond", l.HandshakesPerSecond, 1),
		atLeast("HandshakesPerSecondPerAddress", l.HandshakesPerSecondPerAddress, 1),
		atLeast("HalfOpen", l.HalfOpen, 1),
		atMost("HalfOpen", l.HalfOpen, MaxReserved),
		atLeast("PacketsPerSecond", l.PacketsPerSecond, 1),
		atLeast("BytesPerSecond", l.BytesPerSecond, MaxDatagram),
		atLeast("QueuedDatagrams", l.QueuedDatagrams, 1),
		atMost("QueuedDatagrams", l.QueuedDatagrams, MaxReserved),
		atLeast("HandshakeTimeout", l.HandshakeTimeout, time.Millisecond),
		atLeast("IdleTimeout", l.IdleTimeout, time.Millisecond),
		atLeast("WriteTimeout", l.WriteTimeout, time.Millisecond),
	)
}

func atMost(name string, value, most int) error {
	if value > most {
		return fmt.Errorf("transport: the limit %s is %d and must be at most %d", name, value, most)
	}
	return nil
}

func atLeast[T int | time.Duration](name string, value, least T) error {
	if value < least {
		return fmt.Errorf("transport: the limit %s is %v and must be at least %v", name, value, least)
	}
	return nil
}

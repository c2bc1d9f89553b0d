package host

import (
	"cmp"
	"time"

	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/transport"
)

// limitFlags bound what clients can make a server spend. One left at zero keeps
// the default, which its placeholder shows.
type limitFlags struct {
	MaxPlayers     int           `placeholder:"N" help:"Players in each world. There is no limit by default."`
	MaxSpectators  int           `placeholder:"32" help:"Spectators in each world, if the game takes any."`
	SpectatorDelay time.Duration `placeholder:"TIME" help:"Keep spectators this far behind the players, up to 30m."`
	Grace          time.Duration `placeholder:"30s" help:"How long a dropped player waits for its client. A negative time is none."`
	Timeout        time.Duration `placeholder:"10s" help:"How long a client may be silent."`

	JoinTimeout time.Duration `placeholder:"5m" help:"How long a joining client may make no progress with the game's assets."`
	MaxMessage  int           `placeholder:"65536" help:"Bytes in one message from a client."`
	MaxQueued   int           `placeholder:"4194304" help:"Bytes of reliable data that may wait for one client."`
	TapeMemory  int           `placeholder:"268435456" help:"Bytes of the past that each world may keep for spectators and kill cams."`

	MaxConnections           int  `placeholder:"8192" help:"Connections over all worlds."`
	MaxConnectionsPerAddress int  `placeholder:"32" help:"Connections from one IPv4 address or IPv6 /64."`
	MaxHandshakes            int  `placeholder:"1000" help:"Handshakes a second."`
	MaxHandshakesPerAddress  int  `placeholder:"32" help:"Handshakes a second from one address."`
	MaxHalfOpen              int  `placeholder:"1024" help:"Handshakes begun and not finished."`
	MaxPackets               int  `placeholder:"500" help:"Packets a second from one connection."`
	MaxBytes                 int  `placeholder:"131072" help:"Bytes a second from one connection."`
	MaxQueuedDatagrams       int  `placeholder:"64" help:"Datagrams that may wait for one connection, in each direction."`
	LimitLoopback            bool `help:"Apply the limits for one address to loopback too."`

	HandshakeTimeout time.Duration `placeholder:"5s" help:"How long a handshake may take."`
	WriteTimeout     time.Duration `placeholder:"10s" help:"How long a socket may refuse to take a datagram."`
}

func (f *limitFlags) check() error {
	return cmp.Or(
		atLeast("--max-players", f.MaxPlayers, 0),
		atLeast("--max-spectators", f.MaxSpectators, 0),
		atLeast("--spectator-delay", f.SpectatorDelay, 0),
		atLeast("--timeout", f.Timeout, 0),
		atLeast("--join-timeout", f.JoinTimeout, 0),
		atLeast("--max-message", f.MaxMessage, 0),
		atLeast("--max-queued", f.MaxQueued, 0),
		atLeast("--tape-memory", f.TapeMemory, 0),
		atLeast("--max-connections", f.MaxConnections, 0),
		atLeast("--max-connections-per-address", f.MaxConnectionsPerAddress, 0),
		atLeast("--max-handshakes", f.MaxHandshakes, 0),
		atLeast("--max-handshakes-per-address", f.MaxHandshakesPerAddress, 0),
		within("--max-half-open", f.MaxHalfOpen, 0, transport.MaxReserved),
		atLeast("--max-packets", f.MaxPackets, 0),
		zeroOrAtLeast("--max-bytes", f.MaxBytes, transport.MaxDatagram),
		within("--max-queued-datagrams", f.MaxQueuedDatagrams, 0, transport.MaxReserved),
		zeroOrAtLeast("--handshake-timeout", f.HandshakeTimeout, time.Millisecond),
		zeroOrAtLeast("--write-timeout", f.WriteTimeout, time.Millisecond),
	)
}

// zeroOrAtLeast lets zero through, which stands for the default.
func zeroOrAtLeast[T int | time.Duration](flag string, value, low T) error {
	return atLeast(flag, cmp.Or(value, low), low)
}

func (f *limitFlags) apply(config server.Config) server.Config {
	config.MaxPlayers = cmp.Or(f.MaxPlayers, config.MaxPlayers)
	config.MaxSpectators = cmp.Or(f.MaxSpectators, config.MaxSpectators)
	config.SpectatorDelay = cmp.Or(f.SpectatorDelay, config.SpectatorDelay)
	config.Grace = cmp.Or(f.Grace, config.Grace)
	config.Timeout = cmp.Or(f.Timeout, config.Timeout)
	config.JoinTimeout = cmp.Or(f.JoinTimeout, config.JoinTimeout)
	config.MaxMessage = cmp.Or(f.MaxMessage, config.MaxMessage)
	config.MaxQueued = cmp.Or(f.MaxQueued, config.MaxQueued)
	config.TapeMemory = cmp.Or(f.TapeMemory, config.TapeMemory)
	return config
}

func (f *limitFlags) transport() transport.Limits {
	return transport.Limits{
		Connections:                   f.MaxConnections,
		ConnectionsPerAddress:         f.MaxConnectionsPerAddress,
		HandshakesPerSecond:           f.MaxHandshakes,
		HandshakesPerSecondPerAddress: f.MaxHandshakesPerAddress,
		HalfOpen:                      f.MaxHalfOpen,
		LimitLoopback:                 f.LimitLoopback,
		PacketsPerSecond:              f.MaxPackets,
		BytesPerSecond:                f.MaxBytes,
		QueuedDatagrams:               f.MaxQueuedDatagrams,
		HandshakeTimeout:              f.HandshakeTimeout,
		WriteTimeout:                  f.WriteTimeout,
		// The world's own time-out must come first, since it tells the client why.
		IdleTimeout: max(time.Minute, 2*f.Timeout),
	}
}

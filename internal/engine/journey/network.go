package journey

import (
	"time"

	"github.com/foretick/foretick/internal/engine/handshake"
)

// Network makes a journey's connections. No method may wait.
type Network interface {
	// Dial asks the line's server for the way to its world, and opens its transport. It
	// ends in a call of [Line.Open] or [Line.Fail], at once or later.
	Dial(*Line)
	// Hangup closes a line, or stops its dialling, and stops its fetches. What has been
	// sent should still leave. It is called once for each line.
	Hangup(*Line)
	// Fetch gets an asset over HTTP from a line's server. It ends in a call of the
	// download's Finish or Fail.
	Fetch(*Line, *handshake.Download)
}

// Line is one connection that a journey has asked for. The network calls its methods on
// the journey's goroutine, and they do nothing once it has been hung up.
type Line struct {
	// Serial numbers the lines of a journey from 1.
	Serial                int
	URL, World, Transport string
	// NeedsToken means that the client will show its token, which may have to be a new one.
	NeedsToken bool
	// AskWithin is how long the server has to give the way, and OpenWithin how long the
	// transport then has to open.
	AskWithin, OpenWithin time.Duration

	send    func(datagram []byte)
	http    bool
	receive func(at time.Duration, datagram []byte)
	failure error
	kind    Failure
	closed  bool
}

// Failure says what went wrong with a line.
type Failure uint8

const (
	// TransportFailed means that this transport did not open, or broke. Another may work.
	TransportFailed Failure = iota
	// Unreachable means that the server did not give the way.
	Unreachable
	// Refused means that it would not, and that asking again will not help.
	Refused
)

// Open says that the line is open. Send must copy the datagram if it keeps it. With http,
// the server offers its assets to [Network.Fetch].
func (l *Line) Open(send func(datagram []byte), http bool) { l.send, l.http = send, http }

// Receive takes a datagram that arrived at a time.
func (l *Line) Receive(at time.Duration, datagram []byte) {
	if l.receive != nil {
		l.receive(at, datagram)
	}
}

// Fail says that the line could not be opened, or has broken.
func (l *Line) Fail(kind Failure, cause error) {
	if l.failure == nil {
		l.kind, l.failure = kind, cause
	}
}

func (l *Line) close() *Line {
	l.closed, l.receive = true, nil
	return l
}

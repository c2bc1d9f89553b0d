package native

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/transport"
)

// network gives a journey real sockets. All that waits runs on other goroutines.
type network struct {
	dialer dialer
	cache  assetCache
	epoch  time.Time
	// poll is a context that has ended, with which Receive never waits.
	poll context.Context

	sockets map[*journey.Line]*socket
	// dialled is signalled when a socket's dialling ends.
	dialled chan struct{}
	// lastFailure is that of the last dialling that failed.
	lastFailure error
	closing     sync.WaitGroup
}

// socket is one line's connection.
type socket struct {
	// ctx ends when the line is hung up.
	ctx    context.Context
	cancel context.CancelFunc
	// done is closed when the dialling ends, after which its outcome may be read.
	done chan struct{}
	outcome
	reported bool
}

// outcome is what came of dialling: a connection, or an error.
type outcome struct {
	conn transport.Client
	// assets is where the server offers its assets, or nil.
	assets  *url.URL
	err     error
	failure journey.Failure
}

func newNetwork(d dialer, cache assetCache) *network {
	poll, cancel := context.WithCancel(context.Background())
	cancel()
	return &network{dialer: d, cache: cache, epoch: time.Now(), poll: poll, sockets: map[*journey.Line]*socket{}, dialled: make(chan struct{}, 1)}
}

func (n *network) Dial(line *journey.Line) {
	s := &socket{done: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	n.sockets[line] = s
	go func() {
		s.outcome = n.dialer.dial(s.ctx, line)
		close(s.done)
		select {
		case n.dialled <- struct{}{}:
		default:
		}
	}()
}

func (n *network) Hangup(line *journey.Line) {
	s := n.sockets[line]
	delete(n.sockets, line)
	s.cancel()
	n.closing.Go(func() {
		<-s.done
		if s.conn != nil {
			_ = s.conn.Close() // the server times out a connection that does not close cleanly
		}
	})
}

func (n *network) Fetch(line *journey.Line, d *handshake.Download) {
	s := n.sockets[line]
	go n.cache.fetch(s.ctx, &http.Client{Transport: n.dialer.http()}, s.assets, d)
}

// deliver tells each line what has happened to it since the last call.
func (n *network) deliver() {
	for line, s := range n.sockets {
		select {
		case <-s.done:
			n.report(line, s)
			n.receive(line, s)
		default:
		}
	}
}

func (n *network) report(line *journey.Line, s *socket) {
	switch {
	case s.reported:
	case s.err != nil:
		line.Fail(s.failure, s.err)
		n.lastFailure = s.err
	default:
		line.Open(func(datagram []byte) {
			_ = s.conn.Send(datagram) // Receive reports a socket that has failed
		}, s.assets != nil)
	}
	s.reported = true
}

func (n *network) receive(line *journey.Line, s *socket) {
	for s.err == nil {
		datagram, err := s.conn.Receive(n.poll)
		if err != nil {
			if !errors.Is(err, context.Canceled) {
				line.Fail(journey.TransportFailed, err)
			}
			return
		}
		line.Receive(datagram.At.Sub(n.epoch), datagram.Data)
	}
}

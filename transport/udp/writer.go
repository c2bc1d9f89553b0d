package udp

import (
	"context"
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
)

// writePatience is how long a batch waits for room in the kernel's buffer. All
// connections share the socket, and after this their frames are stale anyway.
const writePatience = 50 * time.Millisecond

// A request is what a world wants of a session. Each includes those before it.
type request uint8

const (
	requestNone request = iota
	requestFlush
	requestClose
)

// A writer is the list of sessions with something to send.
type writer struct {
	wake chan struct{}

	mu    sync.Mutex
	asked []*session

	// Only the writing goroutine touches these.
	jobs  []job
	batch batch
}

type job struct {
	session *session
	request request
}

func (w *writer) ask(s *session, r request) {
	w.mu.Lock()
	first := len(w.asked) == 0
	if s.pending == requestNone {
		w.asked = append(w.asked, s)
	}
	s.pending = max(s.pending, r)
	w.mu.Unlock()
	if first {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// take returns all that has been asked, valid until the next call.
func (w *writer) take() []job {
	clear(w.jobs)
	w.jobs = w.jobs[:0]
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.asked {
		w.jobs = append(w.jobs, job{s, s.pending})
		s.pending = requestNone
	}
	clear(w.asked)
	w.asked = w.asked[:0]
	return w.jobs
}

// writeAll serves requests until ctx is done, and then those that are left.
func (l *Listener) writeAll(ctx context.Context) {
	for {
		select {
		case <-l.writer.wake:
			l.writeAsked()
		case <-ctx.Done():
			l.writeAsked()
			return
		}
	}
}

func (l *Listener) writeAsked() {
	for jobs := l.writer.take(); len(jobs) > 0; {
		l.mu.Lock()
		for len(jobs) > 0 && l.fill(&l.writer.batch, jobs[0]) {
			jobs = jobs[1:]
		}
		l.mu.Unlock()
		l.send(&l.writer.batch, writePatience)
	}
}

// fill seals a session's queue into b, and returns false if b ran out of room.
func (l *Listener) fill(b *batch, j job) bool {
	s := j.session
	for !s.forgotten {
		if b.length+closeCopies > batchSize {
			return false
		}
		datagram, ok := s.port.Next(b.spare()[headerSize:headerSize])
		if !ok {
			break
		}
		if err := s.sealInto(b, s.route, kindData, datagram); err != nil {
			l.forget(s, err)
		}
	}
	if j.request == requestClose && !s.forgotten {
		for range closeCopies {
			_ = s.sealInto(b, s.route, kindClose, nil) // without it the peer times out
		}
		l.forget(s, transport.ErrClosed)
	}
	return true
}

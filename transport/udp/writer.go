package udp

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
)

// writePatience is how long a batch waits for room in the kernel's buffer. All
// connections share the socket, and after this their frames are stale anyway.
const writePatience = 50 * time.Millisecond

// mostWriters is about as many as can share one socket before they wait for its lock.
const mostWriters = 16

// A request is what a world wants of a session. Each includes those before it.
type request uint8

const (
	requestNone request = iota
	requestFlush
	requestClose
)

// A writer seals and sends for a share of the sessions, on a goroutine of its own.
// It holds no lock that another writer needs.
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

// newWriters returns one for each core.
func newWriters() []writer {
	writers := make([]writer, min(runtime.GOMAXPROCS(0), mostWriters))
	for i := range writers {
		writers[i].wake = make(chan struct{}, 1)
	}
	return writers
}

// nextWriter deals sessions out a batch at a time, so that a few players still need
// only one system call. The caller holds l.mu.
func (l *Listener) nextWriter() *writer {
	w := &l.writers[l.dealt/batchSize]
	l.dealt = (l.dealt + 1) % (batchSize * len(l.writers))
	return w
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

// writeAll serves w's requests until ctx is done, and then those that are left.
func (l *Listener) writeAll(ctx context.Context, w *writer) {
	for {
		select {
		case <-w.wake:
			l.writeAsked(w)
		case <-ctx.Done():
			l.writeAsked(w)
			return
		}
	}
}

func (l *Listener) writeAsked(w *writer) {
	for _, j := range w.take() {
		done, end := j.fill(&w.batch)
		for ; !done; done, end = j.fill(&w.batch) {
			l.send(&w.batch, writePatience)
		}
		if end != nil {
			l.mu.Lock()
			l.forget(j.session, end)
			l.mu.Unlock()
		}
	}
	l.send(&w.batch, writePatience)
}

// fill seals a session's queue into b. It is not done if b ran out of room. If the session
// is over, end says why.
func (j job) fill(b *batch) (done bool, end error) {
	s := j.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forgotten.Load() {
		return true, nil
	}
	for {
		if b.length+closeCopies > batchSize {
			return false, nil
		}
		datagram, ok := s.port.Next(b.spare()[headerSize:headerSize])
		if !ok {
			break
		}
		if err := s.sealInto(b, s.route, kindData, datagram); err != nil {
			return true, err
		}
	}
	if j.request != requestClose {
		return true, nil
	}
	for range closeCopies {
		_ = s.sealInto(b, s.route, kindClose, nil) // without it the peer times out
	}
	return true, transport.ErrClosed
}

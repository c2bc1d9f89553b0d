package recording

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// maxBacklog is how much may wait for a slow disk before a spool gives up.
const maxBacklog = 64 << 20

// ErrBacklog is returned by a spool whose disk has fallen too far behind.
var ErrBacklog = errors.New("the disk is too slow: more than 64 MB were waiting")

// Spool is a writer that never waits. Another goroutine hands each write on at
// once, so what a killed process loses is only what it had just written. After an
// error nothing more is handed on, and each call returns that error.
type Spool struct {
	out  io.WriteCloser
	wake chan struct{}
	done chan struct{}

	mu      sync.Mutex
	waiting []byte
	err     error
}

// Create makes a new file and a spool for it. It never replaces one that exists.
func Create(path string) (*Spool, error) {
	// A recording holds accounts and whatever the rules keep from players.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s already exists: remove it or choose another name", path)
	} else if err != nil {
		return nil, err
	}
	return NewSpool(file), nil
}

// NewSpool starts a spool that writes to out.
func NewSpool(out io.WriteCloser) *Spool {
	s := &Spool{out: out, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go s.drain()
	return s
}

func (s *Spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && len(s.waiting) > maxBacklog {
		s.err = ErrBacklog
	}
	if s.err != nil {
		return 0, s.err
	}
	s.waiting = append(s.waiting, p...)
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return len(p), nil
}

func (s *Spool) drain() {
	defer close(s.done)
	var batch []byte
	for range s.wake {
		s.mu.Lock()
		batch, s.waiting = s.waiting, batch[:0]
		s.mu.Unlock()
		if _, err := s.out.Write(batch); err != nil {
			s.mu.Lock()
			s.err, s.waiting = err, nil
			s.mu.Unlock()
			return
		}
	}
}

// Close waits for all to be written, and returns the first error. It must be the
// last call.
func (s *Spool) Close() error {
	close(s.wake)
	<-s.done
	return errors.Join(s.err, s.out.Close())
}

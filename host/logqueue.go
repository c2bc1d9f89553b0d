package host

import (
	"bytes"
	"io"
	"sync/atomic"
	"time"
)

// logQueue keeps a slow reader of the log from holding up a tick. Lines that do
// not fit are dropped and counted.
type logQueue struct {
	lines   chan []byte // nil marks the end
	done    chan struct{}
	dropped atomic.Uint64
}

func newLogQueue(out io.Writer) *logQueue {
	q := &logQueue{lines: make(chan []byte, 8192), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for line := <-q.lines; line != nil; line = <-q.lines {
			if _, err := out.Write(line); err != nil {
				q.dropped.Add(1)
			}
		}
	}()
	return q
}

func (q *logQueue) Write(line []byte) (int, error) {
	select {
	case q.lines <- bytes.Clone(line):
	default:
		q.dropped.Add(1)
	}
	return len(line), nil
}

// close waits a short while for the queue to empty.
func (q *logQueue) close() {
	patience := time.After(stopPatience)
	select {
	case q.lines <- nil:
	case <-patience:
		return
	}
	select {
	case <-q.done:
	case <-patience:
	}
}

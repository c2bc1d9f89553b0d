// Package node is one server of a realm, as state machines that do no I/O: a [Node], which
// keeps the lease, and a [World] for each run that is placed on it.
//
// A machine never waits. For anything that needs the store it has its [Driver] run a job,
// which is a call of package ledger, and the job posts its outcome back. Package host drives
// the machines with goroutines and sockets, and package realmlab on virtual time.
package node

import (
	"context"
	"sync"
	"time"

	"github.com/foretick/foretick/server"
)

// Driver runs a node's machines and jobs. Any of them may call it.
type Driver interface {
	// Now is the time since any fixed moment, and Wall the time of day.
	Now() time.Duration
	Wall() time.Time
	// Go runs a job beside the machines. Its context ends when the process does.
	Go(job func(ctx context.Context))
	// Run updates a machine from now until it is done. It returns a function that has the
	// machine updated soon, which anyone may call.
	Run(m Machine) (wake func(), err error)
}

// Machine is a state machine. Its methods are called one at a time.
type Machine interface {
	// Update does what is due, and returns when to call it again, or that it is done.
	Update(now time.Duration) (next time.Duration, done bool)
}

// Endpoint is a machine that takes connections. Before each Update, its driver hands its server
// what has arrived for its name. A new connection brings the next Update forward.
type Endpoint interface {
	Machine
	Name() string
	Server() *server.Server
}

// mailbox holds work for a machine, from other goroutines.
type mailbox struct {
	driver Driver

	mu     sync.Mutex
	queued []func()
	wake   func()
}

// run has the driver run the mailbox's machine.
func (m *mailbox) run(machine Machine) error {
	wake, err := m.driver.Run(machine)
	if err != nil {
		return err
	}
	m.mu.Lock()
	m.wake = wake
	m.mu.Unlock()
	wake() // for what was posted meanwhile
	return nil
}

// queue has f run in the machine's next update.
func (m *mailbox) queue(f func()) (wake func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queued = append(m.queued, f)
	return m.wake
}

// post is queue, and brings that update forward.
func (m *mailbox) post(f func()) {
	if wake := m.queue(f); wake != nil {
		wake()
	}
}

// do runs a job, and then on the machine the function that it returns.
func (m *mailbox) do(job func(ctx context.Context) (then func())) {
	m.driver.Go(func(ctx context.Context) { m.post(job(ctx)) })
}

// serve runs what has been posted.
func (m *mailbox) serve() {
	m.mu.Lock()
	queued := m.queued
	m.queued = nil
	m.mu.Unlock()
	for _, f := range queued {
		f()
	}
}

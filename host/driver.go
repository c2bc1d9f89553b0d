package host

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/node"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/transport"
)

// nodeDriver is a [node.Driver] with the real clock, goroutines and sockets.
type nodeDriver struct {
	hub   *transport.Hub
	epoch time.Time
	// ctx ends when the node has stopped.
	ctx            context.Context
	cancel         context.CancelFunc
	machines, jobs sync.WaitGroup
	types          map[string]*typeMeters

	mu sync.Mutex
	// closers are run when the endpoint of their name is done, and failures is what they returned.
	closers  map[string]func() error
	failures error
}

func newNodeDriver(hub *transport.Hub, types []realm.Type) *nodeDriver {
	d := &nodeDriver{hub: hub, epoch: time.Now(), types: map[string]*typeMeters{}, closers: map[string]func() error{}}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	for _, t := range types {
		d.types[t.Name] = newTypeMeters()
	}
	return d
}

func (d *nodeDriver) Now() time.Duration { return time.Since(d.epoch) }
func (d *nodeDriver) Wall() time.Time    { return time.Now() }

func (d *nodeDriver) Go(job func(context.Context)) { d.jobs.Go(func() { job(d.ctx) }) }

func (d *nodeDriver) Run(m node.Machine) (wake func(), err error) {
	woken := make(chan struct{}, 1)
	if e, ok := m.(node.Endpoint); ok {
		endpoint, err := d.hub.Open(e.Name())
		if err != nil {
			return nil, err
		}
		d.machines.Go(func() { d.serve(e, endpoint, woken) })
	} else {
		d.machines.Go(func() { d.drive(m.Update, woken, nil) })
	}
	return func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}, nil
}

// drive updates a machine until it is done, or for a last time when the driver is closed.
func (d *nodeDriver) drive(update func(now time.Duration) (next time.Duration, done bool), woken, arrivals <-chan struct{}) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for last := false; !last; {
		select {
		case <-timer.C:
		case <-woken:
		case <-arrivals:
		case <-d.ctx.Done():
			last = true
		}
		next, done := update(d.Now())
		last = last || done
		timer.Reset(next - d.Now())
	}
}

// serve drives a machine with the network around it.
func (d *nodeDriver) serve(e node.Endpoint, endpoint *transport.Endpoint, woken <-chan struct{}) {
	defer d.runCloser(e.Name())
	defer endpoint.Close()
	conns, s := connections{}, e.Server()
	var meters *runMeters
	if w, ok := e.(*node.World); ok {
		meters = d.types[w.Run().Type].start(w.Run().World().String(), (*sim.World)(s.World()).Setup().Rate.Period())
		defer meters.finish()
	}
	d.drive(func(now time.Duration) (time.Duration, bool) {
		conns.receive(endpoint, s, d.epoch)
		next, done := e.Update(now)
		endpoint.Flush()
		if meters != nil {
			meters.observe(s, d.Now()-now)
		}
		return next, done
	}, woken, endpoint.Arrivals())
}

// afterwards has f called when an endpoint is done.
func (d *nodeDriver) afterwards(name string, f func() error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closers[name] = f
}

func (d *nodeDriver) runCloser(name string) {
	d.mu.Lock()
	f := d.closers[name]
	delete(d.closers, name)
	d.mu.Unlock()
	if f == nil {
		return
	}
	err := f()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failures = errors.Join(d.failures, err)
}

// close gives each machine a last update, and ends the jobs.
func (d *nodeDriver) close() error {
	d.cancel()
	d.machines.Wait()
	d.jobs.Wait()
	for name := range d.closers { // of runs that never started
		d.runCloser(name)
	}
	return d.failures
}

func (d *nodeDriver) health() (err error) {
	for _, t := range d.types {
		err = errors.Join(err, t.health())
	}
	return err
}

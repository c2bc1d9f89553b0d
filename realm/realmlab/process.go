package realmlab

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/realm/node"
)

// process is one start of a node, and its [node.Driver].
type process struct {
	lab     *Lab
	machine *Node
	node    *node.Node
	bus     remoteBus
	ctx     context.Context
	cancel  context.CancelFunc

	dead bool
	// paused is until when it is stopped, and origin its clock at the lab's time zero.
	paused, origin time.Duration

	jobs      []*job
	endpoints map[string]*runner
}

func newProcess(n *Node) *process {
	p := &process{lab: n.lab, machine: n, origin: n.lab.between(0, time.Hour), endpoints: map[string]*runner{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.bus.lab = n.lab
	return p
}

func (p *process) Now() time.Duration {
	return p.origin + p.lab.now + p.lab.now/1000*p.machine.drift/1000
}

func (p *process) Wall() time.Time { return epoch.Add(p.lab.now + p.machine.skew) }

// after has f run in the process when some time has passed, or as soon after as it is not paused.
func (p *process) after(d time.Duration, f func()) {
	p.lab.after(d, func() {
		if wait := p.paused - p.lab.now; wait > 0 && !p.dead {
			p.after(wait, f)
		} else if !p.dead {
			f()
		}
	})
}

func (p *process) kill() {
	p.dead = true
	p.cancel()
	for _, j := range slices.Clone(p.jobs) {
		j.stop()
	}
	p.jobs, p.endpoints = nil, nil
}

// job is code that waits for the store. It runs as a coroutine, so only one thing in the lab runs at a time.
type job struct {
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

func (p *process) Go(run func(context.Context)) {
	p.after(0, func() {
		j := new(job)
		j.resume, j.stop = iter.Pull(func(yield func(struct{}) bool) {
			j.yield = yield
			run(p.ctx)
		})
		p.jobs = append(p.jobs, j)
		p.resume(j)
	})
}

func (p *process) resume(j *job) {
	p.lab.job = j
	if _, waiting := j.resume(); !waiting {
		p.jobs = slices.DeleteFunc(p.jobs, func(other *job) bool { return other == j })
	}
	p.lab.job = nil
}

// sleep suspends the job that is running.
func (p *process) sleep(ctx context.Context, d time.Duration) error {
	if j := p.lab.job; ctx.Err() == nil {
		p.after(d, func() { p.resume(j) })
		j.yield(struct{}{})
	}
	return ctx.Err()
}

// runner updates one machine.
type runner struct {
	process  *process
	machine  node.Machine
	endpoint node.Endpoint // nil if it is none
	// turn numbers the update that is due, which makes those planned before it void.
	turn  uint64
	woken bool
	done  bool
	// inbound is what has reached it since its last update.
	inbound []func()
}

func (p *process) Run(m node.Machine) (wake func(), err error) {
	r := &runner{process: p, machine: m}
	if e, ok := m.(node.Endpoint); ok {
		r.endpoint, p.endpoints[e.Name()] = e, r
	}
	return r.wake, nil
}

func (r *runner) wake() {
	if !r.woken && !r.done {
		r.woken = true
		r.plan(0)
	}
}

func (r *runner) plan(in time.Duration) {
	r.turn++
	turn := r.turn
	r.process.after(in, func() {
		if r.turn == turn && !r.done {
			r.update()
		}
	})
}

func (r *runner) update() {
	p := r.process
	r.woken = false
	for _, arrival := range r.inbound {
		arrival()
	}
	clear(r.inbound)
	r.inbound = r.inbound[:0]
	now := p.Now()
	next, done := r.machine.Update(now)
	r.done = done
	switch {
	case done && r.endpoint != nil:
		delete(p.endpoints, r.endpoint.Name())
	case done: // the node has stopped, and the process exits once its worlds have said goodbye
		p.after(10*time.Millisecond, p.kill)
	case !r.woken:
		r.plan((next-now)*1e6/(1e6+p.machine.drift) + 2*time.Microsecond)
	}
}

package realmlab

import (
	"context"
	"errors"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/node"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/server"
)

// Node is a machine, on which one process at a time runs a node of the realm.
type Node struct {
	lab  *Lab
	name string
	// build is the realm as its next process will have it.
	build realm.Config
	// process is nil until the first has started.
	process *process
	// cutOff is until when it cannot reach the store.
	cutOff time.Duration
	// drift is how fast its clock runs, in parts per million, and skew how wrong its time of day is.
	drift, skew time.Duration
}

// Name returns the node's name, which is also its URL.
func (n *Node) Name() string { return n.name }

// Running reports whether it has a process.
func (n *Node) Running() bool { return n.process != nil && !n.process.dead }

// Serving reports whether it has a lease, as far as it knows, and takes players.
func (n *Node) Serving() bool { return n.Running() && n.process.node.View().Serving }

// Err returns why its last process stopped by itself, unless it was drained in good order.
func (n *Node) Err() error { return n.process.node.View().Err }

// Worlds returns those that it runs, as far as it knows.
func (n *Node) Worlds() (worlds []realm.Place) {
	for _, w := range n.worlds() {
		worlds = append(worlds, w.Run().World())
	}
	return worlds
}

func (n *Node) worlds() []*node.World {
	if !n.Running() {
		return nil
	}
	return n.process.node.View().Worlds
}

// Start starts a process, unless there is one.
func (n *Node) Start() {
	if n.Running() {
		return
	}
	l, p := n.lab, newProcess(n)
	settings := l.config.Server
	settings.Entropy = l.entropy
	config := node.Config{
		Name: n.name, URL: n.name, Alone: l.config.Nodes == 1, Server: settings, Logger: l.log.With("node", n.name),
		Ledger: ledger.Ledger{Store: remoteStore{p}, Config: n.build, Entropy: l.entropy, Sleep: p.sleep},
		Bus:    &p.bus, Identify: identify, Durable: l.durable,
	}
	if l.config.Setup != nil {
		config.Setup = func(run ledger.Run, s *server.Server) error { return l.config.Setup(run.World(), s) }
	}
	var err error
	if p.node, err = node.Start(config, p); err != nil {
		p.dead, l.err = true, err
	}
	if n.process != nil {
		l.judge.retire(n.process)
	}
	n.process = p
}

// Upgrade gives the node's next process another build of the game.
func (n *Node) Upgrade(build realm.Config) error {
	build, err := node.Prepare(build)
	if err == nil {
		n.build = build
	}
	return err
}

// identify takes a client's word for its account. A token is good once, as any other.
func identify(_ context.Context, r server.Request) (ledger.Login, error) {
	if r.Name == "" {
		return ledger.Login{}, errors.New("a client in the lab needs a name")
	}
	return ledger.Login{Account: r.Name, Profile: ledger.Profile{Name: r.Name, Payload: []byte(r.Payload)}, Token: r.Token, Expires: epoch.Add(time.Hour)}, nil
}

// Crash ends the process at once. What it had sent to the store may still arrive.
func (n *Node) Crash() {
	if n.Running() {
		n.lab.fault("crash", "node", n.name)
		n.lab.judge.crashes++
		n.kill()
	}
}

func (n *Node) kill() {
	if n.Running() {
		n.process.kill()
	}
}

// Drain is a signal to stop, after which matches have some time to end.
func (n *Node) Drain(patience time.Duration) {
	if n.Running() {
		n.lab.fault("drain", "node", n.name)
		n.process.node.Drain(patience)
	}
}

// Pause stops the process for a while, while its clocks run on. What is sent to it waits.
func (n *Node) Pause(d time.Duration) {
	if n.Running() {
		n.lab.fault("pause", "node", n.name, "for", d)
		n.process.paused = max(n.process.paused, n.lab.now+d)
	}
}

// CutOff keeps the node from the store for a while, and from nothing else.
func (n *Node) CutOff(d time.Duration) {
	n.lab.fault("cut off", "node", n.name, "for", d)
	n.cutOff = max(n.cutOff, n.lab.now+d)
}

// JumpClock sets the node's time of day forward or back. A step forward of up to a minute also moves
// the clock by which it measures time, as waking a virtual machine can.
func (n *Node) JumpClock(by time.Duration) {
	n.lab.fault("clock jump", "node", n.name, "by", by)
	n.skew += by
	if n.Running() && by > 0 && by <= time.Minute {
		n.process.origin += by
	}
}

// SetDrift makes the node's clock run fast by a share, such as 0.01, or slow.
func (n *Node) SetDrift(share float64) {
	before := n.process.Now()
	n.drift = time.Duration(max(min(share, 0.5), -0.5) * 1e6)
	n.process.origin += before - n.process.Now()
}

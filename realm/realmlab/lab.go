// Package realmlab runs a realm's nodes and clients on a simulated clock, network, store and
// bus, and breaks them. It is to a realm what package lab is to one world.
//
// The nodes and clients are the code that ships, and a seed reproduces a run:
//
//	l, err := realmlab.New(config, realmlab.Config{Seed: seed, Nodes: 3})
//	defer l.Close()
//	p, err := l.Join(realmlab.PlayerConfig{Script: trade})
//	l.OnCommit(func(c realm.Contents) { ... l.Violate("gold was made") ... })
//	err = l.Storm(time.Minute)
//	if r := l.Report(); r.Violations > 0 { ... }
//
// [Lab.Storm] picks faults at random. A test that tells a story causes its own, through
// [Node], [Lab.StoreDown] and the like.
package realmlab

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/node"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/server"
)

// Config sets up a lab. A field left at zero takes the default in brackets.
type Config struct {
	// Seed decides all that is random.
	Seed uint64
	// Nodes is how many there are [1].
	Nodes int
	// Server holds the settings of each world. Every client is admitted, as the account that it names.
	Server server.Config
	// Setup is called with each world's server before its first tick.
	Setup func(world realm.Place, s *server.Server) error

	// Link is the network of each player, of which the lab uses RTT, Jitter, Loss and Duplicate.
	Link lab.Link
	// FrameRate is each player's [30].
	FrameRate int
	// StoreDelay is the usual round trip to the store [2 ms].
	StoreDelay time.Duration
	// Store holds the realm's rows [a new one]. The lab sets its clock.
	Store *store.Memory
	// Flaw breaks the store, to show that a test can tell.
	Flaw Flaw
	// Logger gets the nodes' logs and the faults [none].
	Logger *slog.Logger
}

// epoch is the time of day at which every lab starts.
var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// Lab is a simulated realm.
type Lab struct {
	config Config
	realm  realm.Config
	// entropy is the source of random.
	entropy *rand.ChaCha8
	random  *rand.Rand
	log     *slog.Logger

	now    time.Duration
	agenda agenda
	// job is the one that is running, if any.
	job         *job
	err         error
	interrupted atomic.Bool

	nodes    []*Node
	players  []*Player
	database database
	busDown  time.Duration // until when
	// reader reads the store with no delay and no fault.
	reader ledger.Ledger
	judge  judge
}

// New starts the nodes of a realm. Each of its types needs a Game.
func New(world realm.Config, config Config) (*Lab, error) {
	world, err := node.Prepare(world)
	if err != nil {
		return nil, err
	}
	config.Nodes, config.FrameRate = cmp.Or(config.Nodes, 1), cmp.Or(config.FrameRate, 30)
	config.StoreDelay = cmp.Or(config.StoreDelay, 2*time.Millisecond)
	if config.Nodes < 1 || config.FrameRate < 1 || config.FrameRate > 1000 || config.StoreDelay < 0 {
		return nil, errors.New("a lab needs at least one node, a frame rate from 1 to 1000, and a store delay that is not negative")
	}
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], config.Seed)
	l := &Lab{config: config, realm: world, entropy: rand.NewChaCha8(key), log: cmp.Or(config.Logger, slog.New(slog.DiscardHandler))}
	l.random = rand.New(l.entropy)
	l.database = database{rows: cmp.Or(config.Store, new(store.Memory)), delay: config.StoreDelay}
	l.database.rows.Clock = func() time.Time { return epoch.Add(l.now + l.database.skew) }
	l.reader = ledger.Ledger{Store: l.database.rows, Config: world, Entropy: l.entropy}
	for i := range config.Nodes {
		n := &Node{lab: l, name: fmt.Sprint("node", i+1), build: world}
		l.nodes = append(l.nodes, n)
		n.Start()
	}
	l.watch()
	return l, l.err
}

// Close ends every node without a commit, and frees what the lab holds.
func (l *Lab) Close() {
	for _, n := range l.nodes {
		n.kill()
	}
}

// Now returns the time since the lab started.
func (l *Lab) Now() time.Duration { return l.now }

// Nodes returns them all, whether or not they are running.
func (l *Lab) Nodes() []*Node { return l.nodes }

// Players returns those that have joined, in order.
func (l *Lab) Players() []*Player { return l.players }

// Run lets time pass. It stops early if a client's rules panic, or a node cannot be made.
func (l *Lab) Run(d time.Duration) error {
	end := l.now + d
	for l.err == nil && len(l.agenda.events) > 0 && l.agenda.events[0].at <= end {
		if l.interrupted.Load() {
			return fmt.Errorf("interrupted at %v", l.now)
		}
		e := l.agenda.pop()
		l.now = e.at
		e.run()
	}
	if l.err == nil {
		l.now = end
	}
	return l.err
}

// Interrupt makes this run and all later ones return an error. Any goroutine may call it.
func (l *Lab) Interrupt() { l.interrupted.Store(true) }

// RunUntil runs until done is true, which it asks every 10 ms, and fails if that takes
// longer than limit.
func (l *Lab) RunUntil(limit time.Duration, done func() bool) error {
	for end := l.now + limit; !done(); {
		if l.now >= end {
			return fmt.Errorf("the condition did not come true within %v", limit)
		}
		if err := l.Run(10 * time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// after has f run when some time has passed.
func (l *Lab) after(d time.Duration, f func()) { l.agenda.push(l.now+max(d, 0), f) }

// between returns a random time.
func (l *Lab) between(low, high time.Duration) time.Duration {
	return low + time.Duration(l.random.Int64N(int64(high-low)+1))
}

// Contents returns what the store holds now.
func (l *Lab) Contents() (realm.Contents, error) { return l.reader.Contents(context.Background()) }

// Server returns the server of a world, and the node that runs it, or nils. It may be read and
// changed between runs. Of two nodes that both think that they run it, it returns the first.
func (l *Lab) Server(world realm.Place) (*server.Server, *Node) {
	for _, n := range l.nodes {
		for _, w := range n.worlds() {
			if w.Run().World() == world {
				return w.Server(), n
			}
		}
	}
	return nil, nil
}

// Package lab runs a game's server and any number of clients on a simulated clock
// and network. It is how a game tests itself.
//
// The code under test is the code that ships, an hour of bad network takes seconds,
// and a seed reproduces a run to the bit, on any platform. A test reads as its story:
//
//	l, err := lab.New(game, lab.Config{Link: lab.Link{RTT: 150 * time.Millisecond, Loss: 0.1}})
//	p, err := l.Join(lab.PlayerConfig{Script: walk})
//	err = l.WarmUp()
//	err = l.Run(time.Minute)
//	if r := l.Report(); r.Corrections > 5 { ... }
//
// Between runs a test may change the world through [Lab.Server], set a player's
// input, change a link, or freeze either side.
package lab

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/server"
)

// WarmUpTime is how long [Lab.WarmUp] runs.
const WarmUpTime = 3 * time.Second

// Config sets up a lab. The zero value is a perfect network.
type Config struct {
	// Seed decides all that is random: the network, the bots and the world.
	Seed   uint64
	Server server.Config
	// Link, Client and FrameRate apply to each player that does not set its own.
	// The frame rate defaults to 60.
	Link      Link
	Client    client.Config
	FrameRate int
}

// Lab is one simulated server, its clients and the network between them.
type Lab struct {
	// Server may be read and changed between runs, and from [Lab.OnTick].
	Server *server.Server

	game    *foretick.Game
	config  Config
	random  dmath.Rand
	players []*Player
	onTick  []func()
	// onExplain is empty unless explanations are on.
	onExplain []func(*Player, client.Explanation)

	now    time.Duration
	agenda agenda
	// inbound holds what has reached the server since its last tick, and outbound
	// what it has sent in this one.
	inbound, outbound []parcel
	frozenUntil       time.Duration

	audit  audit
	tally  tally
	shares []share
	watch  *watch // nil until Watch is called
}

// New starts a server with no players.
func New(game *foretick.Game, config Config) (*Lab, error) {
	if err := config.Link.check(); err != nil {
		return nil, err
	}
	config.FrameRate = cmp.Or(config.FrameRate, 60)
	config.Server.Seed = cmp.Or(config.Server.Seed, config.Seed)
	if config.Server.Entropy == nil {
		config.Server.Entropy = rand.NewChaCha8([32]byte{byte(config.Seed)})
	}
	config.Server.DrainOnClose = true
	s, err := server.New(game, config.Server, 0)
	if err != nil {
		return nil, err
	}
	l := &Lab{Server: s, game: game, config: config, random: dmath.NewRand(config.Seed)}
	l.audit.world = (*sim.World)(s.World())
	tap.Of(s).Saved = l.saved
	l.Measure()
	return l, nil
}

// Now returns the time since the lab started.
func (l *Lab) Now() time.Duration { return l.now }

// Players returns those that have joined, in order.
func (l *Lab) Players() []*Player { return l.players }

// OnTick has f called after each of the server's ticks.
func (l *Lab) OnTick(f func()) { l.onTick = append(l.onTick, f) }

// FreezeServer stops the server for a while. What is sent to it meanwhile waits.
func (l *Lab) FreezeServer(d time.Duration) { l.frozenUntil = l.now + d }

// WarmUp runs long enough for clients to join and settle, then calls [Lab.Measure].
func (l *Lab) WarmUp() error {
	err := l.Run(WarmUpTime)
	l.Measure()
	return err
}

// Run lets time pass. It stops early with the fault if the rules panic anywhere. A
// disconnect is no error: see [Player.Err].
func (l *Lab) Run(d time.Duration) error {
	for end := l.now + d; ; {
		tick := max(l.Server.Next(), l.frozenUntil)
		var err error
		switch next := l.agenda.next(); {
		case min(next, tick) > end:
			l.now = end
			return nil
		case next <= tick:
			p := l.agenda.pop()
			l.now = p.at
			err = l.deliver(p)
		default:
			l.now = tick
			err = l.tick()
		}
		if err != nil {
			return err
		}
	}
}

// RunUntil runs until done is true, which it asks every millisecond, and fails if
// that takes longer than limit.
func (l *Lab) RunUntil(limit time.Duration, done func() bool) error {
	for end := l.now + limit; !done(); {
		if l.now >= end {
			return fmt.Errorf("the condition did not come true within %v", limit)
		}
		if err := l.Run(time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) deliver(p parcel) error {
	switch p.way {
	case up:
		p.at = max(p.at, l.frozenUntil)
		l.inbound = append(l.inbound, p)
	case down:
		p.line.player.receive(p)
	case frame:
		return p.line.player.frame()
	}
	return nil
}

// tick drives the server as a host does: it hands over what has arrived, with the
// times of arrival, and then updates.
func (l *Lab) tick() error {
	l.audit.spent = 0
	start := time.Now()
	for _, p := range l.inbound {
		p.line.conn.Receive(p.at, p.data)
	}
	err := l.Server.Update(l.now)
	l.tally.serverTime += time.Since(start) - l.audit.spent

	for _, p := range l.inbound {
		l.agenda.recycle(p.data)
	}
	for _, p := range l.outbound {
		p.line.carry(down, p.data)
	}
	l.inbound, l.outbound = l.inbound[:0], l.outbound[:0]
	if errors.Is(err, server.ErrClosed) {
		return nil // the clients and the network go on
	}
	if err != nil {
		return err
	}
	for _, f := range l.onTick {
		f()
	}
	return nil
}

func (l *Lab) saved() {
	start := time.Now()
	l.audit.record()
	l.expectUpdates()
	if l.watch != nil {
		l.watch.judge.saved(&l.tally)
	}
	for _, p := range l.players {
		if stats, ok := l.Server.ConnStats(p.Client.Player()); ok {
			l.tally.connTicks++
			l.tally.visible += uint64(stats.Visible)
		}
	}
	l.audit.spent += time.Since(start)
}

// Package replication turns a scene into each client's datagrams. It keeps track of
// what a client has acknowledged, codes deltas against that, and fits them to the
// client's budget. Package interest tells it which entities a client is to have.
package replication

import (
	"sync"

	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Config sets up a [Stage].
type Config struct {
	// Workers is the most goroutines that build frames.
	Workers int
	// BytesPerSecond is each client's budget for events and entities.
	BytesPerSecond int
}

// Counts is what a stage has done.
type Counts struct {
	// The server's Stats describes these.
	Deferred, Backoffs, Slowed, Skipped uint64
	// Coded counts the states coded. One that several clients share counts once.
	Coded uint64
}

func (c *Counts) add(more Counts) {
	c.Deferred += more.Deferred
	c.Backoffs += more.Backoffs
	c.Slowed += more.Slowed
	c.Skipped += more.Skipped
	c.Coded += more.Coded
}

// Stage makes the frames of one world. Each of its builders serves a run of the clients
// and changes nothing but those, so their number makes no difference to a frame.
type Stage struct {
	Counts Counts

	config     Config
	scene      *scene.Scene
	clock      *scene.Clock
	interest   *interest.Index
	rate       sim.Rate
	sleepAfter sim.Ticks
	// ring is the number of ticks for which a client keeps a baseline.
	ring int

	// events holds each of the scene's events, coded once for all who are sent it.
	events, sounds arena
	eventCoder     protocol.Coder
	builders       []*builder
	working        sync.WaitGroup

	eyes  grid.Grid
	order []*Client
}

// New makes the stage that sends a scene.
func New(config Config, s *scene.Scene, clock *scene.Clock, index *interest.Index) *Stage {
	rate := s.World.Setup().Rate
	return &Stage{
		config: config, scene: s, clock: clock, interest: index,
		rate: rate, sleepAfter: rate.Ticks(sleepAfter), ring: protocol.BaselineRing(rate),
	}
}

// Send sends some clients what they are due of the scene. The interest index must be
// up to date. A panic in one of the game's functions passes through, from any worker.
func (s *Stage) Send(clients []*Client) {
	if len(clients) == 0 {
		return
	}
	s.encodeEvents()
	s.encodeSounds()
	n := max(min(s.config.Workers, len(clients)/leastShare), 1)
	for len(s.builders) < n {
		b := &builder{Stage: s, selector: s.interest.NewSelector()}
		b.work = b.serveAside
		s.builders = append(s.builders, b)
	}
	clients = s.arrange(clients)
	for i, b := range s.builders[:n] {
		b.begin(clients[i*len(clients)/n : (i+1)*len(clients)/n])
	}
	s.build(s.builders[0], s.builders[1:n])
	for _, b := range s.builders[:n] {
		if b.panicked != nil {
			panic(b.panicked)
		}
		b.flush()
		s.Counts.add(b.counts)
	}
}

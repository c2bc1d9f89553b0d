// Package server is the authoritative side of a game, as a state machine.
//
// It reads no clock and opens no socket. Its driver calls [Server.Accept] for each
// new connection, [Conn.Receive] for each datagram, and [Server.Update] when
// [Server.Next] comes; datagrams leave through each connection's [Link]. Times are
// durations since any fixed moment. Package host drives a server with real sockets,
// and package lab with simulated ones.
//
// A Server and all that it hands out belong to one goroutine.
package server

import (
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/wire"
)

// maxCatchUp is how much lost time a server makes up by running ticks back to
// back. Beyond it the clock slips, so that an overload cannot feed itself.
const maxCatchUp = 250 * time.Millisecond

// ErrClosed is returned by a server that has been closed.
var ErrClosed = errors.New("the server is closed")

// Server runs one world.
type Server struct {
	config Config
	game   *sim.Definition
	world  *sim.World
	rate   sim.Rate
	// depth is the number of ticks that each entity's history holds.
	depth int

	now, due time.Duration // due is the time of the next tick
	epoch    uint8
	err      error

	conns      []*Conn
	players    []*player // by ascending id
	byID       map[sim.PlayerID]*player
	lastPlayer sim.PlayerID

	tracks   []*track // by Entity.Index
	interest interest
	hitboxes hitboxIndex
	events   eventQueue
	frames   frames
	load     load
	accounts accounts

	inputs  [][]sim.Input // room to decode into, by kind
	reader  wire.Reader
	writer  wire.Writer
	scratch []byte

	recorder *recorder // nil unless it is being recorded
	playback *Playback // nil unless it plays a recording

	stats Stats
	tap   tap.Server
	tapHandle
}

// tapHandle lets Foretick's own tools in, through [tap.Of].
type tapHandle = tap.Handle[tap.Server]

// New checks a game, runs its Start hook, and schedules the first tick for one
// period after now.
func New(game *foretick.Game, config Config, now time.Duration) (*Server, error) {
	rules, err := game.Check()
	if err != nil {
		return nil, err
	}
	definition := (*sim.Rules)(rules).Definition()
	if config, err = config.withDefaults(definition); err != nil {
		return nil, fmt.Errorf("server settings: %w", err)
	}
	for _, warning := range definition.Warnings {
		config.Logger.Warn(warning)
	}

	s := new(Server)
	if s.start(definition, config, now); s.err != nil {
		return nil, s.err
	}
	return s, nil
}

// start makes s the server of a new world.
func (s *Server) start(definition *sim.Definition, config Config, now time.Duration) {
	rate := sim.Rate(config.TickRate)
	*s = Server{
		config: config,
		game:   definition,
		rate:   rate,
		depth:  sim.RingSize(max(sim.Ticks(rate), rate.Ticks(config.History)+3)),
		now:    now,
		due:    now + rate.Period(),
		byID:   map[sim.PlayerID]*player{},
		inputs: make([][]sim.Input, len(definition.Kinds)),
	}
	s.tapHandle = tap.NewHandle(&s.tap)
	s.world = sim.NewWorld(sim.Setup{
		Game:      definition,
		Rate:      rate,
		Start:     config.StartTick,
		Seed:      config.Seed,
		History:   rate.Ticks(config.History),
		MaxRewind: rate.Ticks(config.MaxRewind),
	}, (*machine)(s))
	s.guard(func() { s.world.Call("Game.Start", definition.Start) })
}

// World returns the world, for the server's own code to read and change between
// ticks. Changes reach clients with the next tick.
func (s *Server) World() *foretick.World { return (*foretick.World)(s.world) }

// Next returns the time at which the next tick is due.
func (s *Server) Next() time.Duration { return s.due }

// Update runs the ticks that are due. If the rules panic it tells the clients,
// and from then on returns the [foretick.Fault].
func (s *Server) Update(now time.Duration) error {
	s.now = now
	s.watchLoad(now - s.due)
	if behind := now - s.due; behind > maxCatchUp && s.err == nil {
		s.slip(behind)
	}
	for s.due <= now && s.err == nil {
		s.guard(s.tick)
		s.due += s.rate.Period()
	}
	return s.err
}

// slip gives up on time that the server has lost.
func (s *Server) slip(by time.Duration) {
	s.due += by
	s.epoch++
	s.stats.Slips++
	s.config.Logger.Warn("the server fell behind and let its clock slip", "by", by)
	for _, c := range s.conns {
		c.heard = min(c.heard+by, s.now)
		c.slowest.valid = false
	}
}

// tick runs the phases of one tick.
func (s *Server) tick() {
	if s.playback != nil {
		s.playback.due()
		return
	}
	s.recorder.begin()
	s.begin()
	s.serveConns()
	s.servePlayers()
	s.recorder.visited()
	s.simulate()
	s.recorder.end()
	s.conclude()
}

func (s *Server) begin() {
	s.world.Begin(s.world.Tick().Add(1), false)
	s.stats.Ticks++
}

// simulate runs the rules and saves what they produce.
func (s *Server) simulate() {
	w := s.world
	if s.tap.Simulating != nil {
		s.tap.Simulating()
	}
	w.Call("Game.Update", s.game.Update)
	w.Settle()
	for _, e := range w.Entities() {
		s.prepareInput(s.tracks[e.Index])
	}

	s.watch()
	w.Simulate()

	s.save()
	s.accounts.settle(w)
	if s.tap.Saved != nil {
		s.tap.Saved()
	}
}

// conclude tells clients and listeners of the tick that has been saved.
func (s *Server) conclude() {
	w := s.world
	s.sendFrames()
	raised := s.events.sent()
	w.Release(func(e *sim.Entity) bool { return !e.Alive })

	w.Post()
	s.events.announce(w, raised)
}

// guard runs code that reaches the game's rules, and stops the world if it panics.
func (s *Server) guard(f func()) {
	defer func() {
		if recovered := recover(); recovered != nil {
			fault := s.world.Fault(recovered)
			s.config.Logger.Error("the world stopped", "error", fault, "stack", fault.Stack)
			s.err = fault
			s.recorder.close()
			s.closeConns("the server stopped because of an error in the game")
		}
	}()
	f()
}

// Close tells every client why the server stops, and runs the game's Leave hook
// for each player. It returns the fault that stopped the world, if any.
func (s *Server) Close(message string) error {
	if errors.Is(s.err, ErrClosed) {
		return nil
	}
	s.recorder.close()
	s.closeConns(message)
	for len(s.players) > 0 {
		s.guard(func() { s.leave(s.players[0]) })
	}
	fault := s.err
	s.err = ErrClosed
	return fault
}

func (s *Server) closeConns(message string) {
	for _, c := range s.conns {
		c.end(protocol.ReasonShutdown, message)
	}
}

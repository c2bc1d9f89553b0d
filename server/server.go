// Package server is the authoritative side of a game, as a state machine.
//
// It reads no clock and opens no socket. Its driver calls [Server.Accept] for each
// new connection, [Conn.Receive] for each datagram, and [Server.Update] when
// [Server.Next] comes; datagrams leave through each connection's [Link]. Times are
// durations since any fixed moment. Package host drives a server with real sockets,
// and package lab with simulated ones.
//
// A Server and all that it hands out belong to one goroutine. The exceptions are
// [Deliver] and the answers to an [Admission] or a [Loading], so that a game can do
// its I/O elsewhere.
package server

import (
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/playback"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/session"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/engine/tape"
)

// maxCatchUp is how much lost time a server makes up by running ticks back to
// back. Beyond it the clock slips, so that an overload cannot feed itself.
const maxCatchUp = 250 * time.Millisecond

// ErrClosed is returned by a server that has been closed.
var ErrClosed = errors.New("the server is closed")

// Server runs one world.
type Server struct {
	config Config
	rate   sim.Rate
	clock  scene.Clock
	load   load
	err    error

	// The stages, in the order in which a tick passes through them.
	sessions    *session.Table
	authority   *authority.Authority
	interest    *interest.Index
	replication *replication.Stage

	// onDue is called when a tick is due. It is tick, unless a playback has set another.
	onDue    func() error
	recorder *playback.Recorder // nil unless it is being recorded

	slips, sheddingTicks, misfits uint64
	// misfitted holds the types whose misfits have been logged.
	misfitted map[string]bool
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
	s.start(definition, config, scene.Clock{Now: now, Due: now + sim.Rate(config.TickRate).Period()})
	if s.err != nil {
		return nil, s.err
	}
	return s, nil
}

// start makes s the server of a new world.
func (s *Server) start(definition *sim.Definition, config Config, clock scene.Clock) {
	*s = Server{config: config, rate: sim.Rate(config.TickRate), clock: clock, onDue: s.tick}
	setup := config.world(definition)
	setup.Misfit, s.misfitted = s.misfit, map[string]bool{}
	a := authority.New(setup)
	s.authority, s.tapHandle = a, tap.NewHandle(&a.Tap)
	s.interest = interest.New(&a.Scene, &s.clock)
	s.sessions = session.New(config.sessions(), a.Scene.World, &s.clock, s.interest)
	s.sessions.Tape = tape.New(tape.Config{Delay: s.rate.Ticks(config.SpectatorDelay), Memory: config.TapeMemory}, &a.Scene)
	s.replication = replication.New(config.replication(), &a.Scene, &s.clock, s.interest)
	a.Tap.Coded = &s.replication.Counts.Coded
	a.Source, a.Clients = s.sessions, s.sessions
	s.guard(func() error {
		a.Start()
		return nil
	})
}

// World returns the world, for the server's own code to read and change between
// ticks. Changes reach clients with the next tick.
func (s *Server) World() *foretick.World { return (*foretick.World)(s.world()) }

func (s *Server) world() *sim.World { return s.authority.Scene.World }

// Next returns the time at which the next tick is due.
func (s *Server) Next() time.Duration { return s.clock.Due }

// Update runs the ticks that are due. If the rules panic it tells the clients,
// and from then on returns the [foretick.Fault]. After Close it returns [ErrClosed].
func (s *Server) Update(now time.Duration) error {
	s.clock.Now = now
	if errors.Is(s.err, ErrClosed) {
		s.drain()
		return s.err
	}
	s.sessions.FinishAdmissions()
	behind := now - s.clock.Due
	s.watchLoad(behind)
	if behind > maxCatchUp && s.err == nil {
		s.slip(behind)
	}
	for s.clock.Due <= now && s.err == nil {
		s.guard(s.onDue)
		s.clock.Due += s.rate.Period()
	}
	return s.err
}

// slip gives up on time that the server has lost.
func (s *Server) slip(by time.Duration) {
	s.clock.Due += by
	s.clock.Epoch++
	s.slips++
	s.config.Logger.Warn("the server fell behind and let its clock slip", "by", by)
	s.sessions.Slip(by)
}

// tick passes one tick through the stages. The authority takes its input from the
// sessions, or from a recording.
func (s *Server) tick() error {
	if err := s.authority.Tick(); err != nil {
		return err
	}
	s.send()
	if sent := s.authority.Tap.Sent; sent != nil {
		sent()
	}
	s.sessions.Project()
	s.authority.Conclude()
	return nil
}

// send sends the scene to the clients.
func (s *Server) send() {
	if s.clock.Shedding > 0 {
		s.sheddingTicks++
	}
	s.interest.Update()
	s.replication.Send(s.sessions.Clients())
	s.interest.Warnings(func(player sim.PlayerID, trouble string) { s.config.Logger.Warn(trouble, "player", player) })
}

// misfit reports a value that was too large for its field.
func (s *Server) misfit(what string, err error) {
	s.misfits++
	if !s.misfitted[what] {
		s.misfitted[what] = true
		s.config.Logger.Warn("a value does not fit its field: raise the field's cap", "in", what, "error", err)
	}
}

// guard runs code that reaches the game's rules, and stops the world if it fails or panics.
func (s *Server) guard(f func() error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			fault := s.world().Fault(recovered)
			s.config.Logger.Error("the world stopped", "error", fault, "stack", fault.Stack)
			s.err = fault
			s.recorder.Close()
			s.sessions.EndAll(protocol.ReasonShutdown, "the server stopped because of an error in the game")
		}
	}()
	if err := f(); err != nil {
		s.err = err
	}
}

// Close tells every client why the server stops, and runs the game's Leave hook
// for each player. It returns the fault that stopped the world, if any.
//
// It never waits. With [Config.DrainOnClose], a client that still lacks one of the
// game's messages is told only once it has that, or after 2 s.
func (s *Server) Close(message string) error {
	if errors.Is(s.err, ErrClosed) {
		return nil
	}
	s.recorder.Close()
	s.sessions.DrainAll(protocol.ReasonShutdown, message)
	s.replication.Send(s.sessions.Clients())
	if !s.config.DrainOnClose {
		s.sessions.EndAll(protocol.ReasonShutdown, message)
	}
	for players, _ := s.sessions.Len(); players > 0; players-- {
		s.guard(func() error {
			s.sessions.LeaveFirst(s.authority)
			return nil
		})
	}
	fault := s.err
	s.err = ErrClosed
	return fault
}

// Draining reports whether a client that has been kicked, or whose server has been
// closed, is still being sent the game's last messages.
func (s *Server) Draining() bool { return s.sessions.Draining() }

// drain is what a closed server does in place of its ticks.
func (s *Server) drain() {
	if s.clock.Due <= s.clock.Now {
		s.clock.Due = s.clock.Now + s.rate.Period()
		s.sessions.ServeDrains()
		s.replication.Send(s.sessions.Clients())
	}
}

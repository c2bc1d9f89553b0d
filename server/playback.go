package server

import (
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/playback"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
)

// firstSpectator keeps the ids of spectators clear of the recorded players'.
const firstSpectator = 1 << 31

// ErrDiverged is returned when a tick of a playback comes out otherwise than it did
// when it was recorded.
var ErrDiverged = playback.ErrDiverged

// Playback runs a recording through a real server, and checks each tick's hash:
//
//	p, err := server.NewPlayback(game, file, server.Config{})
//	err = p.Advance(p.Last())
//
// All the game's hooks run again, Join and Leave too, so give it a game that is not
// connected to anything that they could harm.
type Playback struct {
	// Server holds the world as of the last tick played. It can also be driven like
	// any other, and then plays in real time to clients that join as spectators.
	Server *Server
	// Paused keeps a driven server on its tick.
	Paused bool

	game   *sim.Definition
	config Config
	file   *record.Reader
	index  record.Index

	// The rest is made anew by each seek.
	reel *playback.Reel
	// jumped means that it started from a keyframe.
	jumped bool
	// held means that the last tick that fell due was not played.
	held bool
}

// NewPlayback opens what [Server.Record] wrote, and stands before its first tick. It
// refuses a game with other declarations or assets, naming what differs. The
// settings that shape the simulation come from the recording, and not from config.
func NewPlayback(game *foretick.Game, file io.ReaderAt, config Config) (*Playback, error) {
	rules, err := game.Check()
	if err != nil {
		return nil, err
	}
	reader, header, err := record.Open(file)
	if err != nil {
		return nil, err
	}
	definition, err := header.Fit((*sim.Rules)(rules).Definition())
	if err != nil {
		return nil, err
	}
	config.TickRate, config.StartTick, config.Seed = int(header.Rate), header.Start, header.Seed
	config.History, config.MaxRewind = header.History, header.MaxRewind
	if config, err = config.withDefaults(definition); err != nil {
		return nil, fmt.Errorf("server settings: %w", err)
	}
	p := &Playback{Server: &Server{clock: scene.Clock{Due: header.Rate.Period()}}, game: inFullView(definition), config: config, file: reader}
	if p.index, err = reader.Scan(); err != nil {
		return nil, err
	}
	p.restart(p.index.Marks[0])
	if p.Server.err != nil {
		return nil, p.Server.err
	}
	return p, nil
}

// inFullView returns a game in which a spectator is sent everything. What the
// recorded players had been sent is in the recording.
func inFullView(d *sim.Definition) *sim.Definition {
	open := *d
	open.CanSee, open.Interest, open.Kinds = nil, sim.Interest{Review: d.Interest.Review}, nil
	open.PrivateRoster = false
	for _, k := range d.Kinds {
		kind := *k
		kind.Range, kind.Ranked, kind.Tie = 0, false, nil
		open.Kinds = append(open.Kinds, &kind)
	}
	return &open
}

// First returns the recording's first tick.
func (p *Playback) First() foretick.Tick { return p.config.StartTick.Add(1) }

// Last returns its last whole tick, which is before First if it has none.
func (p *Playback) Last() foretick.Tick { return p.config.StartTick.Add(sim.Ticks(p.index.Ticks)) }

// CutShort reports whether the recording breaks off after Last, as it does when the
// server crashed or the disk was full.
func (p *Playback) CutShort() bool { return !p.index.Ended }

// StateHash covers every tick up to the last played. A lab reports the same.
func (p *Playback) StateHash() string {
	_, hash := p.reel.Position()
	return fmt.Sprintf("%016x", hash)
}

// Advance plays each tick up to a later one, at once. It returns [ErrDiverged] at
// the first that differs, and a [foretick.Fault] if the rules panic.
func (p *Playback) Advance(to foretick.Tick) error {
	s := p.Server
	if err := p.within(to, p.played()); err != nil {
		return err
	}
	s.clock.Epoch++ // the spectators' clocks no longer hold
	return p.playTo(to)
}

// Seek goes to the end of any tick, by way of the nearest full state. Spectators are
// dropped, and told that they may connect again.
func (p *Playback) Seek(to foretick.Tick) error {
	if err := p.within(to, p.config.StartTick); err != nil {
		return err
	}
	after := slices.IndexFunc(p.index.Marks, func(m record.Mark) bool { return m.Ticks > int(to.Sub(p.config.StartTick)) })
	if after < 0 {
		after = len(p.index.Marks)
	}
	p.restart(p.index.Marks[after-1])
	return p.playTo(to)
}

func (p *Playback) within(t, earliest sim.Tick) error {
	if t.Before(earliest) || t.After(p.Last()) {
		return fmt.Errorf("tick %d is outside %d to %d", t, earliest, p.Last())
	}
	return nil
}

func (p *Playback) playTo(to sim.Tick) error {
	s := p.Server
	for s.err == nil && p.played().Before(to) {
		s.guard(s.tick)
	}
	if s.err != nil && p.jumped {
		// A full state lacks what a game keeps in Local values, so only a run from
		// the start is sure to be faithful.
		p.index.Marks = p.index.Marks[:1]
		return p.Seek(to)
	}
	return s.err
}

// restart replaces the world with the one at a mark. The Server stays the same
// value, on the same schedule, for the sake of its driver.
func (p *Playback) restart(at record.Mark) {
	s, lastPlayer := p.Server, sim.PlayerID(firstSpectator)
	if s.sessions != nil {
		s.sessions.EndAll(protocol.ReasonTimeout, "the recording has moved to another tick")
		lastPlayer = s.sessions.LastPlayer
	}
	s.start(p.game, p.config, scene.Clock{Now: s.clock.Now, Due: s.clock.Due})
	s.onDue, s.sessions.LastPlayer = p.due, lastPlayer
	p.reel, p.jumped, p.held = playback.Play(s.authority, p.file), at.Ticks > 0, false
	if s.err == nil {
		s.guard(func() error { return p.reel.MoveTo(at) })
	}
}

// played returns the last tick that was played.
func (p *Playback) played() sim.Tick {
	tick, _ := p.reel.Position()
	return tick
}

// due is what a driven server does when a tick is due.
func (p *Playback) due() error {
	if p.Paused || p.played() == p.Last() {
		return p.hold()
	}
	if p.held {
		p.held = false
		p.Server.clock.Epoch++
	}
	return p.playTo(p.played().Add(1))
}

// hold sends the same tick again, for spectators to stay connected and to join.
func (p *Playback) hold() error {
	s := p.Server
	p.held = true
	if err := p.reel.Hold(); err != nil {
		return err
	}
	for _, c := range s.sessions.Clients() {
		c.ForgetBaselines()
	}
	s.send()
	s.authority.Announce()
	return nil
}

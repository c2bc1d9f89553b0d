package server

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// firstSpectator keeps the ids of spectators clear of the recorded players'.
const firstSpectator = 1 << 31

// ErrDiverged is returned when a tick of a playback comes out otherwise than it did
// when it was recorded.
var ErrDiverged = errors.New("the replay differs from the recording")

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
	reel
}

// reel is what a playback forgets when it seeks.
type reel struct {
	// saved is the last tick that was saved. Hash and lastID are as it left them.
	saved  sim.Tick
	hash   uint64
	lastID sim.EntityID
	// jumped means that it started from a keyframe.
	jumped bool
	// held means that the last tick that fell due was not played.
	held bool

	tick    record.Tick
	coder   record.InputCoder
	inputs  wire.Reader
	scratch wire.Writer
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
	p := &Playback{Server: &Server{due: header.Rate.Period()}, game: inFullView(definition), config: config, file: reader}
	if p.index, err = reader.Scan(); err != nil {
		return nil, err
	}
	if p.restart(p.index.Marks[0]); p.Server.err != nil {
		return nil, p.Server.err
	}
	return p, nil
}

// inFullView returns a game in which a spectator is sent everything. What the
// recorded players had been sent is in the recording.
func inFullView(d *sim.Definition) *sim.Definition {
	open := *d
	open.CanSee, open.Interest, open.Kinds = nil, sim.Interest{Review: d.Interest.Review}, nil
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
func (p *Playback) StateHash() string { return fmt.Sprintf("%016x", p.hash) }

// Advance plays each tick up to a later one, at once. It returns [ErrDiverged] at
// the first that differs, and a [foretick.Fault] if the rules panic.
func (p *Playback) Advance(to foretick.Tick) error {
	s := p.Server
	if err := p.within(to, p.saved); err != nil {
		return err
	}
	s.epoch++ // the spectators' clocks no longer hold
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
	for s.err == nil && p.saved.Before(to) {
		s.guard(func() { s.err = p.play() })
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
	s := p.Server
	for _, c := range s.conns {
		c.end(protocol.ReasonTimeout, "the recording has moved to another tick")
	}
	now, due, lastPlayer := s.now, s.due, max(s.lastPlayer, firstSpectator)
	s.start(p.game, p.config, now)
	s.playback, s.due, s.lastPlayer = p, due, lastPlayer
	p.reel = reel{saved: p.config.StartTick, jumped: at.Ticks > 0}
	p.file.MoveTo(at.Offset)
	if p.jumped && s.err == nil {
		s.guard(func() { s.err = p.loadKeyframe(at) })
	}
}

// due is what a driven server does when a tick is due.
func (p *Playback) due() {
	s := p.Server
	if p.Paused || p.saved == p.Last() {
		p.hold()
		return
	}
	if p.held {
		p.held = false
		s.epoch++
	}
	s.err = p.playTo(p.saved.Add(1))
}

// hold sends the same tick again, for spectators to stay connected and to join.
func (p *Playback) hold() {
	s := p.Server
	p.held = true
	s.serveConns()
	s.servePlayers()
	// Frames describe the saved tick, so what hooks have done since is put aside.
	// The next tick's edits bring it back.
	if s.err = p.apply(&record.Edits{}); s.err != nil {
		return
	}
	s.world.Release(func(e *sim.Entity) bool { return e.Simulated.At(p.saved) == nil })
	for _, c := range s.conns {
		c.view.forgetBaselines(p.saved)
	}
	s.sendFrames()
	s.events.announce(s.world, s.events.sent())
}

package server

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/playback"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
)

// firstSpectator keeps the ids of spectators clear of the recorded players'.
const firstSpectator = 1 << 31

// ErrDiverged is wrapped by each [Divergence].
var ErrDiverged = errors.New("the replay differs from the recording")

// Divergence is the error for a tick that comes out otherwise than it did when it was
// recorded. The playback can go on. Up to the next full state it shows the recorded
// states, or if the file has none runs the rules unchecked. Then it checks them again.
type Divergence struct {
	Tick foretick.Tick
	// Cause says what differs. It is a [foretick.Fault] if the rules now panic.
	Cause error
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("%v at tick %d: %v", ErrDiverged, d.Tick, d.Cause)
}

// Unwrap returns [ErrDiverged] and the cause.
func (d *Divergence) Unwrap() []error { return []error{ErrDiverged, d.Cause} }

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
	// AwaitSpectator keeps a driven server on its tick while nobody is watching.
	AwaitSpectator bool
	// Loop has a driven server start again, two seconds after it has reached the end.
	Loop bool
	// Diverged, if set, is told of each divergence, which then stops nothing.
	Diverged func(*Divergence)

	game    *sim.Definition
	config  Config
	file    *recording.Reader
	changes []string
	doubt   doubt

	// The rest is made anew by each seek.
	reel *playback.Reel
	// jumped means that it started from a keyframe.
	jumped bool
	// lingered counts the ticks for which it has been at the end, and not paused.
	lingered sim.Ticks
}

// NewPlayback opens what [Server.Record] wrote, and stands before its first tick. The
// assets, and the settings that shape the simulation, come from the recording.
//
// The game may have changed since. Kinds, fields, messages and events are matched by
// name, and a new field starts at zero. A recording of the first release describes itself
// less well: it is refused if one of its fields is gone or has another type or tag.
func NewPlayback(game *foretick.Game, file io.ReaderAt, config Config) (*Playback, error) {
	rules, err := game.Check()
	if err != nil {
		return nil, err
	}
	reader, err := recording.Open(file)
	if err != nil {
		return nil, err
	}
	definition := (*sim.Rules)(rules).Definition()
	now := recording.Describe(definition, reader.Settings)
	if err := reader.Prepare(now); err != nil {
		return nil, err
	}
	if definition, err = playback.WithAssets(definition, &reader.Header); err != nil {
		return nil, err
	}
	config.TickRate, config.StartTick, config.Seed = int(reader.Rate), reader.Start, reader.Seed
	config.History, config.MaxRewind, config.Place = reader.History, reader.MaxRewind, reader.Place
	if config, err = config.withDefaults(definition); err != nil {
		return nil, fmt.Errorf("server settings: %w", err)
	}
	p := &Playback{
		Server: &Server{clock: scene.Clock{Due: reader.Rate.Period()}},
		game:   inFullView(definition), config: config, file: reader, changes: reader.Changes(now),
	}
	p.restart(reader.Marks[0])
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
	open.PrivateRoster, open.Spectators = false, nil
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
func (p *Playback) Last() foretick.Tick { return p.config.StartTick.Add(sim.Ticks(p.file.Ticks)) }

// CutShort reports whether the recording breaks off after Last, as it does when the
// server crashed or the disk was full.
func (p *Playback) CutShort() bool { return !p.file.Ended }

// StateHash covers every tick up to the last played. A lab reports the same.
func (p *Playback) StateHash() string {
	_, hash := p.reel.Position()
	return fmt.Sprintf("%016x", hash)
}

// Changes names the kinds, controllers, fields, messages and assets that the game
// declares otherwise than it did when it was recorded.
func (p *Playback) Changes() []string { return slices.Clone(p.changes) }

// Exact reports whether the world is as it was recorded. It is not between a
// [Divergence] and the next full state, if the file lacks the states of those ticks.
func (p *Playback) Exact() bool { return p.reel.Exact() }

// RecordedEntity is an entity as text.
type RecordedEntity struct {
	ID            foretick.EntityID
	Kind          string
	Owner, Driver foretick.PlayerID
	State, Input  string
}

// Entities describes the world as of the last tick played. Unlike Server's world, it has
// the kinds and fields that were recorded, even those that the game has since lost.
func (p *Playback) Entities() ([]RecordedEntity, error) {
	described, err := p.reel.Describe()
	entities := make([]RecordedEntity, len(described))
	for i, d := range described {
		entities[i] = RecordedEntity(d)
	}
	return entities, err
}

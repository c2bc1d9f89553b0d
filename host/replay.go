package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/format/recording"
	"github.com/foretick/foretick/server"
)

type replayCommand struct {
	File   string  `arg:"" help:"What --record wrote."`
	Tick   *uint32 `placeholder:"N" help:"Go to the end of this tick, and print its entities."`
	Entity uint64  `placeholder:"ID" help:"Print only this entity."`
	JSON   bool    `help:"Print one JSON object."`
	Watch  bool    `help:"Serve the page, and play the recording there with pause, step and seek."`
	Learn  string  `name:"learn-codes" placeholder:"FILE" help:"Write codes fitted to what the recording holds, for Game.Codes."`

	Listen listenFlags `embed:"" group:"Addresses, for --watch"`
}

// replayFigures is what the replay command prints.
type replayFigures struct {
	FirstTick foretick.Tick `json:"first_tick"`
	LastTick  foretick.Tick `json:"last_tick"`
	// Ticks counts those up to where it stopped.
	Ticks     foretick.Ticks `json:"ticks"`
	Seconds   float64        `json:"seconds"`
	CutShort  bool           `json:"cut_short"`
	StateHash string         `json:"state_hash"`
	// DiffersAt holds each tick on which the rules began to differ from the recording.
	DiffersAt []foretick.Tick `json:"differs_at,omitempty"`
	Entities  []shownEntity   `json:"entities,omitempty"`
}

type shownEntity struct {
	ID     foretick.EntityID `json:"id"`
	Kind   string            `json:"kind"`
	Owner  foretick.PlayerID `json:"owner"`
	Driver foretick.PlayerID `json:"driver"`
	State  string            `json:"state"`
	Input  string            `json:"input"`
}

func (c *replayCommand) Run(ctx context.Context, p *program) (err error) {
	if c.Learn != "" && (c.Watch || c.Tick != nil) {
		return errors.New("--learn-codes plays the whole recording, so it goes with neither --watch nor --tick")
	}
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	playback, err := p.openPlayback(file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if playback.CutShort() {
		fmt.Fprintf(p.stderr, "%s is cut short: it plays up to its last whole tick, %d\n", c.File, playback.Last())
	}
	until := playback.Last()
	if c.Tick != nil {
		until = foretick.Tick(*c.Tick)
		if until.Before(playback.First()) || until.After(playback.Last()) {
			return fmt.Errorf("--tick: %s holds ticks %d to %d, not %d", c.File, playback.First(), playback.Last(), until)
		}
	}
	differences := differences{to: p.stderr, changes: playback.Changes()}
	playback.Diverged = differences.add
	if c.Watch {
		return c.watch(ctx, p, playback)
	}
	switch {
	case c.Tick != nil:
		err = playback.Seek(until)
	case c.Learn != "":
		err = learnCodes(ctx, playback, c.Learn)
	default:
		err = advance(ctx, playback, until)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if err := c.print(p, playback, differences.ticks); err != nil {
		return err
	}
	if !playback.Exact() || c.Tick == nil && differences.first != nil {
		return fmt.Errorf("%s: %w", c.File, cmp.Or(differences.first, server.ErrDiverged))
	}
	return nil
}

// differences tells the user where a playback's rules differ from its recording.
type differences struct {
	to      io.Writer
	changes []string
	first   error
	ticks   []foretick.Tick
}

func (d *differences) add(found *server.Divergence) {
	const shown = 5
	if slices.Contains(d.ticks, found.Tick) {
		return
	}
	if d.first == nil && len(d.changes) > 0 {
		fmt.Fprintf(d.to, "the game has changed since it was recorded: %s\n", recording.Summary(d.changes))
	}
	d.first = cmp.Or[error](d.first, found)
	d.ticks = append(d.ticks, found.Tick)
	if len(d.ticks) <= shown {
		fmt.Fprintf(d.to, "%v; it goes on from the next full state\n", found)
	}
}

// openPlayback builds the game as it was built for a recording.
func (p *program) openPlayback(file io.ReaderAt) (*server.Playback, error) {
	header, err := recording.Open(file)
	if err != nil {
		return nil, err
	}
	var was label
	_ = json.Unmarshal([]byte(header.Label), &was) // another program may have written any label
	if cmp.Or(within("", was.Players, 0, maxCharacters), within("", was.NPCs, 0, maxCharacters)) != nil {
		return nil, errors.New("its numbers of players and characters are out of range")
	}
	game, err := p.game(Options{Command: "replay", World: cmp.Or(was.World, defaultWorld), Script: was.Script, Players: was.Players, NPCs: was.NPCs})
	if err != nil {
		return nil, err
	}
	return server.NewPlayback(game, file, server.Config{})
}

// learnCodes plays to the end, and writes the codes that suit what it saw to a file.
func learnCodes(ctx context.Context, playback *server.Playback, path string) error {
	learner := replication.NewLearner((*sim.World)(playback.Server.World()).Game())
	tap.Of(playback.Server).Published = learner.Study
	if err := advance(ctx, playback, playback.Last()); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(learner.Codes()), 0o644)
}

// advance plays in short steps, so that it can be interrupted.
func advance(ctx context.Context, playback *server.Playback, until foretick.Tick) error {
	const step = 30
	for now := playback.Server.World().Tick(); now != until; now = playback.Server.World().Tick() {
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted at tick %d of %d", now, until)
		}
		if err := playback.Advance(sim.Earlier(now.Add(step), until)); err != nil {
			return err
		}
	}
	return nil
}

func (c *replayCommand) print(p *program, playback *server.Playback, differsAt []foretick.Tick) (err error) {
	w := playback.Server.World()
	figures := replayFigures{
		FirstTick: playback.First(), LastTick: playback.Last(), Ticks: w.Tick().Sub(playback.First()) + 1,
		Seconds: w.Elapsed().Seconds(), CutShort: playback.CutShort(), StateHash: playback.StateHash(), DiffersAt: differsAt,
	}
	var entities []shownEntity
	if c.Tick != nil || c.Entity != 0 {
		if entities, err = show(playback, foretick.EntityID(c.Entity)); err != nil {
			return err
		}
	}
	if c.JSON {
		figures.Entities = entities
		return printFigures[int](p.stdout, true, "", figures, nil)
	}
	title := p.app.Name + " replay: each tick played has the hash that was recorded"
	switch {
	case !playback.Exact():
		title = p.app.Name + " replay: this tick is what today's rules make of it, and not what was recorded"
	case c.Tick != nil:
		title = p.app.Name + " replay: this tick is as it was recorded"
	case len(differsAt) > 0:
		title = p.app.Name + " replay: the rules differ from the recording"
	}
	err = printFigures[int](p.stdout, false, title, figures, nil)
	for _, e := range entities {
		fmt.Fprintf(p.stdout, "\n%s %d, owner %d, driver %d\n  state %s\n  input %s\n", e.Kind, e.ID, e.Owner, e.Driver, e.State, e.Input)
	}
	return err
}

// show describes one entity as the last tick saved it, or all for an id of zero.
func show(playback *server.Playback, id foretick.EntityID) (entities []shownEntity, err error) {
	all, err := playback.Entities()
	for _, e := range all {
		if id == 0 || id == e.ID {
			entities = append(entities, shownEntity(e))
		}
	}
	if err == nil && id != 0 && len(entities) == 0 {
		err = fmt.Errorf("--entity: there is no entity %d on tick %d", id, playback.Server.World().Tick())
	}
	return entities, err
}

package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/server"
)

type replayCommand struct {
	File   string  `arg:"" help:"What --record wrote. Give the game's own flags as they were then."`
	Tick   *uint32 `placeholder:"N" help:"Stop after this tick, and print its entities."`
	Entity uint64  `placeholder:"ID" help:"Print only this entity."`
	JSON   bool    `help:"Print one JSON object."`
	Watch  bool    `help:"Serve the page, and play the recording there with pause, step and seek."`

	Listen listenFlags `embed:"" group:"Addresses, for --watch"`
}

// replayFigures is what the replay command prints.
type replayFigures struct {
	FirstTick foretick.Tick `json:"first_tick"`
	LastTick  foretick.Tick `json:"last_tick"`
	// Ticks counts those that were played and checked.
	Ticks     foretick.Ticks `json:"ticks"`
	Seconds   float64        `json:"seconds"`
	CutShort  bool           `json:"cut_short"`
	StateHash string         `json:"state_hash"`
	Entities  []shownEntity  `json:"entities,omitempty"`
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
	if c.Watch {
		return c.watch(ctx, p, playback)
	}
	if err := advance(ctx, playback, until); err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	return c.print(p, playback)
}

// openPlayback builds the game as it was built for a recording.
func (p *program) openPlayback(file io.ReaderAt) (*server.Playback, error) {
	_, header, err := record.Open(file)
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

// advance plays in short steps, so that it can be interrupted.
func advance(ctx context.Context, playback *server.Playback, until foretick.Tick) error {
	const step = 30
	for w := playback.Server.World(); w.Tick() != until; {
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted at tick %d of %d", w.Tick(), until)
		}
		if err := playback.Advance(sim.Earlier(w.Tick().Add(step), until)); err != nil {
			return err
		}
	}
	return nil
}

func (c *replayCommand) print(p *program, playback *server.Playback) (err error) {
	w := playback.Server.World()
	figures := replayFigures{
		FirstTick: playback.First(), LastTick: playback.Last(), Ticks: w.Tick().Sub(playback.First()) + 1,
		Seconds: w.Elapsed().Seconds(), CutShort: playback.CutShort(), StateHash: playback.StateHash(),
	}
	var entities []shownEntity
	if c.Tick != nil || c.Entity != 0 {
		if entities, err = show((*sim.World)(w), foretick.EntityID(c.Entity)); err != nil {
			return err
		}
	}
	if c.JSON {
		figures.Entities = entities
		return printFigures[int](p.stdout, true, "", figures, nil)
	}
	title := fmt.Sprintf("%s replay: each tick played has the hash that was recorded", p.app.Name)
	err = printFigures[int](p.stdout, false, title, figures, nil)
	for _, e := range entities {
		fmt.Fprintf(p.stdout, "\n%s %d, owner %d, driver %d\n  state %s\n  input %s\n", e.Kind, e.ID, e.Owner, e.Driver, e.State, e.Input)
	}
	return err
}

// show describes one entity as the last tick saved it, or all for an id of zero.
func show(w *sim.World, id foretick.EntityID) (entities []shownEntity, err error) {
	for _, e := range w.Entities() {
		saved := e.Simulated.At(w.Tick())
		if saved == nil || id != 0 && id != e.ID {
			continue
		}
		state, _, errState := e.Kind.State.Schema.Format(saved.State.Flatten(nil))
		input, _, errInput := e.Kind.Input.Schema.Format(e.Input.Flatten(nil))
		if err := errors.Join(errState, errInput); err != nil {
			return nil, err
		}
		entities = append(entities, shownEntity{e.ID, e.Kind.Name, saved.Owner, saved.Driver, state, input})
	}
	if id != 0 && len(entities) == 0 {
		return nil, fmt.Errorf("--entity: there is no entity %d on tick %d", id, w.Tick())
	}
	return entities, nil
}

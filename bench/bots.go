package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const (
	// checkers is how many bots decode everything. The rest predict and send as any
	// client does, but decode only their own runner, so that one core can hold them.
	checkers = 20
	// beat is how often the bots that are due are run.
	beat = 2 * time.Millisecond
	// joining is how many bots may be between dialling and playing.
	joining = 128
)

var errWrongState = errors.New("the bots' check failed")

// botsReport covers the time since the last one.
type botsReport struct {
	MeanVisible float64
	// Checked counts the states that an observer and the runner's own bot both decoded,
	// and Wrong those on which they differed.
	Checked, Wrong int
}

func (r botsReport) check() error {
	if r.Checked == 0 || r.Wrong > 0 {
		return fmt.Errorf("%w: %d of %d states were wrong", errWrongState, r.Wrong, r.Checked)
	}
	return nil
}

// botsCommand plays on the server that the comparison has started. It prints a line when
// all have joined, and a report for each line that it reads.
type botsCommand struct {
	URL   string `arg:""`
	Count int    `arg:""`
}

type bot struct {
	lab.Bot
	conn   *native.Conn
	play   func()
	due    time.Time
	joined bool
	err    error
}

type swarm struct {
	bots    []*bot
	joined  int
	witness witness
	// visible sums what the checkers have had in view, over some frames.
	visible, frames int
}

func (c *botsCommand) Run(ctx context.Context) error {
	debug.SetGCPercent(400) // a collection holds up every bot
	game, s := rules.New(c.Count), new(swarm)
	arrivals, asked, dialled := make(chan *bot, joining), questions(), 0
	for beats := time.Tick(beat); ; {
		select {
		case <-ctx.Done():
			return nil
		case b := <-arrivals:
			if b.err != nil {
				return b.err
			}
			s.add(b)
		case _, open := <-asked:
			if !open {
				return nil
			}
			if err := json.NewEncoder(os.Stdout).Encode(s.report()); err != nil {
				return err
			}
		case <-beats:
			if index := dialled; index < c.Count && index-s.joined < joining {
				dialled++
				go func() { arrivals <- c.dial(ctx, game, index) }()
			}
			if err := s.play(c.Count); err != nil {
				return err
			}
		}
	}
}

func (c *botsCommand) dial(ctx context.Context, game *foretick.Game, index int) *bot {
	b := &bot{Bot: lab.Bot{Index: index, Rand: dmath.NewRand(uint64(index))}}
	if b.Client, b.err = client.New(game, client.Config{Skim: index >= checkers}); b.err == nil {
		b.conn, b.err = native.Dial(ctx, c.URL, b.Client, native.Config{Transports: []native.Transport{native.UDP}, Grace: -1})
	}
	return b
}

func (s *swarm) add(b *bot) {
	tap.Of(b.Client).Decoded = s.witness.compare
	b.play = rules.Roam(&b.Bot)
	s.bots = append(s.bots, b)
}

// play runs the bots that are due.
func (s *swarm) play(count int) error {
	now := time.Now()
	for _, b := range s.bots {
		if now.Before(b.due) {
			continue
		}
		if b.Client.Status() == client.Synchronised {
			if !b.joined {
				if b.joined, s.joined = true, s.joined+1; s.joined == count {
					fmt.Println("joined")
				}
			}
			b.play()
		}
		if err := b.conn.Update(); err != nil {
			return fmt.Errorf("bot %d: %w", b.Index, err)
		}
		if b.due = b.conn.Next(); b.Index < checkers {
			s.visible, s.frames = s.visible+b.Client.Stats().Visible, s.frames+1
		}
	}
	return nil
}

func (s *swarm) report() botsReport {
	r := botsReport{MeanVisible: float64(s.visible) / float64(max(s.frames, 1)), Checked: s.witness.checked, Wrong: s.witness.wrong}
	s.visible, s.frames, s.witness.checked = 0, 0, 0
	return r
}

// witness compares what observers decode of a runner with what its own bot does. The two
// come in different datagrams, forms and baselines, and the owner's has a checksum.
type witness struct {
	// pages holds the first account of each runner on the last ticks.
	pages          [32]map[sim.EntityID]account
	checked, wrong int
}

type account struct {
	tick   sim.Tick
	owner  bool
	public rules.Runner
}

func (w *witness) compare(e *sim.Entity, s *sim.Snapshot, owner bool) {
	state := sim.As[rules.Runner](s.State)
	given := account{tick: s.Tick, owner: owner, public: *state}
	if owner {
		state.Codec().Publish(&given.public, state, nil)
	}
	page := &w.pages[int(s.Tick)%len(w.pages)]
	if *page == nil {
		*page = map[sim.EntityID]account{}
	}
	first, ok := (*page)[e.ID]
	if !ok || first.tick != s.Tick {
		(*page)[e.ID] = given
		return
	}
	if first.owner != owner {
		w.checked++
	}
	if !state.Codec().Equal(&first.public, &given.public, wire.Observers) {
		w.wrong++
	}
}

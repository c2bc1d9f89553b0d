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
	arena "github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/examples/arena/scripts"
	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/lab"
)

const (
	// checkers is how many of the crowd's bots decode everything. The rest predict and send as
	// any client does, but decode only their own runner, so that one core can hold them.
	// Fighters all decode everything, since they aim at what they see.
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
	// Witnessed is false for the fight, which is not checked.
	Witnessed bool
	// Checked counts the states that an observer and the runner's own bot both decoded,
	// and Wrong those on which they differed.
	Checked, Wrong int
}

func (r botsReport) check() error {
	if r.Witnessed && r.Checked == 0 || r.Wrong > 0 {
		return fmt.Errorf("%w: %d of %d states were wrong", errWrongState, r.Wrong, r.Checked)
	}
	return nil
}

// botsCommand plays on the server that the comparison has started. It prints a line when
// all have joined, and a report for each line that it reads.
type botsCommand struct {
	Mixed  bool
	URL    string `arg:""`
	Script string `arg:""`
	Count  int    `arg:""`
}

// swarm returns one with no bots yet.
func (c *botsCommand) swarm() (*swarm, error) {
	s := &swarm{epoch: time.Now()}
	script, inArena := scripts.Named(c.Script)
	if !inArena {
		s.game, s.script, s.witness = rules.New(c.Count), rules.Roam, new(witness)
		return s, nil
	}
	var err error
	s.script = script.Play
	s.game, err = arena.New(arena.Config{})
	return s, err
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
	game   *foretick.Game
	script lab.Script
	epoch  time.Time
	// witness is nil but for the crowd.
	witness *witness

	bots   []*bot
	joined int
	// visible sums what the checkers have had in view, over some frames.
	visible, frames int
}

func (c *botsCommand) Run(ctx context.Context) error {
	debug.SetGCPercent(400) // a collection holds up every bot
	s, err := c.swarm()
	if err != nil {
		return err
	}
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
				go func() { arrivals <- c.dial(ctx, s, index) }()
			}
			if err := s.play(c.Count); err != nil {
				return err
			}
		}
	}
}

func (c *botsCommand) dial(ctx context.Context, s *swarm, index int) *bot {
	b := &bot{Bot: lab.Bot{Index: index, Rand: dmath.NewRand(uint64(index))}}
	network := native.Config{Transports: []native.Transport{native.UDP}, Grace: -1}
	if link := lab.MixedLink(index); c.Mixed {
		network.Conditions = native.Conditions{RTT: link.RTT, Jitter: link.Jitter, Loss: link.Loss}
	}
	if b.Client, b.err = client.New(s.game, client.Config{Skim: s.witness != nil && index >= checkers}); b.err == nil {
		b.conn, b.err = native.Dial(ctx, c.URL, b.Client, network)
	}
	return b
}

func (s *swarm) add(b *bot) {
	if s.witness != nil {
		tap.Of(b.Client).Decoded = s.witness.compare
	}
	b.play = s.script(&b.Bot)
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
			b.Now = now.Sub(s.epoch)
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
	r := botsReport{MeanVisible: float64(s.visible) / float64(max(s.frames, 1))}
	s.visible, s.frames = 0, 0
	if w := s.witness; w != nil {
		r.Witnessed, r.Checked, r.Wrong, w.checked = true, w.checked, w.wrong, 0
	}
	return r
}

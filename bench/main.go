// Bench measures what a player costs a server, over real sockets on loopback:
//
//	go run ./bench --svg docs/crowd.svg
//
// It runs the crowd, the same workload on Colyseus, and two bare exchanges of encrypted
// datagrams. It runs the crowd and the arena's fight on mixed links too, and then searches
// for the most players that one core holds. Each server is pinned to the first core and
// its load to the second. Compare figures within one run.
//
// It needs Linux with taskset and two idle cores, and for Colyseus Node 22 and npm.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

const (
	tickRate = 30
	period   = time.Second / tickRate
	warmUp   = 3 * time.Second
)

// commands are the comparison, and the parts that it runs as processes of their own.
type commands struct {
	Compare compareCommand `cmd:"" default:"withargs" help:"Run the whole comparison. This is the default."`

	Bots     botsCommand     `cmd:"" hidden:""`
	Answer   answerCommand   `cmd:"" hidden:""`
	Exchange exchangeCommand `cmd:"" hidden:""`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := kong.Parse(new(commands), kong.Name("bench"), kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}

type compareCommand struct {
	Players     int           `default:"1000" help:"Bots for the crowd and the bare exchanges."`
	Fighters    int           `default:"150" help:"Bots for the fight."`
	PeerPlayers int           `default:"250" help:"Bots for Colyseus. With 0 it is left out."`
	Time        time.Duration `default:"10s" help:"How long each run is measured."`
	Trials      int           `default:"5" help:"Runs spent on each search for the most players."`
	SVG         string        `placeholder:"FILE" help:"Draw the result in this file."`
}

func (c *compareCommand) check() error {
	switch {
	case runtime.GOOS != "linux" || runtime.NumCPU() < 2:
		return errors.New("the benchmark needs Linux and two cores")
	case min(c.Players, c.Fighters) < 2 || max(c.Players, c.Fighters) > mostPlayers:
		return fmt.Errorf("--players and --fighters must be from 2 to %d", mostPlayers)
	case c.PeerPlayers != 0 && (c.PeerPlayers < 2 || c.PeerPlayers > 2500):
		return errors.New("--peer-players must be 0, or from 2 to 2500")
	case c.Time < time.Second || c.Time > time.Minute:
		return errors.New("--time must be from 1s to 1m")
	case c.Trials < 0:
		return errors.New("--trials must not be negative")
	}
	return nil
}

func (c *compareCommand) Run(ctx context.Context) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	var peer colyseus
	if c.PeerPlayers > 0 {
		if peer, err = installColyseus(ctx); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "foretick-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	games := programs(dir)
	if err := games.build(ctx); err != nil {
		return err
	}

	r, err := c.compare(ctx, games, peer)
	if err != nil {
		return err
	}
	if err = errors.Join(c.search(ctx, games, &r), r.print(os.Stdout)); err != nil || c.SVG == "" {
		return err
	}
	return os.WriteFile(c.SVG, r.plot(), 0o644)
}

func (c *compareCommand) compare(ctx context.Context, games programs, peer colyseus) (r results, err error) {
	if r.crowd, err = games.run(ctx, crowd, c.Players, c.Time); err != nil {
		return r, err
	}
	if r.mixed, err = games.run(ctx, mixedCrowd, c.Players, c.Time); err != nil {
		return r, err
	}
	if r.batched, err = runExchange(ctx, r.crowd, true, c.Time); err != nil {
		return r, err
	}
	if r.plain, err = runExchange(ctx, r.crowd, false, c.Time); err != nil {
		return r, err
	}
	if r.fight, err = games.run(ctx, mixedFight, c.Fighters, c.Time); err != nil {
		return r, err
	}
	if c.PeerPlayers > 0 {
		r.colyseus, err = peer.run(ctx, c.PeerPlayers, c.Time)
	}
	return r, err
}

// search goes on from each workload's first run.
func (c *compareCommand) search(ctx context.Context, games programs, r *results) error {
	for _, first := range [...]struct {
		workload workload
		run      run
	}{{crowd, r.crowd}, {mixedCrowd, r.mixed}, {mixedFight, r.fight}} {
		s, err := games.search(ctx, first.workload, first.run, c.Trials, c.Time)
		if r.searches = append(r.searches, s); err != nil {
			return err
		}
	}
	return nil
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
	"github.com/foretick/foretick/server"
)

// maxNodes bounds --nodes.
const maxNodes = 100

type realmLabFlags struct {
	World    string `group:"Realm" placeholder:"TYPE" help:"Measure one world of this type, outside the realm. The default is the first. When the whole realm runs, it is the world that bots ask for, such as match/1."`
	Nodes    int    `group:"Realm" placeholder:"N" help:"Run the whole realm, on this many nodes."`
	Faults   bool   `group:"Realm" help:"Run the whole realm with crashes, pauses, lost replies, outages and wrong clocks, and then until it has recovered."`
	Seeds    int    `group:"Realm" default:"1" help:"Run the whole realm this many times, from --seed up, and sum the figures."`
	Parallel int    `group:"Realm" default:"1" help:"Run this many seeds at once. The game's bots and judge must then share nothing between runs."`
	Flaw     string `group:"Realm" enum:",no-epoch-check,no-transaction" default:"" help:"Break the store, to show that violations are found: no-epoch-check or no-transaction."`
	Log      bool   `group:"Realm" help:"Print the faults and the nodes' logs."`
}

func (f *realmLabFlags) wanted(script Script) bool {
	return f.Nodes != 0 || f.Faults || f.Seeds != 1 || f.Flaw != "" || f.World == "" && script.Judge != nil
}

// realmReport sums those of several seeds.
type realmReport struct {
	Seeds       int `json:"seeds"`
	FailedSeeds int `json:"failed_seeds"`
	realmlab.Report
}

// add sums the counts. The pauses are those of the worst seed.
func (sum *realmReport) add(r realmlab.Report) {
	sum.Seeds++
	if r.Violations > 0 {
		sum.FailedSeeds++
	}
	sum.Nodes, sum.Players = r.Nodes, r.Players
	sum.Seconds += r.Seconds
	sum.Faults += r.Faults
	sum.Crashes += r.Crashes
	sum.Violations += r.Violations
	sum.Commits += r.Commits
	sum.WorldPanics += r.WorldPanics
	sum.Disconnects += r.Disconnects
	sum.Travels += r.Travels
	sum.TravelPauseP50, sum.TravelPauseP99 = max(sum.TravelPauseP50, r.TravelPauseP50), max(sum.TravelPauseP99, r.TravelPauseP99)
	for name, value := range r.Extra {
		sum.Extra[name] += value
	}
}

// runRealm runs a realm once for each seed.
func (c *labCommand) runRealm(ctx context.Context, p *program, options Options, script Script, links func(int) lab.Link) error {
	if c.Explain || c.Record != "" || c.Report != "" || c.Link.TraceUp != "" || c.Link.TraceDown != "" {
		return errors.New("--explain, --record, --report and traces are for one world: pass --world, and none of --nodes, --faults and --seeds")
	}
	if err := cmp.Or(within("--nodes", cmp.Or(c.realm.Nodes, 1), 1, maxNodes), atLeast("--seeds", c.realm.Seeds, 1), within("--parallel", c.realm.Parallel, 1, 1024)); err != nil {
		return err
	}
	world, err := p.realmConfig(options)
	if err != nil {
		return err
	}
	config := realmlab.Config{
		Nodes: c.realm.Nodes, Flaw: realmlab.Flaw(c.realm.Flaw), FrameRate: cmp.Or(c.FrameRate, script.FrameRate),
		Server: c.Simulation.apply(p.app.Server),
		Setup:  func(world realm.Place, s *server.Server) error { return p.setUp(world.Type, s) },
	}
	config.Server.MaxPlayers = 0
	if c.realm.Log {
		config.Logger = slog.New(slog.NewTextHandler(p.stderr, nil))
	}
	sum, err := c.runSeeds(ctx, p.stderr, func(ctx context.Context, seed uint64) (realmlab.Report, error) {
		config := config
		config.Seed = seed
		return c.runSeed(ctx, world, config, script, links)
	})
	if sum.Seeds == 0 {
		return err
	}
	title := fmt.Sprintf("%s lab: script %s, %s, seed %d", p.app.Name, script.Name, c.Link.Delay.describe(), c.Seed)
	if sum.Violations > 0 {
		err = errors.Join(err, fmt.Errorf("%d of %d seeds had violations", sum.FailedSeeds, sum.Seeds))
	}
	return errors.Join(printFigures(p.stdout, c.JSON, title, sum, sum.Extra), err)
}

// runSeeds sums the runs of all the seeds, or of those that were done before an error.
func (c *labCommand) runSeeds(ctx context.Context, progress io.Writer, run func(context.Context, uint64) (realmlab.Report, error)) (realmReport, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		taken   atomic.Int64
		running sync.WaitGroup
		mu      sync.Mutex
	)
	sum, shown := realmReport{Report: realmlab.Report{Extra: map[string]float64{}}}, time.Now()
	note := func(seed uint64, report realmlab.Report) {
		mu.Lock()
		defer mu.Unlock()
		sum.add(report)
		if report.Violations > 0 {
			fmt.Fprintf(progress, "seed %d: %s\n", seed, report.Described[0])
		}
		if time.Since(shown) >= progressInterval {
			fmt.Fprintf(progress, "ran %d of %d seeds\n", sum.Seeds, c.realm.Seeds)
			shown = time.Now()
		}
	}
	for range c.realm.Parallel {
		running.Go(func() {
			for n := taken.Add(1); n <= int64(c.realm.Seeds); n = taken.Add(1) {
				seed := c.Seed + uint64(n-1)
				report, err := run(ctx, seed)
				if err != nil {
					stop(fmt.Errorf("seed %d: %w", seed, err))
					return
				}
				note(seed, report)
			}
		})
	}
	running.Wait()
	return sum, context.Cause(ctx)
}

func (c *labCommand) runSeed(ctx context.Context, world realm.Config, config realmlab.Config, script Script, links func(int) lab.Link) (report realmlab.Report, err error) {
	l, err := realmlab.New(world, config)
	if err != nil {
		return report, err
	}
	defer l.Close()
	defer context.AfterFunc(ctx, l.Interrupt)()
	for i := range c.Players {
		if _, err := l.Join(realmlab.PlayerConfig{Script: script.Play, World: c.realm.World, Link: new(links(i)), Rejoin: true}); err != nil {
			return report, err
		}
	}
	if script.Judge != nil {
		if err := script.Judge(l); err != nil {
			return report, err
		}
	}
	run := l.Run
	if c.realm.Faults {
		run = l.Storm
	}
	if err := l.Run(lab.WarmUpTime); err != nil {
		return report, err
	}
	err = run(duration(c.Seconds))
	return l.Report(), cmp.Or(err, checkPlayed(l.Players(), func(p *realmlab.Player) *client.Client { return p.Client }))
}

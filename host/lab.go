package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm"
)

// progressInterval is the real time between two lines of progress.
const progressInterval = 5 * time.Second

type labCommand struct {
	Players   int     `default:"8" help:"How many bots play."`
	NPCs      int     `name:"npcs" placeholder:"0" help:"How many characters the server itself runs."`
	Seconds   float64 `default:"10" help:"How long to measure, after a warm-up of 3 s."`
	Seed      uint64  `default:"1" help:"Decides all that is random. Equal flags give an equal run."`
	Script    string  `placeholder:"NAME" help:"What the bots do. The first is the default: ${scripts}."`
	FrameRate int     `placeholder:"HZ" help:"Each bot's frames a second, in place of the script's."`

	Link       labLinkFlags    `embed:"" group:"Network"`
	Simulation simulationFlags `embed:"" group:"Simulation"`

	JSON    bool   `group:"Output" help:"Print one JSON object."`
	Explain bool   `group:"Output" help:"Count corrections by cause, and show the first few on standard error."`
	Record  string `group:"Output" placeholder:"FILE" help:"Record the run, for the replay command."`
	Report  string `group:"Output" placeholder:"FILE.html" help:"Write a page that plots the run."`

	// Plugins holds realm, if the game has one.
	kong.Plugins
	realm realmLabFlags
}

func (c *labCommand) Run(ctx context.Context, p *program) (err error) {
	script, err := p.script(c.Script)
	if err = cmp.Or(c.check(), err); err != nil {
		return err
	}
	options := Options{Command: "lab", World: defaultWorld, Script: script.Name, Players: c.Players, NPCs: c.NPCs}
	links, err := c.Link.links()
	if err != nil {
		return err
	}
	if p.app.Realm != nil {
		if options.World, err = p.worldType(realm.ParsePlace(c.realm.World).Type); err != nil {
			return err
		}
		if c.realm.wanted(script) {
			return c.runRealm(ctx, p, options, script, links)
		}
	}
	l, err := c.build(p, options, script, links(0))
	if err != nil {
		return err
	}
	stopRecording, err := p.record(c.Record, l.Server, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(cmp.Or(err, l.Server.Close("the run is over")), stopRecording()) }()
	if err := c.populate(p, l, options.World, script, links); err != nil {
		return err
	}
	if c.Explain {
		l.Explain(nil)
	}
	title := fmt.Sprintf("%s lab: script %s, %s, seed %d", p.app.Name, script.Name, c.Link.Delay.describe(), c.Seed)
	writeReport, err := p.report(c.Report, title, l)
	if err != nil {
		return err
	}
	if err := errors.Join(c.measure(ctx, l, p.stderr), writeReport()); err != nil {
		return err
	}
	report := l.Report()
	if c.Explain {
		p.explain(&report)
	}
	return cmp.Or(printFigures(p.stdout, c.JSON, title, report, report.Extra), checkPlayed(l.Players(), func(p *lab.Player) *client.Client { return p.Client }))
}

// checkPlayed fails a run whose figures leave out some of its bots.
func checkPlayed[P interface{ Err() error }](players []P, clientOf func(P) *client.Client) error {
	absent, cause := 0, errors.New("the run was over first")
	for _, p := range players {
		if clientOf(p).Stats().Ticks == 0 {
			absent, cause = absent+1, cmp.Or(p.Err(), cause)
		}
	}
	if absent == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d bots never joined: %w", absent, len(players), cause)
}

func (c *labCommand) check() error {
	return cmp.Or(
		within("--players", c.Players, 1, maxCharacters),
		within("--npcs", c.NPCs, 0, maxCharacters),
		within("--seconds", c.Seconds, 0.001, maxSeconds),
		within("--frame-rate", cmp.Or(c.FrameRate, 1), 1, maxFrameRate),
		c.Link.check(),
		c.Simulation.check(),
	)
}

func (c *labCommand) build(p *program, options Options, script Script, link lab.Link) (*lab.Lab, error) {
	game, err := p.game(options)
	if err != nil {
		return nil, err
	}
	config := lab.Config{
		Seed:      c.Seed,
		Server:    c.Simulation.apply(p.serverAlone(options.World)),
		Link:      link,
		FrameRate: cmp.Or(c.FrameRate, script.FrameRate),
	}
	config.Server.Admit, config.Server.MaxPlayers = nil, 0 // the lab's bots are all invited
	return lab.New(game, config)
}

func (c *labCommand) populate(p *program, l *lab.Lab, world string, script Script, links func(index int) lab.Link) error {
	if err := p.setUp(world, l.Server); err != nil {
		return err
	}
	for i := range c.Players {
		if _, err := l.Join(lab.PlayerConfig{Script: script.Play, Link: new(links(i))}); err != nil {
			return err
		}
	}
	l.Watch(nil) // a script may narrow it
	if script.Measure == nil {
		return nil
	}
	return script.Measure(l)
}

// measure runs the warm-up and the measurement in short steps, so that it can show
// progress and be interrupted.
func (c *labCommand) measure(ctx context.Context, l *lab.Lab, progress io.Writer) error {
	const step = lab.WarmUpTime / 30
	end, shown := lab.WarmUpTime+duration(c.Seconds), time.Now()
	for l.Now() < end {
		if ctx.Err() != nil {
			return fmt.Errorf("interrupted after %v of %v", l.Now(), end)
		}
		if err := l.Run(min(step, end-l.Now())); err != nil {
			return err
		}
		if l.Now() == lab.WarmUpTime {
			l.Measure()
		}
		if time.Since(shown) >= progressInterval {
			fmt.Fprintf(progress, "simulated %v of %v\n", l.Now(), end)
			shown = time.Now()
		}
	}
	return nil
}

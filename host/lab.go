package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/foretick/foretick/lab"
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

	Link       linkFlags       `embed:"" group:"Network"`
	Simulation simulationFlags `embed:"" group:"Simulation"`

	JSON    bool   `group:"Output" help:"Print one JSON object."`
	Explain bool   `group:"Output" help:"Count corrections by cause, and show the first few on standard error."`
	Record  string `group:"Output" placeholder:"FILE" help:"Record the run, for the replay command."`
	Report  string `group:"Output" placeholder:"FILE.html" help:"Write a page that plots the run."`
}

type linkFlags struct {
	RTT       time.Duration `placeholder:"TIME" help:"Round trip, such as 150ms, split evenly between the directions."`
	Jitter    time.Duration `placeholder:"TIME" help:"Move each packet's delay by up to this much either way."`
	Loss      float64       `placeholder:"P" help:"Chance, from 0 to 1, of losing a packet, in each direction."`
	Duplicate float64       `placeholder:"P" help:"Chance of delivering a packet twice."`
	TraceUp   string        `placeholder:"FILE" help:"Limit the way to the server to a Mahimahi trace."`
	TraceDown string        `placeholder:"FILE" help:"Limit the way from the server to a Mahimahi trace."`
}

func (c *labCommand) Run(ctx context.Context, p *program) (err error) {
	script, err := p.script(c.Script)
	if err = cmp.Or(c.check(), err); err != nil {
		return err
	}
	options := Options{Command: "lab", World: defaultWorld, Script: script.Name, Players: c.Players, NPCs: c.NPCs}
	l, err := c.build(p, options, script)
	if err != nil {
		return err
	}
	stopRecording, err := p.record(c.Record, l.Server, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(cmp.Or(err, l.Server.Close("the run is over")), stopRecording()) }()
	if err := c.populate(p, l, script); err != nil {
		return err
	}
	if c.Explain {
		l.Explain(nil)
	}
	title := fmt.Sprintf("%s lab: script %s, round trip %v, jitter %v, loss %g%%, seed %d",
		p.app.Name, script.Name, c.Link.RTT, c.Link.Jitter, 100*c.Link.Loss, c.Seed)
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
	return printFigures(p.stdout, c.JSON, title, report, report.Extra)
}

func (c *labCommand) check() error {
	return cmp.Or(
		within("--players", c.Players, 1, maxCharacters),
		within("--npcs", c.NPCs, 0, maxCharacters),
		within("--seconds", c.Seconds, 0.001, maxSeconds),
		within("--frame-rate", cmp.Or(c.FrameRate, 1), 1, maxFrameRate),
		within("--rtt", c.Link.RTT, 0, time.Minute),
		within("--jitter", c.Link.Jitter, 0, time.Minute),
		within("--loss", c.Link.Loss, 0, 1),
		within("--duplicate", c.Link.Duplicate, 0, 1),
		c.Simulation.check(),
	)
}

func (c *labCommand) build(p *program, options Options, script Script) (*lab.Lab, error) {
	link, err := c.Link.link()
	if err != nil {
		return nil, err
	}
	game, err := p.game(options)
	if err != nil {
		return nil, err
	}
	config := lab.Config{
		Seed:      c.Seed,
		Server:    c.Simulation.apply(p.app.Server),
		Link:      link,
		FrameRate: cmp.Or(c.FrameRate, script.FrameRate),
	}
	config.Server.Admit, config.Server.MaxPlayers = nil, 0 // the lab's bots are all invited
	return lab.New(game, config)
}

func (c *labCommand) populate(p *program, l *lab.Lab, script Script) error {
	if err := p.setUp(defaultWorld, l.Server); err != nil {
		return err
	}
	for range c.Players {
		if _, err := l.Join(lab.PlayerConfig{Script: script.Play}); err != nil {
			return err
		}
	}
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

func (f *linkFlags) link() (link lab.Link, err error) {
	link = lab.Link{RTT: f.RTT, Jitter: f.Jitter, Loss: f.Loss, Duplicate: f.Duplicate}
	if link.TraceUp, err = readTrace(f.TraceUp); err != nil {
		return link, fmt.Errorf("--trace-up: %w", err)
	}
	if link.TraceDown, err = readTrace(f.TraceDown); err != nil {
		return link, fmt.Errorf("--trace-down: %w", err)
	}
	return link, nil
}

// readTrace returns nil for no path.
func readTrace(path string) (*lab.Trace, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	trace, err := lab.ReadTrace(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return trace, nil
}

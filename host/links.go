package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/foretick/foretick/lab"
)

// linkFlags describe the network that lab simulates, and that bots adds to the real one.
type linkFlags struct {
	Links  string        `default:"equal" enum:"equal,mixed" help:"With mixed, the bots' round trips go from 20 to 250 ms, with jitter and 1% loss. With equal, all have the link that the next flags give."`
	RTT    time.Duration `placeholder:"TIME" help:"Round trip, such as 150ms, split evenly between the directions."`
	Jitter time.Duration `placeholder:"TIME" help:"Move each packet's delay by up to this much either way."`
	Loss   float64       `placeholder:"P" help:"Chance, from 0 to 1, of losing a packet, in each direction."`
}

func (f *linkFlags) mixed() bool { return f.Links == "mixed" }

func (f *linkFlags) check() error {
	if f.mixed() && (f.RTT != 0 || f.Jitter != 0 || f.Loss != 0) {
		return errors.New("--links mixed sets each bot's link, so leave out --rtt, --jitter and --loss")
	}
	return cmp.Or(
		within("--rtt", f.RTT, 0, time.Minute),
		within("--jitter", f.Jitter, 0, time.Minute),
		within("--loss", f.Loss, 0, 1),
	)
}

// link returns that of the bot with an index.
func (f *linkFlags) link(index int) lab.Link {
	if f.mixed() {
		return lab.MixedLink(index)
	}
	return lab.Link{RTT: f.RTT, Jitter: f.Jitter, Loss: f.Loss}
}

func (f *linkFlags) describe() string {
	if f.mixed() {
		return "mixed links"
	}
	return fmt.Sprintf("round trip %v, jitter %v, loss %g%%", f.RTT, f.Jitter, 100*f.Loss)
}

// labLinkFlags add what only the lab can do to a link.
type labLinkFlags struct {
	Delay     linkFlags `embed:""`
	Duplicate float64   `placeholder:"P" help:"Chance of delivering a packet twice."`
	TraceUp   string    `placeholder:"FILE" help:"Limit the way to the server to a Mahimahi trace."`
	TraceDown string    `placeholder:"FILE" help:"Limit the way from the server to a Mahimahi trace."`
}

func (f *labLinkFlags) check() error {
	return cmp.Or(f.Delay.check(), within("--duplicate", f.Duplicate, 0, 1))
}

// links reads the traces, and returns a function that gives each bot its link.
func (f *labLinkFlags) links() (func(index int) lab.Link, error) {
	up, err := readTrace(f.TraceUp)
	if err != nil {
		return nil, fmt.Errorf("--trace-up: %w", err)
	}
	down, err := readTrace(f.TraceDown)
	if err != nil {
		return nil, fmt.Errorf("--trace-down: %w", err)
	}
	return func(index int) lab.Link {
		link := f.Delay.link(index)
		link.Duplicate, link.TraceUp, link.TraceDown = f.Duplicate, up, down
		return link
	}, nil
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

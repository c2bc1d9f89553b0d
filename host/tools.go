package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/format/recording"
	"github.com/foretick/foretick/internal/tool/report"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// label is what a recording keeps of the [Options] that its game was built with.
type label struct {
	World   string `json:"world"`
	Script  string `json:"script"`
	Players int    `json:"players"`
	NPCs    int    `json:"npcs"`
}

// record starts to record a world that has yet to tick, unless the path is empty.
// Stop is called on the world's goroutine once the server has been closed.
func (p *program) record(path string, s *server.Server, options Options) (stop func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	text, err := json.Marshal(label{options.World, options.Script, options.Players, options.NPCs})
	if err != nil {
		return nil, err
	}
	file, err := recording.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--record: %w", err)
	}
	if err := s.Record(file, string(text)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() error {
		if err := file.Close(); err != nil {
			return fmt.Errorf("--record: %s is cut short: %w", path, err)
		}
		return nil
	}, nil
}

// report starts to watch a lab whose players have been added, unless the path is
// empty. Write is called when the run has ended.
func (p *program) report(path, title string, l *lab.Lab) (write func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	if err := checkReplaceable(path); err != nil {
		return nil, fmt.Errorf("--report: %w", err)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--report: %w", err)
	}
	run := report.Watch(l, lab.WarmUpTime)
	return func() error {
		if err := errors.Join(run.Write(file, title), file.Close()); err != nil {
			return fmt.Errorf("--report: %w", err)
		}
		return nil
	}, nil
}

// checkReplaceable lets a report take the place of an earlier one, and of nothing else.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to lose, and creating the file will tell of any trouble
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	start, err := io.ReadAll(io.LimitReader(file, int64(len(report.Opening))))
	if err = errors.Join(err, file.Close()); err == nil && len(start) > 0 && string(start) != report.Opening {
		return fmt.Errorf("%s already exists and is not a report: remove it or choose another name", path)
	}
	return err
}

// explain adds the counts by cause to a report's figures, and shows the first few of each.
func (p *program) explain(r *lab.Report) {
	const shown = 3
	var text strings.Builder
	for _, cause := range []client.Cause{client.CauseRules, client.CauseInput, client.CauseWorld} {
		r.Extra["explained_by_"+string(cause)] = float64(r.Causes[cause])
		left := shown
		for _, x := range r.Explanations {
			if x.Cause == cause && left > 0 {
				fmt.Fprintln(&text, x)
				left--
			}
		}
	}
	fmt.Fprint(p.stderr, text.String())
}

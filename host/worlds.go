package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
)

// worldSet is what a service serves: the worlds of --worlds, or a node of a realm.
type worldSet interface {
	// run returns when ctx has ended and the worlds have closed, or none is left.
	run(ctx context.Context) error
	// find returns the way into the world that a client asks for.
	find(ctx context.Context, name string) (destination, error)
	// health says what is stuck, and ready whether a world, or with no name any, takes players.
	health() error
	ready(name string) bool
	// measure adds its metrics, and operate its routes for the --admin address.
	measure(*metrics)
	operate(*http.ServeMux)
}

// destination is an endpoint's name, and that of its game.
type destination struct{ name, game string }

var (
	errNoWorld      = errors.New("the server has no world of that name")
	errWorldStopped = errors.New("that world has stopped")
)

// fixedWorlds run from the start of the process to its end.
type fixedWorlds []*world

func (worlds fixedWorlds) run(ctx context.Context) error {
	faults := make([]error, len(worlds))
	var running sync.WaitGroup
	for i, w := range worlds {
		running.Go(func() {
			if err := w.run(ctx); err != nil {
				faults[i] = fmt.Errorf("world %s: %w", w.name, err)
			}
		})
	}
	running.Wait()
	return errors.Join(faults...)
}

// abandon closes worlds that will never run.
func (worlds fixedWorlds) abandon() (err error) {
	for _, w := range worlds {
		err = errors.Join(err, w.close())
	}
	return err
}

// find gives the first world for no name.
func (worlds fixedWorlds) find(_ context.Context, name string) (destination, error) {
	for _, w := range worlds {
		switch {
		case name != "" && name != w.name:
		case w.status().stopped:
			return destination{}, errWorldStopped
		default:
			return destination{w.name, w.game}, nil
		}
	}
	return destination{}, errNoWorld
}

func (worlds fixedWorlds) health() error {
	for _, w := range worlds {
		if w.status().stuck() {
			return errStuck(w.name)
		}
	}
	return nil
}

func errStuck(world string) error { return fmt.Errorf("world %s is stuck in a tick", world) }

func (worlds fixedWorlds) ready(name string) bool {
	for _, w := range worlds {
		if status := w.status(); !status.stopped && !status.stuck() && (name == "" || name == w.name) {
			return true
		}
	}
	return false
}

// measure labels each series with its world, if there are several.
func (worlds fixedWorlds) measure(m *metrics) {
	for _, w := range worlds {
		var labels prometheus.Labels
		if len(worlds) > 1 {
			labels = prometheus.Labels{"world": w.name}
		}
		m.watch(labels, &w.meters, w.status)
	}
}

func (fixedWorlds) operate(*http.ServeMux) {}

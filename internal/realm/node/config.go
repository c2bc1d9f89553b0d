package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/server"
)

// Config sets up a node. Only Setup, Durable and Version may be left out.
type Config struct {
	// Name is the node's own in the realm, and URL is where clients reach it.
	Name, URL, Version string
	// Ledger has the realm's configuration, from [Prepare]. The node sets its Schema and Nudge.
	Ledger ledger.Ledger
	Bus    bus.Bus
	// Alone means that no other process can be serving the store.
	Alone bool

	// Server holds the settings of each world. Who may join, and the seed, are the node's to set.
	Server server.Config
	// Identify checks who a client at the entrance is. It runs as a job.
	Identify func(ctx context.Context, r server.Request) (ledger.Login, error)
	// Setup is called with each world's server before its first tick, in a job.
	Setup func(run ledger.Run, s *server.Server) error
	// Durable is told what a run takes a character's stored data to be, after its claim and each commit.
	Durable func(run ledger.Run, who realm.Address, data []byte)
	Logger  *slog.Logger
}

// Prepare checks a realm's configuration and its games, and fills in the defaults.
func Prepare(config realm.Config) (realm.Config, error) {
	config, err := config.Check()
	if err != nil {
		return config, err
	}
	for _, t := range config.Types {
		if err := checkGame(t.Game, config.Types[0].Game); err != nil {
			return config, fmt.Errorf("world type %q: %w", t.Name, err)
		}
	}
	return config, nil
}

func checkGame(game, first *foretick.Game) error {
	if game == nil {
		return errors.New("it has no Game")
	}
	rules, err := game.Check()
	if err != nil {
		return err
	}
	definition := (*sim.Rules)(rules).Definition()
	if _, err := sim.ResultOf[local.Notice](definition); err != nil {
		return errors.New("its game is not ready for a realm: add realm.Declare to Game.Declares")
	}
	if rules.Hash() != schemaOf(first) {
		return errors.New("its declarations are not those of the first type, and one client must be able to play both")
	}
	for _, kind := range definition.Kinds {
		if err := local.CheckGenerated(kind.State.New().Pointer()); err != nil {
			return fmt.Errorf("kind %q: %w", kind.Name, err)
		}
	}
	return nil
}

// schemaOf returns the hash of a game that has been checked.
func schemaOf(game *foretick.Game) uint64 {
	rules, _ := game.Check() // see Prepare
	return rules.Hash()
}

// Counts is what a node has done. Any goroutine may read it.
type Counts struct {
	// Commits were written, with their Rows and Bytes, and CommitTime sums how long they took.
	// CommitFailures counts the tries that the store failed.
	Commits, Rows, Bytes, CommitTime, CommitFailures atomic.Uint64
	// Logins counts the clients that the entrance sent on, and Refusals those that it did not.
	Logins, Refusals atomic.Uint64
	// Travels counts the players who left for another world, and Stays those who could not.
	Travels, Stays atomic.Uint64
	// Busy sums the time that the worlds' updates took, and CutTime the part spent gathering commits.
	Busy, CutTime atomic.Uint64
	// Started and Ended count runs. Crashes and LostClaims are among those that ended.
	Started, Ended, Crashes, LostClaims atomic.Uint64
}

// How a node paces itself.
const (
	beatEvery = time.Second
	// beatGap is the least time between two beats, however often a node is nudged.
	beatGap     = 10 * time.Millisecond
	sweepEvery  = 5 * time.Second
	forgetEvery = time.Minute
	// touchGap is the longest time between two beats that still counts as being in touch.
	touchGap = 6 * time.Second

	// stallAfter is how long a world may go unsaved before it ignores its players.
	stallAfter = time.Minute
	// firstRest is how long a world that crashed waits to start again. That doubles up to
	// lastRest, for as long as crashes come within calmAfter of each other.
	firstRest, lastRest, calmAfter = 500 * time.Millisecond, 30 * time.Second, 2 * time.Minute
)

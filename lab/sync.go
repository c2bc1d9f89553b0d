package lab

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// rehearsals is how often a client runs each tick beforehand. Two runs over a
// small map agree too often by chance.
const rehearsals = 3

// SyncConfig sets up a [SyncTest]. A field left at zero takes the default in brackets.
type SyncConfig struct {
	// Script plays each of the Players [2]. The test sees only the rules that it reaches.
	Script  Script
	Players int
	// Duration is in simulated time [5 s].
	Duration time.Duration
	// Lab sets up the world and the network [a round trip of 100 ms].
	Lab Config
	// Setup, if set, is called before the first tick and the first join.
	Setup func(*Lab) error
	// Differences is how many to look for before the test stops [1]. Each controller counts
	// once for each kind that it changes. Several come as one error from [errors.Join].
	Differences int
}

// Desync is the error for rules that do not repeat themselves.
type Desync struct {
	Tick foretick.Tick
	// Entity and Kind say whose state differs. Controller names the controller or
	// hook that made it so, which may be another entity's.
	Entity           foretick.EntityID
	Kind, Controller string
	// Fields holds what one run made as A, and what another did as B.
	Fields []wire.Difference
	// InPlace means that the controller changed a list that the saved state of the
	// tick before shares. A is then what had been saved.
	InPlace bool
}

func (d *Desync) Error() string {
	fields := make([]string, len(d.Fields))
	for i, f := range d.Fields {
		fields[i] = fmt.Sprintf("%s was %s, then %s", f.Field, f.A, f.B)
	}
	what, advice := "gave two results from the same state and input",
		"look for state outside the struct, a range over a map, the wall clock, or chance that is not from Step.Rand"
	if d.InPlace {
		what, advice = "changed a list in place, and with it the saved past", "replace the list, as package keyed does"
	}
	return fmt.Sprintf("tick %d, %s %d: %q %s (%s): %s", d.Tick, d.Kind, d.Entity, d.Controller, what, strings.Join(fields, "; "), advice)
}

// SyncTest checks that a game's rules give the same result each time that they run,
// and returns a [*Desync] for the first call that does not. States are compared as they
// would be saved, so a difference that rounding removes or a field's tolerance allows passes:
//
//	if err := lab.SyncTest(game, lab.SyncConfig{Script: fight}); err != nil {
//		t.Fatal(err)
//	}
//
// Each client runs every tick several times over, and rolls back on every frame. The
// server is then played again from a recording, which covers what no client predicts.
// That waits for the wall clock to reach its next second, unless the test is inside
// [testing/synctest.Test].
func SyncTest(game *foretick.Game, config SyncConfig) error {
	config.Lab.Client.ForceReplay = true
	config.Lab.Link.RTT = cmp.Or(config.Lab.Link.RTT, 100*time.Millisecond)
	l, err := New(game, config.Lab)
	if err != nil {
		return err
	}
	t := syncTest{wanted: max(config.Differences, 1)}
	if err := t.play(l, config); err != nil {
		return err
	}
	// The odd extra moves every digit of a clock that was on a whole second.
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + 1234567)))
	return t.replay(game)
}

type syncTest struct {
	recording bytes.Buffer
	// served holds what each of the server's ticks did.
	served [][]change
	found  []*Desync
	wanted int
	// tolerated means that the server's two runs of the last tick differed within a tolerance.
	tolerated bool
}

func (t *syncTest) note(d *Desync) {
	known := func(other *Desync) bool { return other.Kind == d.Kind && other.Controller == d.Controller }
	if d != nil && !t.done() && !slices.ContainsFunc(t.found, known) {
		t.found = append(t.found, d)
	}
}

func (t *syncTest) done() bool { return len(t.found) == t.wanted }

// result returns what has been found, or else err.
func (t *syncTest) result(err error) error {
	switch len(t.found) {
	case 0:
		return err
	case 1:
		return t.found[0]
	}
	all := make([]error, len(t.found))
	for i, d := range t.found {
		all[i] = d
	}
	return errors.Join(all...)
}

func (t *syncTest) play(l *Lab, config SyncConfig) error {
	if err := l.Server.Record(&t.recording, ""); err != nil {
		return err
	}
	t.follow(l.Server, func(changes []change) { t.served = append(t.served, changes) })
	if config.Setup != nil {
		if err := config.Setup(l); err != nil {
			return err
		}
	}
	for range cmp.Or(config.Players, 2) {
		if _, err := l.Join(PlayerConfig{Script: config.Script}); err != nil {
			return err
		}
	}
	for _, p := range l.players {
		tap.Of(p.Client).Predicting = func(rehearse func()) { t.rehearse((*sim.World)(p.Client.World()), rehearse) }
	}
	for end := l.now + cmp.Or(config.Duration, 5*time.Second); l.now < end; {
		err := l.Run(min(100*time.Millisecond, end-l.now))
		if t.done() || err != nil {
			return t.result(err)
		}
	}
	if l.Report().ClientTicks == 0 {
		return errors.New("the sync test has checked nothing, since no client began to play: give it longer")
	}
	return nil
}

// follow traces each of a server's ticks from Game.Update on. The hooks before that
// may fetch from outside, which is why a recording holds their effects.
func (t *syncTest) follow(s *server.Server, ticked func([]change)) {
	w, saved := (*sim.World)(s.World()), tap.Of(s).Saved
	var tr *tracer
	tap.Of(s).Simulating = func() { tr = startTracer(w) }
	tap.Of(s).Saved = func() {
		ticked(t.finish(tr))
		if saved != nil {
			saved()
		}
	}
}

func (t *syncTest) finish(tr *tracer) []change {
	tr.world.Trace(nil)
	t.note(tr.inPlace)
	return tr.changes
}

func (t *syncTest) rehearse(w *sim.World, run func()) {
	var first []change
	for i := 0; i < rehearsals && !t.done(); i++ {
		tr := startTracer(w)
		run()
		if changes := t.finish(tr); i == 0 {
			first = changes
		} else {
			differences(first, changes, t.note)
		}
	}
}

func (t *syncTest) replay(game *foretick.Game) error {
	p, err := server.NewPlayback(game, bytes.NewReader(t.recording.Bytes()), server.Config{})
	if err != nil {
		return err
	}
	t.follow(p.Server, func(changes []change) {
		t.tolerated = differences(t.served[0], changes, t.note)
		t.served = t.served[1:]
	})
	// A playback stops at the first tick that differs at all, since the later ones start apart.
	err = p.Advance(p.Last())
	if t.tolerated && errors.Is(err, server.ErrDiverged) {
		err = nil
	}
	return t.result(err)
}

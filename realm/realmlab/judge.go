package realmlab

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

const (
	// watchEvery is how often the lab looks for an account that is in two worlds.
	watchEvery = 100 * time.Millisecond
	// keptViolations is how many are described.
	keptViolations = 10
)

// judge is what the lab has seen, and what it is to look for.
type judge struct {
	onCommit     []func(realm.Contents)
	onCalm       []func()
	expectations []expectation

	violations                   int
	described                    []string
	faults, crashes, disconnects int
	pauses                       []time.Duration
	extra                        map[string]float64
	// commits and restarts are those of processes that have been replaced.
	commits, restarts uint64
}

type expectation struct {
	what string
	met  func() bool
}

func (j *judge) retire(p *process) {
	j.commits += p.node.Counts.Commits.Load()
	j.restarts += p.node.Counts.Crashes.Load()
}

// OnCommit has f called with all that the store holds, after each write of the game's data. A
// crash of every node could leave the realm just so, which makes it the place to count gold.
func (l *Lab) OnCommit(f func(realm.Contents)) { l.judge.onCommit = append(l.judge.onCommit, f) }

// OnCalm has f called when a [Lab.Storm] has ended its last fault.
func (l *Lab) OnCalm(f func()) { l.judge.onCalm = append(l.judge.onCalm, f) }

// Expect names something that must come true after a [Lab.Storm], such as that all have traded again.
func (l *Lab) Expect(what string, met func() bool) {
	l.judge.expectations = append(l.judge.expectations, expectation{what, met})
}

// Violate counts something that must never happen.
func (l *Lab) Violate(format string, args ...any) {
	j := &l.judge
	j.violations++
	if len(j.described) < keptViolations {
		j.described = append(j.described, fmt.Sprintf("at %v: ", l.now.Round(time.Millisecond))+fmt.Sprintf(format, args...))
		l.log.Error("violation", "what", j.described[len(j.described)-1])
	}
}

// Add adds to one of the game's own figures, which the report has under Extra.
func (l *Lab) Add(name string, amount float64) {
	if l.judge.extra == nil {
		l.judge.extra = map[string]float64{}
	}
	l.judge.extra[name] += amount
}

func (l *Lab) fault(what string, details ...any) {
	l.judge.faults++
	l.log.Warn("fault: "+what, append(details, "at", l.now)...)
}

func (l *Lab) committed() {
	if len(l.judge.onCommit) == 0 {
		return
	}
	contents, err := l.Contents()
	if err != nil {
		l.Violate("the store cannot be read: %v", err)
		return
	}
	for _, f := range l.judge.onCommit {
		f(contents)
	}
}

// durable checks that a run which can still commit has a character just as the store does. Otherwise
// it has loaded stale data, or a change that it was told is durable has been lost.
func (l *Lab) durable(run ledger.Run, who realm.Address, data []byte) {
	ctx := context.Background()
	stored, _ := l.database.rows.Read(ctx, store.Query{Table: store.Characters, Groups: []string{who.Account}, Key: who.Character}) // it is in memory
	if len(stored.Rows[0]) == 1 && bytes.Equal(stored.Rows[0][0].Data, data) {
		return
	}
	if canCommit, _ := l.reader.CanCommit(ctx); canCommit[run.ID] {
		l.Violate("%s holds character %q of account %q, and the store has other data for it", run.World(), who.Character, who.Account)
	}
}

// watch looks for an account that plays in two worlds from which the store would take a commit.
func (l *Lab) watch() {
	l.after(watchEvery, l.watch)
	type sighting struct {
		account string
		run     ledger.Run
	}
	var seen []sighting
	var canCommit map[ledger.ID]bool
	playing := map[string]bool{}
	for _, n := range l.nodes {
		for _, w := range n.worlds() {
			for p := range w.Server().World().Players() {
				if playing[p.Account] && canCommit == nil {
					canCommit, _ = l.reader.CanCommit(context.Background()) // committed reports a store that cannot be read
				}
				playing[p.Account], seen = true, append(seen, sighting{p.Account, w.Run()})
			}
		}
	}
	where := map[string]ledger.Run{}
	for _, s := range seen {
		if other, twice := where[s.account]; twice && canCommit[s.run.ID] {
			l.Violate("account %q is in %s and in %s, and both can commit", s.account, other.World(), s.run.World())
		} else if canCommit[s.run.ID] {
			where[s.account] = s.run
		}
	}
}

// Report is what a lab has seen. The JSON names are those that the lab command prints.
type Report struct {
	Seconds float64 `json:"seconds"`
	Nodes   int     `json:"nodes"`
	Players int     `json:"players"`

	// Faults counts all that were caused, and Crashes those of nodes among them.
	Faults  int `json:"faults"`
	Crashes int `json:"crashes"`
	// Violations counts what must never happen, and Described has the first few.
	Violations int      `json:"violations"`
	Described  []string `json:"-"`

	Commits uint64 `json:"commits"`
	// WorldPanics counts the worlds that had to start again because of an error in the game.
	WorldPanics uint64 `json:"world_panics"`
	// Disconnects counts the times that a player needed a new login.
	Disconnects int `json:"disconnects"`
	// Travels counts the changes of world, and the pauses run from the last tick of control to the next.
	Travels        int     `json:"travels"`
	TravelPauseP50 float64 `json:"travel_pause_ms_p50"`
	TravelPauseP99 float64 `json:"travel_pause_ms_p99"`

	// Extra holds the figures of [Lab.Add].
	Extra map[string]float64 `json:"-"`
}

// Report returns the figures so far.
func (l *Lab) Report() Report {
	j := l.judge
	for _, n := range l.nodes {
		j.retire(n.process)
	}
	r := Report{
		Seconds: l.now.Seconds(), Nodes: len(l.nodes), Players: len(l.players),
		Faults: j.faults, Crashes: j.crashes, Violations: j.violations, Described: j.described,
		Commits: j.commits, WorldPanics: j.restarts, Disconnects: j.disconnects, Travels: len(j.pauses), Extra: j.extra,
	}
	if pauses := slices.Sorted(slices.Values(j.pauses)); len(pauses) > 0 {
		r.TravelPauseP50 = float64(pauses[len(pauses)/2].Microseconds()) / 1000
		r.TravelPauseP99 = float64(pauses[len(pauses)*99/100].Microseconds()) / 1000
	}
	return r
}

package node

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/server"
)

const (
	// doze is how long an empty world sleeps, after which it runs the ticks that it owes. Waking costs
	// far more than such a tick.
	doze = time.Second
	// wakeful is how long a world stays awake after it was last in use.
	wakeful = 2 * time.Second
)

// worldStage is where a world is in its run.
//
//	playing ───▶ emptying ───▶ ending ───▶ closing ───▶ over
//	   │                                      ▲
//	   └──────────────── moving ──────────────┘
//
// A panic or a lost claim leads from any stage to over, with no commit.
type worldStage uint8

const (
	playing  worldStage = iota
	emptying            // its players are being sent away
	ending              // the rules' End hook is due
	closing             // its server is closed, and its last commit is due or under way
	over
)

// World is one run of a world: a server, and what saves it.
type World struct {
	mailbox
	node   *Node
	kind   *realm.Type
	tenure *ledger.Tenure
	server *server.Server
	rules  *local.State
	log    *slog.Logger
	period time.Duration

	now   time.Duration
	stage worldStage
	// wantsEnd waits for those who are travelling.
	wantsEnd bool
	outcome  outcome
	linger   time.Duration
	// used is when it last had a player or a connection.
	used time.Duration
	// light means that its last ticks took so little time that nobody will notice it catch up.
	light, dozing bool

	guests guests
	saver  saver
	lister lister
	// lettersDue is when to look for letters that no message announced.
	lettersDue time.Duration

	// players and unsavedSince are for other goroutines.
	players, unsavedSince atomic.Int64
}

// NameOf returns the name of a run's endpoint.
func NameOf(r ledger.Run) string { return EntranceName + r.ID.String() }

// newWorld makes a world's server, which runs the game's Start hook.
func newWorld(n *Node, tenure *ledger.Tenure) (w *World, err error) {
	defer recoverInto(&err)
	run, now := tenure.Run, n.driver.Now()
	w = &World{node: n, tenure: tenure, kind: n.ledger.Config.Type(run.Type), log: n.log.With("world", run.World().String()), now: now, used: now}
	if w.kind == nil {
		return nil, fmt.Errorf("this build has no world type %q", run.Type)
	}
	w.driver, w.linger, w.guests = n.driver, w.kind.Linger, newGuests()
	w.saver.clean, w.saver.due = now, now+n.ledger.Config.CommitEvery
	w.unsavedSince.Store(int64(now))

	config := n.config.Server
	config.Seed = uint64(n.ledger.NewID()) // ids of items come from it, so no two runs share one
	config.Admit, config.Admission, config.Load = nil, w.admit, w.load
	config.MaxPlayers, config.Logger, config.DrainOnClose = cmp.Or(w.kind.Seats, config.MaxPlayers), w.log, true
	config.Place, config.TravelFailed = run.World().String(), w.travelFailed
	if w.server, err = server.New(w.kind.Game, config, now); err != nil {
		return nil, err
	}
	engine := (*sim.World)(w.server.World())
	w.period = engine.Setup().Rate.Period()
	w.rules = local.Of(w.server.World())
	w.rules.Served = true
	engine.Kicked = func(id sim.PlayerID) { w.rules.Order(local.Order{Act: local.Kick, Players: []sim.PlayerID{id}}) }
	if n.config.Setup != nil {
		if err := n.config.Setup(run, w.server); err != nil {
			return nil, err
		}
	}
	tap.Of(w.server).Saved = w.saved
	w.openRules()
	return w, nil
}

// recoverInto turns a panic in the game's code into an error.
func recoverInto(err *error) {
	if recovered := recover(); recovered != nil {
		*err = fmt.Errorf("panic: %v\n%s", recovered, debug.Stack())
	}
}

// openRules tells the rules where they are, and hands back the world's own entities.
func (w *World) openRules() {
	w.tell(local.Notice{Act: local.Open})
	for _, e := range w.tenure.Entities {
		if !w.tell(local.Notice{Act: local.Restore, Name: e.Kind, Data: e.Data}) {
			w.saver.aside = append(w.saver.aside, e)
		}
	}
	w.tell(local.Notice{Act: local.Opened, Tag: flag(w.tenure.Fresh())})
}

func flag(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// tell gives the rules a notice at the start of the next tick, unless it is too large.
func (w *World) tell(n local.Notice) bool {
	n.Wall = w.driver.Wall().UnixMilli()
	err := server.Deliver(w.server, n)
	if err != nil {
		w.log.Error("cannot pass something on to the rules", "name", n.Name, "error", err)
	}
	return err == nil
}

// Name implements [Endpoint].
func (w *World) Name() string { return NameOf(w.tenure.Run) }

// Server implements [Endpoint].
func (w *World) Server() *server.Server { return w.server }

// Run says what it is a run of. Any goroutine may call it.
func (w *World) Run() ledger.Run { return w.tenure.Run }

// Players counts those that have a seat. Any goroutine may call it.
func (w *World) Players() int { return int(w.players.Load()) }

// Unsaved returns the age of the oldest change that a crash could lose. Any goroutine may call it.
func (w *World) Unsaved() time.Duration { return w.driver.Now() - time.Duration(w.unsavedSince.Load()) }

// Update implements [Machine].
func (w *World) Update(now time.Duration) (next time.Duration, done bool) {
	w.now = now
	ticks := w.server.Stats().Ticks
	if err := w.step(); err != nil {
		w.fail(err)
	}
	spent := w.driver.Now() - now
	w.node.Counts.Busy.Add(uint64(spent))
	if ran := w.server.Stats().Ticks - ticks; ran > 0 {
		w.light = 100*spent < time.Duration(ran)*w.period
	}
	if w.stage == over && !w.server.Draining() {
		n, o := w.node, w.outcome
		n.post(func() { n.ended(n.find(w.tenure.Run.ID), o) })
		return 0, true
	}
	w.dozing = w.stage == playing && !w.wantsEnd && w.light && now-w.used > wakeful
	if w.dozing {
		return now + doze, false
	}
	return w.server.Next(), false
}

// catchUp runs the ticks that fell due in a doze, each as if on time. Any further behind are the mark
// of a stall, and are left for the server to judge.
func catchUp(s *server.Server, now time.Duration) {
	for until := min(now, s.Next()+2*doze); s.Next() <= until; {
		if s.Update(s.Next()) != nil {
			return // the next update returns it again
		}
	}
}

// step runs the ticks that are due, and then acts on what they left. After an error it has
// cut nothing, so nothing of a tick that panicked is committed.
func (w *World) step() (err error) {
	defer recoverInto(&err)
	w.serve()
	w.rules.Wall = w.driver.Wall()
	if w.stage >= closing {
		_ = w.server.Update(w.now) // it is closed, and only sends its goodbyes
		return w.commit()
	}
	if w.dozing {
		catchUp(w.server, w.now)
	}
	if err := w.server.Update(w.now); err != nil {
		return err
	}
	w.takeOrders()
	w.watchGuests()
	w.list()
	if err := w.advance(); err != nil {
		return err
	}
	return w.commit()
}

// advance moves a world that is to end through its stages.
func (w *World) advance() error {
	switch {
	case w.stage == playing && w.wantsEnd && !w.guests.travelling():
		w.stage = emptying
		for _, s := range w.guests.stays {
			w.server.Disconnect(s.player, protocol.ReasonShutdown, "this world has ended")
		}
	case w.stage == emptying && !w.guests.inWorld():
		w.stage = ending
		w.tell(local.Notice{Act: local.End})
	case w.stage == ending && w.rules.Ended:
		w.outcome.again = w.kind.Mode == realm.Permanent
		return w.close(ledger.Ended, "this world has ended")
	}
	return nil
}

// move has the world make its last commit here, so that it can run elsewhere.
func (w *World) move(again bool) {
	if w.stage != playing {
		return
	}
	w.outcome.again = again && w.Players() > 0 && ledger.Moves(w.kind)
	if err := w.close(ledger.Moved, "the server is restarting"); err != nil {
		w.fail(err)
	}
}

// close has every player leave.
func (w *World) close(how ledger.Ending, message string) error {
	w.stage, w.saver.ending = closing, how
	if err := w.server.Close(message); err != nil {
		return err
	}
	w.saved()
	w.takeOrders()
	return nil
}

// fail stops the world with no further commit. Its clients come back through an entrance.
func (w *World) fail(err error) {
	if w.stage == over {
		return
	}
	w.stage, w.outcome = over, outcome{err: err, again: w.Players() > 0 && !errors.Is(err, ledger.ErrLost)}
	if errors.Is(err, ledger.ErrLost) {
		w.node.Counts.LostClaims.Add(1)
		w.log.Error("the world stops, since another node may have it", "error", err)
	}
	_ = w.server.Close("the world is starting again") // a fault here is the one in err, or follows from it
}

// obey acts on a request from the store.
func (w *World) obey(r ledger.Request) {
	s := w.guests.byAccount[r.Account]
	switch {
	case w.stage != playing:
	case r.Act == ledger.End:
		w.wantsEnd = true
	case s == nil || s.held == nil || s.epoch != r.Epoch:
	case r.Act == ledger.Release:
		w.server.Disconnect(s.player, protocol.ReasonReplaced, "this player has connected from somewhere else")
	case r.Act == ledger.Kick:
		w.server.Disconnect(s.player, protocol.ReasonKicked, r.Message)
	}
}

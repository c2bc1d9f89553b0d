package playback

import (
	"io"
	"log/slog"
	"sync"

	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
)

// Recorder passes on what a live source supplies, and writes it down.
type Recorder struct {
	live      authority.Source
	authority *authority.Authority
	world     *sim.World
	logger    *slog.Logger
	// out is nil once the recording has stopped.
	out *recording.Writer

	// saved is the last tick that was saved. Hash, lastID and lineup are as it left them.
	saved  sim.Tick
	hash   uint64
	lastID sim.EntityID
	lineup lineup

	// tick is being filled in while open.
	open      bool
	tick      recording.Tick
	visits    visitLog
	sightings sync.Mutex // rewound queries may run in parallel

	hasher  sim.Hasher
	outcome recording.Outcome
	// numbers holds the tick's flattened values.
	numbers []float64
}

// Record writes the start of a recording, and makes a recorder the source of a world
// that has yet to run a tick.
func Record(a *authority.Authority, out io.Writer, settings recording.Settings, logger *slog.Logger) (*Recorder, error) {
	world := a.Scene.World
	writer, err := recording.NewWriter(out, recording.Describe(world.Game(), settings))
	if err != nil {
		return nil, err
	}
	r := &Recorder{live: a.Source, authority: a, world: world, logger: logger, out: writer, saved: world.Tick(), lineup: lineup{}}
	a.Source = r
	return r, nil
}

// flatten returns a value as numbers, which are good until the next tick.
func (r *Recorder) flatten(v sim.Value) []float64 {
	start := len(r.numbers)
	r.numbers = v.Flatten(r.numbers)
	return r.numbers[start:]
}

func identityOf(e *sim.Entity) recording.Identity {
	return recording.Identity{ID: e.ID, Kind: int32(e.Kind.Index), Born: e.Born}
}

// Open notes how the world has been changed since the last tick.
func (r *Recorder) Open() error {
	if r.out != nil {
		r.tick.Reset()
		r.numbers = r.numbers[:0]
		r.open, r.tick.Before = true, r.edits()
	}
	return r.live.Open()
}

// edits compares the world with its last snapshots, which finds the effects of any
// call that changed it.
func (r *Recorder) edits() (edits recording.Edits) {
	w := r.world
	w.Rouse()
	edits.Teams = r.lineup.changes(w)
	if w.LastID() != r.lastID {
		edits.LastID = w.LastID()
	}
	for _, entities := range [...][]*sim.Entity{w.Active(), w.Pending()} {
		for _, e := range entities {
			switch last := e.Simulated.At(r.saved); {
			case !e.Alive && last != nil:
				edits.Removed = append(edits.Removed, e.ID)
			case e.Alive && (last == nil || !e.Matches(last)):
				now := recording.Entity{Identity: identityOf(e), Header: e.Header, State: r.flatten(e.State)}
				edits.Changed = append(edits.Changed, recording.Edit{Entity: now, Sight: e.Sight})
			}
		}
	}
	return edits
}

// Visit notes the tick's visits, and what their hooks have changed.
func (r *Recorder) Visit(v authority.Visitor) error {
	if r.out == nil {
		return r.live.Visit(v)
	}
	r.visits = visitLog{v, &r.tick}
	err := r.live.Visit(&r.visits)
	if len(r.tick.Visits) > 0 {
		r.tick.After = r.edits()
	}
	return err
}

// visitLog adds each visit to a tick before it passes it on.
type visitLog struct {
	next authority.Visitor
	tick *recording.Tick
}

func (l *visitLog) add(v recording.Visit) { l.tick.Visits = append(l.tick.Visits, v) }

func (l *visitLog) Join(p sim.Player) {
	l.add(recording.Visit{Act: recording.Joined, Player: p})
	l.next.Join(p)
}

func (l *visitLog) Deliver(from sim.PlayerID, m *sim.Message, v sim.Value) {
	l.add(recording.Visit{Act: recording.Sent, Player: sim.Player{ID: from}, Message: m.Index, Value: v.Flatten(nil)})
	l.next.Deliver(from, m, v)
}

func (l *visitLog) Leave(id sim.PlayerID) {
	l.add(recording.Visit{Act: recording.Left, Player: sim.Player{ID: id}})
	l.next.Leave(id)
}

// Input notes the input that an entity runs with.
func (r *Recorder) Input(t *scene.Track) {
	r.live.Input(t)
	if r.out != nil {
		e := t.Entity
		r.tick.Inputs = append(r.tick.Inputs, recording.Input{Entity: e.ID, Kind: e.Kind.Index, Sight: e.Sight, Value: r.flatten(e.Input)})
	}
}

// Drawn notes each answer that is not the usual one.
func (r *Recorder) Drawn(player sim.PlayerID, entity sim.EntityID, t sim.Tick, frames sim.Received) sim.Drawn {
	drawn := r.live.Drawn(player, entity, t, frames)
	if r.out != nil && drawn != (sim.Drawn{}) {
		r.sightings.Lock()
		defer r.sightings.Unlock()
		r.tick.Note(recording.Sighting{Player: player, Entity: entity, Tick: t, Frames: frames}, drawn)
	}
	return drawn
}

// Saved writes the tick.
func (r *Recorder) Saved() error {
	if r.out == nil {
		return r.live.Saved()
	}
	r.saved, r.hash, r.lastID = r.world.Tick(), r.hasher.Fold(r.hash, r.world), r.world.LastID()
	r.open, r.tick.Hash, r.tick.Lifetimes = false, r.hash, r.world.LifetimeHash()
	r.tick.Teams = r.lineup.changes(r.world)
	r.lineup.save(r.world)
	r.out.Tick(&r.tick, r.gatherOutcome())
	if r.out.KeyframeDue() {
		r.out.Keyframe(r.keyframe())
	}
	r.flush()
	return r.live.Saved()
}

func (r *Recorder) gatherOutcome() *recording.Outcome {
	o := &r.outcome
	o.Entities, o.Removed, o.Events = o.Entities[:0], o.Removed[:0], o.Events[:0]
	entities := r.world.Active()
	if r.out.WholeDue() {
		entities = r.world.Entities()
	}
	for _, e := range entities {
		if !e.Alive {
			o.Removed = append(o.Removed, e.ID)
		} else {
			s := e.Simulated.At(r.saved)
			o.Entities = append(o.Entities, recording.Entity{Identity: identityOf(e), Header: s.Header, State: r.flatten(s.State)})
		}
	}
	for _, e := range r.authority.Raised() {
		if e.Reaches(0) && !e.Type.ServerOnly {
			o.Events = append(o.Events, recording.Event{Type: e.Type.Index, On: e.ID, Value: r.flatten(e.Value)})
		}
	}
	return o
}

func (r *Recorder) keyframe() *recording.Keyframe {
	w := r.world
	k := &recording.Keyframe{Hash: r.hash, LastID: r.lastID, Roster: w.Roster()}
	if save := w.Game().Save; save != nil {
		w.Call("Game.Save", func(w *sim.World) { k.Outside = save(w, nil) })
	}
	for _, e := range w.Entities() {
		if e.Alive {
			var saved sim.Snapshot
			w.SaveOutside(e, &saved)
			k.Lives = append(k.Lives, recording.Life{Identity: identityOf(e), Sight: e.Sight, Outside: saved.Outside})
		}
	}
	return k
}

// Close ends the recording. A tick that the rules broke off is kept, so that a
// playback meets the same fault. A nil recorder does nothing.
func (r *Recorder) Close() {
	if r == nil || r.out == nil {
		return
	}
	if r.open {
		r.tick.Faulted = true
		r.out.Tick(&r.tick, nil)
	}
	r.out.End()
	r.flush()
	r.out = nil
}

func (r *Recorder) flush() {
	if err := r.out.Flush(); err != nil {
		r.logger.Error("the recording has stopped, and the server carries on without it", "tick", r.world.Tick(), "error", err)
		r.out = nil
	}
}

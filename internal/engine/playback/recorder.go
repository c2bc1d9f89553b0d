package playback

import (
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// keyframeEvery bounds how much a seek has to play.
const keyframeEvery = 10 * time.Second

// Recorder passes on what a live source supplies, and writes it down.
type Recorder struct {
	live   authority.Source
	scene  *scene.Scene
	world  *sim.World
	logger *slog.Logger
	// out is nil once the recording has stopped.
	out io.Writer

	// saved is the last tick that was saved. Hash and lastID are as it left them.
	saved  sim.Tick
	hash   uint64
	lastID sim.EntityID

	// tick is being filled in while open.
	open      bool
	tick      record.Tick
	visits    visitLog
	sightings sync.Mutex // rewound queries may run in parallel
	coder     record.InputCoder

	inputs, writer wire.Writer
	chunks         []byte
}

// Record writes the start of a recording, and makes a recorder the source of a world
// that has yet to run a tick. It adds the game's facts and assets to the header.
func Record(a *authority.Authority, out io.Writer, header record.Header, logger *slog.Logger) (*Recorder, error) {
	world := a.Scene.World
	header.Facts = record.FactsOf(world.Game())
	for _, asset := range world.Game().Assets {
		header.Assets = append(header.Assets, asset.Data)
	}
	var w wire.Writer
	header.Write(&w)
	if _, err := out.Write(record.AppendChunk(record.AppendStart(nil), record.TypeHeader, w.Bytes())); err != nil {
		return nil, err
	}
	r := &Recorder{live: a.Source, scene: &a.Scene, world: world, logger: logger, out: out, saved: world.Tick()}
	a.Source = r
	return r, nil
}

// Open notes how the world has been changed since the last tick.
func (r *Recorder) Open() error {
	if r.out != nil {
		r.tick.Reset()
		r.inputs.Reset()
		r.open, r.tick.Before = true, r.edits()
	}
	return r.live.Open()
}

// edits compares the world with its last snapshots, which finds the effects of any
// call that changed it.
func (r *Recorder) edits() (edits record.Edits) {
	w := r.world
	if w.LastID() != r.lastID {
		edits.LastID = w.LastID()
	}
	for _, entities := range [...][]*sim.Entity{w.Entities(), w.Pending()} {
		for _, e := range entities {
			switch last := e.Simulated.At(r.saved); {
			case !e.Alive && last != nil:
				edits.Removed = append(edits.Removed, e.ID)
			case e.Alive && (last == nil || e.Header != last.Header || !e.State.Equal(last.State, wire.Server)):
				edits.Changed = append(edits.Changed, record.Edit{Identity: record.IdentityOf(e), Header: e.Header, State: e.State.Flatten(nil)})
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
	tick *record.Tick
}

func (l *visitLog) add(v record.Visit) { l.tick.Visits = append(l.tick.Visits, v) }

func (l *visitLog) Join(p sim.Player) {
	l.add(record.Visit{Act: record.Joined, Player: p})
	l.next.Join(p)
}

func (l *visitLog) Deliver(from sim.PlayerID, m *sim.Message, v sim.Value) {
	l.add(record.Visit{Act: record.Sent, Player: sim.Player{ID: from}, Message: m, Value: v})
	l.next.Deliver(from, m, v)
}

func (l *visitLog) Leave(id sim.PlayerID) {
	l.add(record.Visit{Act: record.Left, Player: sim.Player{ID: id}})
	l.next.Leave(id)
}

// Input notes the input that an entity runs with.
func (r *Recorder) Input(t *scene.Track) {
	r.live.Input(t)
	if r.out != nil {
		r.coder.Write(&r.inputs, t.Entity)
	}
}

// Drawn notes each answer that is not the usual one.
func (r *Recorder) Drawn(player sim.PlayerID, entity sim.EntityID, t sim.Tick) sim.Drawn {
	drawn := r.live.Drawn(player, entity, t)
	if r.out != nil && drawn != (sim.Drawn{}) {
		r.sightings.Lock()
		defer r.sightings.Unlock()
		r.tick.Note(record.Sighting{Player: player, Entity: entity, Tick: t}, drawn)
	}
	return drawn
}

// Saved writes the tick.
func (r *Recorder) Saved() error {
	if r.out == nil {
		return r.live.Saved()
	}
	r.saved, r.hash, r.lastID = r.world.Tick(), r.world.Hash(r.hash, &r.writer), r.world.LastID()
	r.tick.Hash = uint32(r.hash)
	r.addTick()
	if r.scene.Ticks%uint64(r.world.Setup().Rate.Ticks(keyframeEvery)) == 0 {
		r.writer.Reset()
		r.keyframe().Write(&r.writer)
		r.chunks = record.AppendChunk(r.chunks, record.TypeKeyframe, r.writer.Bytes())
		r.coder.Reset()
	}
	r.flush()
	return r.live.Saved()
}

func (r *Recorder) addTick() {
	r.open, r.tick.Inputs = false, r.inputs.Bytes()
	r.writer.Reset()
	r.tick.Write(&r.writer)
	r.chunks = record.AppendChunk(r.chunks, record.TypeTick, r.writer.Bytes())
}

func (r *Recorder) keyframe() *record.Keyframe {
	w := r.world
	k := &record.Keyframe{Hash: r.hash, LastID: r.lastID, Roster: w.Roster()}
	for _, e := range w.Entities() {
		if !e.Alive {
			continue
		}
		life := record.Life{Identity: record.IdentityOf(e)}
		w.SaveOutside(e, e.Simulated.At(r.saved))
		for age := w.Setup().History + 2; age >= 0; age-- {
			if s := e.Simulated.At(r.saved.Add(-age)); s != nil {
				life.Past = append(life.Past, *s)
			}
		}
		k.Lives = append(k.Lives, life)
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
		r.addTick()
	}
	r.chunks = record.AppendChunk(r.chunks, record.TypeEnd, nil)
	r.flush()
	r.out = nil
}

func (r *Recorder) flush() {
	_, err := r.out.Write(r.chunks)
	r.chunks = r.chunks[:0]
	if err != nil {
		r.logger.Error("the recording has stopped, and the server carries on without it", "tick", r.world.Tick(), "error", err)
		r.out = nil
	}
}

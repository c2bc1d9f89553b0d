package server

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// keyframeEvery bounds how much a seek has to play.
const keyframeEvery = 10 * time.Second

// Record writes to out all that a [Playback] needs to run this world again, until
// the server is closed. It must come before the first tick. The label is kept with
// the recording, for whoever has to build the same game again.
//
// Each tick is one call of Write, so out must not wait. If it fails, the server logs
// that and carries on without recording.
func (s *Server) Record(out io.Writer, label string) error {
	if s.stats.Ticks > 0 || s.recorder != nil || s.playback != nil {
		return errors.New("a live server can be recorded once, from before its first tick")
	}
	header := record.Header{
		Label: label, Rate: s.rate, Start: s.config.StartTick, Seed: s.config.Seed,
		History: s.config.History, MaxRewind: s.config.MaxRewind, Facts: record.FactsOf(s.game),
	}
	for _, a := range s.game.Assets {
		header.Assets = append(header.Assets, a.Data)
	}
	var w wire.Writer
	header.Write(&w)
	if _, err := out.Write(record.AppendChunk(record.AppendStart(nil), record.TypeHeader, w.Bytes())); err != nil {
		return err
	}
	s.recorder = &recorder{server: s, out: out, saved: s.world.Tick()}
	return nil
}

// recorder collects what reaches a world from outside. A nil one does nothing.
type recorder struct {
	server *Server
	out    io.Writer

	// saved is the last tick that was saved. Hash and lastID are as it left them.
	saved  sim.Tick
	hash   uint64
	lastID sim.EntityID

	// tick is being filled in while open.
	open      bool
	tick      record.Tick
	sightings sync.Mutex // rewound queries may run in parallel
	coder     record.InputCoder

	inputs, writer wire.Writer
	chunks         []byte
}

func (r *recorder) begin() {
	if r != nil {
		r.tick.Reset()
		r.inputs.Reset()
		r.open, r.tick.Before = true, r.edits()
	}
}

// edits compares the world with its last snapshots, which finds the effects of any
// call that changed it.
func (r *recorder) edits() (edits record.Edits) {
	w := r.server.world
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

func (r *recorder) visit(v record.Visit) {
	if r != nil {
		r.tick.Visits = append(r.tick.Visits, v)
	}
}

func (r *recorder) visited() {
	if r != nil && len(r.tick.Visits) > 0 {
		r.tick.After = r.edits()
	}
}

func (r *recorder) input(e *sim.Entity) {
	if r != nil {
		r.coder.Write(&r.inputs, e)
	}
}

func (r *recorder) drawn(s record.Sighting, d sim.Drawn) {
	if r == nil || d == (sim.Drawn{}) {
		return
	}
	r.sightings.Lock()
	defer r.sightings.Unlock()
	r.tick.Note(s, d)
}

// end writes the tick that has just been saved.
func (r *recorder) end() {
	if r == nil {
		return
	}
	s := r.server
	r.saved, r.hash, r.lastID = s.world.Tick(), s.world.Hash(r.hash, &r.writer), s.world.LastID()
	r.tick.Hash = uint32(r.hash)
	r.addTick()
	if s.stats.Ticks%uint64(s.rate.Ticks(keyframeEvery)) == 0 {
		r.writer.Reset()
		r.keyframe().Write(&r.writer)
		r.chunks = record.AppendChunk(r.chunks, record.TypeKeyframe, r.writer.Bytes())
		r.coder.Reset()
	}
	r.flush()
}

func (r *recorder) addTick() {
	r.open, r.tick.Inputs = false, r.inputs.Bytes()
	r.writer.Reset()
	r.tick.Write(&r.writer)
	r.chunks = record.AppendChunk(r.chunks, record.TypeTick, r.writer.Bytes())
}

func (r *recorder) keyframe() *record.Keyframe {
	w := r.server.world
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

// close ends the recording. A tick that the rules broke off is kept, so that a
// playback meets the same fault.
func (r *recorder) close() {
	if r == nil {
		return
	}
	if r.open {
		r.tick.Faulted = true
		r.addTick()
	}
	r.chunks = record.AppendChunk(r.chunks, record.TypeEnd, nil)
	r.flush()
	r.server.recorder = nil
}

func (r *recorder) flush() {
	_, err := r.out.Write(r.chunks)
	r.chunks = r.chunks[:0]
	if s := r.server; err != nil {
		s.config.Logger.Error("the recording has stopped, and the server carries on without it", "tick", s.world.Tick(), "error", err)
		s.recorder = nil
	}
}

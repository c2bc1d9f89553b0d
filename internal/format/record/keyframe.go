package record

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Keyframe is a whole world at the end of a tick, from which playing can start.
type Keyframe struct {
	Hash   uint64
	LastID sim.EntityID
	Roster []sim.Member
	Lives  []Life
}

// Life is an entity with as much of its past as a rewind can reach.
type Life struct {
	Identity
	// Past holds consecutive snapshots, and ends with the keyframe's tick. The last
	// has what the controllers keep outside the struct.
	Past []sim.Snapshot
}

// MaxPast bounds the length of a Life's past.
const MaxPast = 512

func (k *Keyframe) Write(w *wire.Writer) {
	w.Bits(k.Hash, 64)
	w.Uint(uint64(k.LastID))
	w.Uint(uint64(len(k.Roster)))
	for _, m := range k.Roster {
		writePlayer(w, m.Player)
		w.Bits(uint64(m.Joined), 32)
		w.Bits(uint64(m.Left), 32)
		w.Bool(m.Gone)
	}
	w.Uint(uint64(len(k.Lives)))
	for i := range k.Lives {
		k.Lives[i].write(w)
	}
}

func (k *Keyframe) Read(r *wire.Reader, game *sim.Definition) error {
	*k = Keyframe{Hash: r.Bits(64), LastID: sim.EntityID(r.Uint())}
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		k.Roster = append(k.Roster, sim.Member{Player: readPlayer(r), Joined: sim.Tick(r.Bits(32)), Left: sim.Tick(r.Bits(32)), Gone: r.Bool()})
	}
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		var life Life
		life.read(r, game)
		k.Lives = append(k.Lives, life)
	}
	return r.Err()
}

func (l *Life) write(w *wire.Writer) {
	l.Identity.write(w)
	w.Uint(uint64(len(l.Past) - 1))
	for i := range l.Past {
		header, base := l.before(i)
		writeHeader(w, &l.Past[i].Header, &header)
		l.Past[i].State.Encode(w, base, wire.Server)
	}
	outside := l.Past[len(l.Past)-1].Outside
	w.Bool(outside != nil)
	for _, saved := range outside {
		w.Blob(saved)
	}
}

func (l *Life) read(r *wire.Reader, game *sim.Definition) {
	l.Identity.read(r, game)
	length := readIndex(r, MaxPast) + 1
	for i := 0; i < length && r.Err() == nil; i++ {
		header, base := l.before(i)
		s := sim.Snapshot{Alive: true, Header: readHeader(r, header), State: l.Kind.State.New()}
		l.Kind.State.ReadRecorded(r, s.State, base)
		l.Past = append(l.Past, s)
	}
	if r.Bool() {
		last := &l.Past[len(l.Past)-1]
		for range l.Kind.Controllers {
			last.Outside = append(last.Outside, r.Blob(anyLength))
		}
	}
}

// before returns what the snapshot at place i is coded against.
func (l *Life) before(i int) (header sim.Header, base sim.Baseline) {
	if i >= 1 {
		header, base.Last, base.Age = l.Past[i-1].Header, l.Past[i-1].State, 1
	}
	if i >= 2 {
		base.Older, base.Span = l.Past[i-2].State, 1
	}
	return header, base
}

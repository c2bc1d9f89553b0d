package recording

import "github.com/foretick/foretick/internal/engine/sim"

// In these types, a kind, message or event is a place in the header's list of them, and
// a []float64 is a flattened struct in the shape that the header gives.

// Tick is all that reached a world from outside in one tick, in the order that it
// takes effect.
type Tick struct {
	// Before is how the world was changed since the last tick was saved.
	Before Edits
	Visits []Visit
	// After is the same once the visits' hooks have run, if there were any. It makes
	// a playback independent of what they fetched.
	After Edits
	// Inputs holds those that players supplied. Read them with [Reader.Input].
	Inputs []Input
	// Drawn holds the answers of [sim.Machine.Drawn] that were not zero, and asked
	// their questions in order.
	Drawn map[Sighting]sim.Drawn
	asked []Sighting
	// Teams holds the players whom the tick left in another team than the one before did.
	Teams []Assignment
	// Faulted means that the rules panicked, and that there are no hashes.
	Faulted bool
	// Hash is the state hash after the tick, of which version 1 has only the low half.
	Hash uint64
	// Lifetimes is [sim.World.LifetimeHash]. Version 1 lacks it.
	Lifetimes uint32
}

// Edits is how a world differs from its last snapshots.
type Edits struct {
	// LastID is the last id counted out, or zero if that has not changed.
	LastID  sim.EntityID
	Removed []sim.EntityID
	// Changed holds the entities that are new or have changed. Their states have yet
	// to be rounded.
	Changed []Edit
	Teams   []Assignment
}

// Assignment is a player's new team.
type Assignment struct {
	Player sim.PlayerID
	Team   sim.Team
}

// Edit is an entity together with the sight that it last rewound with.
type Edit struct {
	Entity
	Sight sim.Sight
}

// Identity is what never changes about an entity.
type Identity struct {
	ID   sim.EntityID
	Kind int32
	Born sim.Tick
}

func (i Identity) valid(kinds int) bool {
	return i.ID != 0 && i.ID < 1<<sim.IDBits && i.Kind >= 0 && int(i.Kind) < kinds
}

// Entity is an entity at one moment.
type Entity struct {
	Identity
	Header sim.Header
	State  []float64
}

// Act is what a visit does.
type Act uint8

// The acts. What the server's own code delivers is Sent by player zero.
const (
	Joined Act = iota
	Left
	Sent
)

// Visit is a player's joining, leaving or message.
type Visit struct {
	Act    Act
	Player sim.Player
	// Message and Value are set if it was Sent.
	Message int
	Value   []float64
}

// Input is what an entity ran with.
type Input struct {
	Entity sim.EntityID
	Kind   int
	Sight  sim.Sight
	Value  []float64
}

// Sighting asks how a player who had some frames drew an entity on a tick.
type Sighting struct {
	Player sim.PlayerID
	Entity sim.EntityID
	Tick   sim.Tick
	Frames sim.Received
}

// Reset empties t.
func (t *Tick) Reset() {
	clear(t.Drawn)
	*t = Tick{Visits: t.Visits[:0], Inputs: t.Inputs[:0], Drawn: t.Drawn, asked: t.asked[:0]}
}

// Note adds an answer to Drawn.
func (t *Tick) Note(s Sighting, d sim.Drawn) {
	if t.Drawn == nil {
		t.Drawn = map[Sighting]sim.Drawn{}
	}
	if _, known := t.Drawn[s]; !known {
		t.Drawn[s], t.asked = d, append(t.asked, s)
	}
}

// Outcome is a world as a tick left it, with the events that everyone may be sent.
type Outcome struct {
	// Entities is all of them when it is read. Unless [Writer.WholeDue], a writer need not be
	// given the sleepers that have not changed.
	Entities []Entity
	// Removed tells a writer of the sleepers that have gone. It may list others too.
	Removed []sim.EntityID
	Events  []Event
}

// Event is something that the rules raised on an entity, or on the world if that is zero.
type Event struct {
	Type  int
	On    sim.EntityID
	Value []float64
}

// Keyframe is a whole world at the end of a tick, from which playing can start.
type Keyframe struct {
	Hash   uint64
	LastID sim.EntityID
	Roster []sim.Member
	Lives  []Life
	// Ended holds the entities that were removed so lately that a rewind reaches them. It is
	// filled in by the reader.
	Ended []Ended
	// Outside is what the game's Save hook made of what it keeps outside its entities.
	Outside []byte
}

// Life is an entity in a keyframe.
type Life struct {
	Identity
	Sight sim.Sight
	// Outside is what each controller saved of the state that it keeps outside the
	// struct, or nil.
	Outside [][]byte
	// Past holds as many of its last ticks as a rewind can reach, oldest first. It is
	// filled in by the reader.
	Past []Entity
}

// Ended is an entity that was removed some ticks before a keyframe.
type Ended struct {
	// Age counts back from the keyframe to the tick of the removal.
	Age int
	// Past holds its ticks before that one, oldest first.
	Past []Entity
}

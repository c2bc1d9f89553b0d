package protocol

import (
	"math"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Subject is what a reliable message is about.
type Subject uint64

// The subjects.
const (
	SubjectEvents       Subject = iota // down: a tick, then events
	SubjectGame                        // either way: one of the game's messages
	SubjectRoster                      // down: members
	SubjectBulk                        // down: a tick, and an entry too large for a datagram
	SubjectWelcome                     // down: the answer to a Hello
	SubjectReady                       // up: the client has loaded the game
	SubjectResync                      // up: forget the baselines
	SubjectExplain                     // up: a bit for whether trailers should hold a Summary
	SubjectFetch                       // up: a request for an asset
	SubjectChunk                       // down: a part of one
	SubjectProgress                    // up: the client has more of the assets than when it last said so
	SubjectTravel                      // down: a Redirect
	SubjectTravelFailed                // up: why the client has stayed
	SubjectScreening                   // down: the start of footage
	SubjectFootage                     // down: a tick of it
	SubjectCamera                      // up: where a spectator wants to look from
	SubjectSkip                        // up: the moment of a kill cam to end
	SubjectSounds                      // down: a tick, then events of hidden entities, each after its place
)

// MaxDownload is the size of the largest message that a client takes.
const MaxDownload = 256 << 20

// StartMessage empties w and begins a reliable message.
func StartMessage(w *wire.Writer, s Subject) {
	w.Reset()
	w.Uint(uint64(s))
}

// Welcome is the first message of a connection.
type Welcome struct {
	Player     sim.PlayerID
	Resume     ResumeKey
	Rate       sim.Rate
	Start, Now sim.Tick
	// Age is the number of ticks from Start to Now, which may have wrapped.
	Age int64
	// Schedule says which ticks have a frame.
	Schedule Schedule
	// Place names the world within its realm, if it is in one.
	Place string
	// Assets describes each asset that clients get, in the order of their declarations.
	Assets []AssetInfo
}

// Write makes w the whole message.
func (m *Welcome) Write(w *wire.Writer) {
	StartMessage(w, SubjectWelcome)
	w.Bits(uint64(m.Player), 32)
	writeBytes(w, m.Resume[:])
	w.Bits(uint64(m.Rate), 8)
	w.Bits(uint64(m.Start), 32)
	w.Bits(uint64(m.Now), 32)
	w.Uint(uint64(m.Age))
	m.Schedule.write(w)
	w.Text(cutText(m.Place, MaxWorld))
	for i := range m.Assets {
		m.Assets[i].write(w)
	}
}

// Read takes the number of assets that clients get.
func (m *Welcome) Read(r *wire.Reader, assets int) error {
	m.Player = sim.PlayerID(r.Bits(32))
	readBytes(r, m.Resume[:])
	m.Rate, m.Start, m.Now = sim.Rate(r.Bits(8)), sim.Tick(r.Bits(32)), sim.Tick(r.Bits(32))
	m.Age = int64(r.Uint() % (1 << 62))
	m.Schedule.read(r)
	m.Place = r.Text(MaxWorld)
	m.Assets = make([]AssetInfo, assets)
	for i := range m.Assets {
		m.Assets[i].read(r)
	}
	if m.Player == 0 {
		r.Fail(errRange)
	}
	if r.Err() != nil {
		return r.Err()
	}
	return sim.CheckRate(m.Rate)
}

// WriteRoster makes w a message that holds some members.
func WriteRoster(w *wire.Writer, members ...sim.Member) {
	StartMessage(w, SubjectRoster)
	for _, m := range members {
		w.Bool(true)
		writeNumber(w, uint64(m.ID))
		w.Text(m.Name)
		w.Uint(uint64(m.Team))
		w.Bits(uint64(m.Joined), 32)
		w.Bool(m.Gone)
		if m.Gone {
			w.Bits(uint64(m.Left), 32)
		}
	}
	w.Bool(false)
}

// ReadMember reads the next member of a roster, if there is one.
func ReadMember(r *wire.Reader) (m sim.Member, ok bool) {
	if !r.Bool() {
		return m, false
	}
	m.ID, m.Name, m.Team = sim.PlayerID(readNumber(r)), r.Text(MaxName), sim.Team(ReadUpTo(r, math.MaxUint8))
	m.Joined, m.Gone = sim.Tick(r.Bits(32)), r.Bool()
	if m.Gone {
		m.Left = sim.Tick(r.Bits(32))
	}
	return m, r.Err() == nil
}

// WriteGameMessage makes w one of the game's messages.
func WriteGameMessage(w *wire.Writer, m *sim.Message, v sim.Value) {
	StartMessage(w, SubjectGame)
	w.Uint(uint64(m.Index))
	v.Encode(w, sim.Baseline{}, wire.Owner)
}

// ReadGameMessage reads one of the game's messages.
func ReadGameMessage(r *wire.Reader, game *sim.Definition) (*sim.Message, sim.Value, error) {
	index := ReadUpTo(r, len(game.Messages)-1)
	if r.Err() != nil {
		return nil, nil, r.Err()
	}
	m := game.Messages[index]
	v := m.Type.New()
	v.Decode(r, sim.Baseline{}, wire.Owner)
	return m, v, r.Err()
}

// EventTickBits is how much of its tick a message of events carries. It may be
// sent again for much longer than a frame lives.
const EventTickBits = 16

// WriteEvent writes a sound, or an event of footage. Those of a frame go through a [Coder].
func WriteEvent(w *wire.Writer, e *sim.Event, on sim.EntityID, v sim.Value) {
	w.Uint(uint64(e.Index))
	WriteID(w, on)
	v.Encode(w, sim.Baseline{}, wire.Owner)
}

// ReadEvent reads an event into a value from the pool. It returns nil if r fails.
func ReadEvent(r *wire.Reader, game *sim.Definition, pool *sim.EventPool) (*sim.Event, sim.EntityID, sim.Value) {
	index, on := ReadUpTo(r, len(game.Events)-1), ReadID(r)
	if r.Err() != nil {
		return nil, 0, nil
	}
	e := game.Events[index]
	v := pool.Take(e)
	if v.Decode(r, sim.Baseline{}, wire.Owner); r.Err() != nil {
		return nil, 0, nil
	}
	return e, on, v
}

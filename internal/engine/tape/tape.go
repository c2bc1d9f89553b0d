// Package tape keeps the recent past of a world, and plays it to spectators and kill cams.
//
// What a player may see is decided once, by package interest, while the world is live. The
// [Tape] notes those decisions beside the entities' states, so playing it runs no rule and
// needs no world. A [Projector] moves along the tape in real time, and sends one client its
// part of it through the reliable stream.
package tape

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Config sets up a [Tape].
type Config struct {
	// Delay is how far behind the world spectators are.
	Delay sim.Ticks
	// Memory is the most bytes that it holds, besides the chunk being written.
	Memory int
}

// Tape is the last ticks of a world.
type Tape struct {
	// Overflowed means that a chunk has been dropped early for want of memory.
	Overflowed bool

	config Config
	scene  *scene.Scene
	game   *sim.Definition
	rate   sim.Rate
	// keep is the number of ticks that a projector may be behind.
	keep sim.Ticks

	// chunks are consecutive, and the last is being written. Size is the bytes of the others.
	chunks []*chunk
	size   int
	spare  *chunk

	recorder
	chains protocol.Chains
	writer wire.Writer
	reader wire.Reader
	// wanted and witnessed are a projector's working space.
	wanted    map[sim.EntityID]choice
	choices   []choice
	witnessed map[int32]bool
}

// New returns an empty tape of a scene, or nil if its game has no use for one.
func New(config Config, s *scene.Scene) *Tape {
	game, rate := s.World.Game(), s.World.Setup().Rate
	if game.Spectators == nil && game.KillCams == nil {
		return nil
	}
	t := &Tape{config: config, scene: s, game: game, rate: rate, wanted: map[sim.EntityID]choice{}, witnessed: map[int32]bool{}}
	t.places = map[stripKey]int32{}
	if game.Spectators != nil {
		t.keep, t.private = config.Delay, game.Spectators.Private
	}
	if game.KillCams != nil {
		t.keep, t.private = max(t.keep, rate.Ticks(game.KillCams.Length)+t.longestLag()), t.private || game.KillCams.Private
	}
	return t
}

// KeepsPast reports whether the tape has to be recorded while nobody watches.
func (t *Tape) KeepsPast() bool { return t.keep > 0 }

// Size returns the bytes that the finished chunks take. A nil tape has none.
func (t *Tape) Size() int {
	if t == nil {
		return 0
	}
	return t.size
}

// longestLag is the furthest that a shot is rewound, and that a client's history reaches.
func (t *Tape) longestLag() sim.Ticks {
	return min(t.scene.World.Setup().History+2, sim.Ticks(protocol.BaselineRing(t.rate)*3/4))
}

// at returns where a tick is on the tape, if it is.
func (t *Tape) at(tick sim.Tick) (spot, bool) {
	if len(t.chunks) == 0 {
		return spot{}, false
	}
	offset := int(tick.Sub(t.chunks[0].first))
	if offset < 0 || offset/chunkTicks >= len(t.chunks) {
		return spot{}, false
	}
	at := spot{t.chunks[offset/chunkTicks], offset % chunkTicks}
	return at, at.offset < at.length
}

// trim drops the chunks that nobody can want any more, and then those that do not fit.
func (t *Tape) trim(now sim.Tick) {
	for len(t.chunks) > 0 {
		oldest := t.chunks[0]
		stale := now.Sub(oldest.end()) > t.keep
		if !stale && t.size <= t.config.Memory {
			return
		}
		t.Overflowed = t.Overflowed || !stale
		t.size -= oldest.size()
		t.chunks, t.spare = slices.Delete(t.chunks, 0, 1), oldest
	}
}

// chunkTicks is the length of a chunk.
const chunkTicks = 64

// ticks has a bit for each tick of a chunk.
type ticks uint64

// chunk is some consecutive ticks, which can be read without any others.
type chunk struct {
	first  sim.Tick
	length int

	strips []strip
	// states holds the strips' bits, once the chunk is finished.
	states []byte

	// notices are in the order of their ticks, and noticesEnd says where each tick's end.
	notices    []notice
	noticesEnd [chunkTicks]int32
	payloads   []byte

	// outlooks are by ascending player.
	outlooks []outlook
	// rosters share a slice while it does not change.
	rosters     [chunkTicks][]sim.Member
	rosterBytes int
}

func (c *chunk) end() sim.Tick { return c.first.Add(sim.Ticks(c.length)) }

func (c *chunk) size() int {
	n := int(unsafe.Sizeof(*c)) + c.rosterBytes + bytesOf(c.strips) + bytesOf(c.states) + bytesOf(c.notices) + bytesOf(c.payloads) + bytesOf(c.outlooks)
	for i := range c.outlooks {
		o := &c.outlooks[i]
		n += bytesOf(o.sightings) + bytesOf(o.heard) + bytesOf(o.seats)
	}
	return n
}

func bytesOf[T any](s []T) int { return cap(s) * int(unsafe.Sizeof(*new(T))) }

// spot is one tick of a chunk.
type spot struct {
	*chunk
	offset int
}

func (s spot) tick() sim.Tick { return s.first.Add(sim.Ticks(s.offset)) }

func (s spot) bit() ticks { return 1 << s.offset }

func (s spot) in(set ticks) bool { return set&s.bit() != 0 }

// noticeRange returns the indexes of the tick's notices.
func (s spot) noticeRange() (from, to int32) {
	if s.offset > 0 {
		from = s.noticesEnd[s.offset-1]
	}
	return from, s.noticesEnd[s.offset]
}

// outlookOf returns a player's outlook, or nil if it was sent nothing on the tick.
func (s spot) outlookOf(player sim.PlayerID) *outlook {
	if i, ok := s.findOutlook(player); ok && s.in(s.outlooks[i].present) {
		return &s.outlooks[i]
	}
	return nil
}

func (c *chunk) findOutlook(player sim.PlayerID) (int, bool) {
	i := sort.Search(len(c.outlooks), func(i int) bool { return c.outlooks[i].player >= player })
	return i, i < len(c.outlooks) && c.outlooks[i].player == player
}

// strip is a chunk's states of one entity for one audience, as a [protocol.Chain] codes them.
type strip struct {
	id   sim.EntityID
	kind *sim.Kind
	form wire.Audience
	// present holds the ticks that have a state, and open those on which a free camera may see it.
	present, open ticks
	// seenFrom bounds the places from which a free camera has it in range at some time.
	seenFrom collide.Bounds
	// Its bits are in the pen until the chunk is finished, and then states[from:to].
	pen      *pen
	from, to int32
}

func (c *chunk) bitsOf(s *strip) []byte {
	if s.pen != nil {
		return s.pen.writer.Bytes()
	}
	return c.states[s.from:s.to]
}

// notice is an event, or a message to all.
type notice struct {
	// on is the entity that an event was raised on, or zero.
	on sim.EntityID
	// Its bits start at payloads[from].
	from, bits int32
	// secret means that it is for an owner or a team, and open that a free camera may hear it.
	message, secret, open bool
	heardFrom             collide.Bounds
}

func (c *chunk) payloadOf(n *notice) []byte { return c.payloads[n.from : n.from+(n.bits+7)/8] }

// outlook is what one player was sent during a chunk.
type outlook struct {
	player sim.PlayerID
	// present holds the ticks on which it had a connection.
	present    ticks
	viewpoints [chunkTicks]sim.EntityID
	lags       [chunkTicks]sim.Offset
	sightings  []sighting
	// heard indexes the notices, in ascending order.
	heard []int32
	// seats indexes the newest sighting of each place in its view, or is -1.
	seats []int32
}

// sighting is an entity's time in a player's view.
type sighting struct {
	during ticks
	// These index the strips: what anyone may see of it, and what the player was sent.
	public, private int32
	// predicted means that the player drew it without its lag, and viewpoint that the player
	// saw from it, or from something that it carried.
	predicted, viewpoint bool
}

// Package session keeps a server's connections and players. It admits clients, reads
// what they send and waits for those that drop.
//
// Its [Table] is the [authority.Source] of a live world.
package session

import (
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/assetpack"
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Config sets up a [Table]. The server's Config describes each field.
type Config struct {
	Admit                       func(*Admission)
	Load                        func(*Load)                // may be nil
	TravelFailed                func(sim.PlayerID, string) // may be nil
	SendRate                    int
	MaxPlayers, MaxSpectators   int
	BytesPerSecond              int
	Timeout, JoinTimeout, Grace time.Duration
	MaxMessage, MaxQueued       int
	NoRewind                    bool
	Entropy                     io.Reader
	Logger                      *slog.Logger
}

// Counts is what a table has seen. The server's Stats describes each.
type Counts struct {
	Joins, Resumes, Refusals, Timeouts                uint64
	BytesIn, BytesOut                                 uint64
	BadDatagrams, FalseInputs, BadMessages, Overflows uint64
	Throttled, Inputs, LateInputs                     uint64
	InputWait                                         time.Duration
}

// Table holds the sessions of one world.
type Table struct {
	Counts Counts
	// LastPlayer is the last id that was given to a player.
	LastPlayer sim.PlayerID
	// Ignoring drops the game's messages from clients, and makes their inputs neutral.
	Ignoring bool

	config   Config
	world    *sim.World
	game     *sim.Definition
	clock    *scene.Clock
	interest *interest.Index

	conns      []*Conn
	admitting  []*Conn    // those that wait for an answer
	sessions   []*session // those admitted, by ascending id
	byID       map[sim.PlayerID]*session
	explainers map[sim.PlayerID]bool
	inboxes    inboxes
	results    results
	watchers

	packs []*assetpack.Pack
	// nextDownload is the place in conns of the last that had its turn at the assets.
	nextDownload int

	clients []*replication.Client
	reader  wire.Reader
	writer  wire.Writer
	sealed  []byte
}

// New makes an empty table. It adds each player who joins to an interest index.
func New(config Config, world *sim.World, clock *scene.Clock, index *interest.Index) *Table {
	return &Table{
		config: config, world: world, game: world.Game(), clock: clock, interest: index,
		byID: map[sim.PlayerID]*session{}, explainers: map[sim.PlayerID]bool{},
		inboxes: newInboxes(world.Setup()), packs: packAssets(world.Game()),
	}
}

// Len returns the numbers of players and of connections.
func (t *Table) Len() (players, conns int) { return len(t.sessions), len(t.conns) }

// Conn returns a player's connection, or nil.
func (t *Table) Conn(id sim.PlayerID) *Conn {
	if s := t.byID[id]; s != nil {
		return s.conn
	}
	return nil
}

// Clients returns the open connections that have been admitted. The slice is good until
// the next call.
func (t *Table) Clients() []*replication.Client {
	clear(t.clients)
	t.clients = t.clients[:0]
	for _, c := range t.conns {
		if !c.closed && c.client != nil {
			t.clients = append(t.clients, c.client)
		}
	}
	return t.clients
}

// Open has nothing to do.
func (t *Table) Open() error { return nil }

// Visit hands over the results that have come, then what clients have sent reliably, and
// then the players that have been loaded or are not coming back.
func (t *Table) Visit(v authority.Visitor) error {
	for _, r := range t.results.take() {
		v.Deliver(0, r.message, r.value)
	}
	for _, c := range t.conns {
		c.serve(v)
	}
	t.forgetClosed()
	t.sendAssets()
	t.serveSessions(v)
	return nil
}

func (t *Table) forgetClosed() {
	t.conns = slices.DeleteFunc(t.conns, func(c *Conn) bool { return c.closed })
}

// Drawn says how a player who had some frames drew an entity between a tick and the next.
func (t *Table) Drawn(player sim.PlayerID, entity sim.EntityID, tick sim.Tick, frames sim.Received) sim.Drawn {
	c := t.Conn(player)
	if c == nil {
		return sim.Drawn{}
	}
	drawn := c.client.Drawn(t.world, entity, tick, frames)
	if e := t.world.Lookup(entity); e == nil || !e.Alive {
		drawn.Removed = !drawn.Hidden
	}
	return drawn
}

// Saved has nothing to do.
func (t *Table) Saved() error { return nil }

// Explainers returns the players whose clients explain their corrections.
func (t *Table) Explainers() map[sim.PlayerID]bool { return t.explainers }

// Send queues one of the game's messages for a player, or for all if that is zero.
func (t *Table) Send(to sim.PlayerID, m *sim.Message, v sim.Value) {
	protocol.WriteGameMessage(&t.writer, m, v)
	recipients := []*session{t.byID[to]}
	if to == 0 {
		recipients = t.sessions
		if t.isRecording() {
			t.Tape.Broadcast(t.writer.Bytes())
		}
	}
	for _, s := range recipients {
		s.post(t.writer.Bytes())
	}
}

// Kick disconnects a player at the rules' wish.
func (t *Table) Kick(id sim.PlayerID, message string) {
	t.Disconnect(id, protocol.ReasonKicked, message)
}

// Slip excuses the clients for a time during which the server did not listen.
func (t *Table) Slip(by time.Duration) {
	for _, c := range t.conns {
		c.heard = min(c.heard+by, t.clock.Now)
		if c.client != nil {
			c.client.ForgetTiming()
		}
	}
}

// EndAll tells every client why, and closes its connection.
func (t *Table) EndAll(reason, message string) {
	for _, c := range t.conns {
		c.end(reason, message)
	}
}

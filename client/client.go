// Package client is the predicting side of a game, as a state machine.
//
// It reads no clock and opens no socket. Its driver calls [Client.Connect] with a
// way to send, and [Client.Receive] with each datagram. Then, for each frame drawn:
//
//	client.SetInput(c, input)
//	if err := c.Update(now); err != nil { ... }
//	for _, e := range c.View().Entities { ... }
//
// Update runs the ticks that are due, a little ahead of the server, and rolls back
// when the server disagrees. View blends the result for the screen. Times are
// durations since any fixed moment. Package host/native connects a client to a real
// server, and package lab to a simulated one.
//
// A Client and all that it hands out belong to one goroutine.
package client

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/engine/untyped"
	"github.com/foretick/foretick/wire"
)

// Config sets up a client. The zero value is a nameless guest.
type Config struct {
	// Name is what a guest asks to be called. Token is a signed join token.
	Name, Token string
	// Payload tells the game what the player wants, such as a class or a character. It
	// holds up to 256 bytes, and with the name and token up to 1,090.
	Payload string
	// Guest is a secret of up to 64 bytes by which a server that keeps characters knows
	// a client that has no token. Make one up at random, and store it.
	Guest string
	// Spectate asks to watch, and not to play. See [Client.Follow] and [Client.Roam].
	Spectate bool
	// Timeout is how long the server may be silent. The default is 10 s.
	Timeout time.Duration
	// InterpolationDelay is the least by which the view trails the frames, counted in
	// frames. It grows under jitter and loss. The default is 2, and the most is 8.
	InterpolationDelay foretick.Ticks
	// SendRate asks the server for fewer frames a second than its own send rate, down to 10.
	// Frames come every so many ticks, so the client may get somewhat more than it asks for.
	SendRate int

	// ForceReplay rolls back on every frame, to show that the rules can bear it.
	ForceReplay bool
	// Exact ignores the tolerance of fields, so that any difference is replayed.
	Exact bool
	// Skim makes a cheap bot for load tests. It predicts and sends as usual, but reads
	// only the first entity of each frame, which is its own.
	Skim bool
	// Seed makes the client's choice of session numbers repeatable.
	Seed uint64

	// BeforeRollback and AfterRollback surround each rollback to a tick.
	BeforeRollback, AfterRollback func(to foretick.Tick)
	// Explain, if set, is told during Update why each wrong prediction was wrong.
	// That adds about 7 bytes to each state of a predicted entity.
	Explain func(Explanation)
	// OnTravel tells of moves to other worlds, for a loading screen. See also [Client.Progress].
	OnTravel func(Travel)
	// OnAppear, OnVanish and OnOwner tell of changes in the view.
	OnAppear, OnVanish func(e *Entity)
	OnOwner            func(e *Entity, previous foretick.PlayerID)
}

// Client is one player's end of a game.
type Client struct {
	config Config
	game   *sim.Definition
	random *rand.Rand
	now    time.Duration

	route protocol.Route
	// ahead is the connection to the world that it is travelling to, or nil.
	ahead   *handshake.Conn
	shelf   handshake.Shelf
	traffic handshake.Traffic

	connection

	pending    []*pendingInput
	overrides  map[sim.EntityID]sim.Policy
	predicting bool
	events     events
	receivers  []func(*sim.Message, sim.Value)
	view       View

	// camera is where a spectator wants to look from.
	camera           protocol.Camera
	killCamListeners []func(*untyped.Notice)

	reader      wire.Reader
	block, held wire.Writer

	stats Stats
	tap   tap.Client
	tapHandle
	untypedAccess
	travellerAccess
}

// tapHandle lets Foretick's test tools in, through [tap.Of].
type tapHandle = tap.Handle[tap.Client]

// connection is what a client forgets when it connects anew.
type connection struct {
	// dismissed means that the server has said goodbye since the last Update.
	dismissed bool

	status Status
	err    error
	conn   *handshake.Conn
	link   *link.Link[handshake.Receipt]
	// canTravel means that the driver follows the server to other worlds. Travel is
	// where to, until the driver has taken it.
	canTravel bool
	travel    *protocol.Redirect
	// closed means that the player has left for good.
	closed bool

	world    *sim.World // nil until the Welcome
	rate     sim.Rate
	entities []*entity // by Entity.Index
	slots    []slot
	standIns standIns
	scratch  []sim.Snapshot // by kind
	coder    protocol.Coder
	saves    sim.WorldSaves

	frames frames
	clock  clock
	// tick is the newest that has been predicted.
	tick sim.Tick

	watching

	explainer explainer
	// rehearsing means that ticks are being run only to see what they give.
	rehearsing bool
}

// New checks a game and makes a client for it, not yet connected.
func New(game *foretick.Game, config Config) (*Client, error) {
	rules, err := game.Check()
	if err != nil {
		return nil, err
	}
	if len(config.Name) > protocol.MaxName {
		return nil, fmt.Errorf("the name has %d bytes, and the limit is %d", len(config.Name), protocol.MaxName)
	}
	if len(config.Guest) > protocol.MaxGuest {
		return nil, fmt.Errorf("the guest's secret has %d bytes, and the limit is %d", len(config.Guest), protocol.MaxGuest)
	}
	config.InterpolationDelay = cmp.Or(config.InterpolationDelay, 2)
	if config.InterpolationDelay < 0 || config.InterpolationDelay > 8 {
		return nil, fmt.Errorf("an interpolation delay of %d ticks is outside 1 to 8", config.InterpolationDelay)
	}
	if config.SendRate != 0 && config.SendRate < protocol.MinSendRate {
		return nil, fmt.Errorf("a send rate of %d is too low: the least is %d frames a second", config.SendRate, protocol.MinSendRate)
	}
	config.Timeout = cmp.Or(config.Timeout, 10*time.Second)
	c := &Client{
		config:     config,
		game:       (*sim.Rules)(rules).Definition(),
		random:     rand.New(rand.NewPCG(cmp.Or(config.Seed, rand.Uint64()), 0)),
		overrides:  map[sim.EntityID]sim.Policy{},
		predicting: true,
	}
	c.tapHandle = tap.NewHandle(&c.tap)
	c.travellerAccess = handshake.Grant((*traveller)(c))
	c.untypedAccess = untyped.Grant((*untypedClient)(c))
	return c, c.SetToken(config.Token)
}

// SetToken replaces the join token, for the next call of Connect.
func (c *Client) SetToken(token string) error {
	if len(token) > protocol.MaxToken {
		return fmt.Errorf("the token has %d bytes, and the limit is %d", len(token), protocol.MaxToken)
	}
	if err := protocol.CheckPayload(c.config.Name, token, c.config.Payload); err != nil {
		return err
	}
	c.config.Token = token
	return nil
}

// Connect starts to join over a new connection. If the server still holds the
// player of the last one, the client gets it back. Send must copy the datagram if
// it keeps it, and must not wait.
func (c *Client) Connect(now time.Duration, send func(datagram []byte)) {
	t := (*traveller)(c)
	c.use(now, t.Greet(now, handshake.Request{Key: t.Key()}, send))
	c.conn.KeepAlive(now, false)
}

// use makes a connection the one on which the client plays.
func (c *Client) use(now time.Duration, conn *handshake.Conn) {
	c.forget()
	c.now = now
	c.connection = connection{status: Joining, conn: conn, link: conn.Link, rate: c.game.Rate}
}

// Update runs the ticks that are due and calls the listeners. Once the connection
// has ended it returns a [*Disconnect], or a [foretick.Fault] if the rules panicked.
func (c *Client) Update(now time.Duration) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = c.fail(recovered)
		}
	}()
	if c.status == Disconnected {
		c.readLastMessages()
		return c.err
	}
	elapsed := max(now-c.now, 0)
	c.now += elapsed

	if c.world == nil {
		c.loadAssets()
	}
	c.readMessages()
	c.conn.CheckTimeout(c.now)
	if c.noticeEnd() {
		return c.err
	}
	c.askForSummaries()
	ran := 0
	if c.frames.any {
		ran = c.advance(elapsed)
	}
	c.watch(elapsed)
	c.sendDue(ran)
	c.notify()
	return c.err
}

// fail ends the connection because of a panic.
func (c *Client) fail(recovered any) error {
	if c.world == nil {
		panic(recovered)
	}
	c.end(c.world.Fault(recovered))
	return c.err
}

// Next returns the latest time for the next call of Update, for a driver that has
// no frame rate of its own.
func (c *Client) Next() time.Duration {
	c.clock.followed = true
	if due := c.clock.dueAt(c.tick.Add(1)); c.status == Synchronised && due > c.now {
		return due
	}
	return c.now + c.rate.Period()/2
}

// Close leaves the game for good.
func (c *Client) Close() {
	c.closed = c.closed || c.status != Disconnected
	c.leave(protocol.ReasonLeft)
}

func (c *Client) leave(reason string) {
	if c.status != Disconnected {
		c.conn.Leave(c.now, reason, "the client was closed")
		c.end(&Disconnect{ReasonLeft, "the client was closed"})
	}
}

// Lost tells the client that its transport has failed.
func (c *Client) Lost(cause error) {
	if c.status != Disconnected {
		c.end(&Disconnect{ReasonLost, fmt.Sprint(cause)})
	}
}

func (c *Client) end(err error) { c.status, c.err = Disconnected, err }

// noticeEnd reports whether the connection has ended, and if so takes its reason.
func (c *Client) noticeEnd() bool {
	if end := c.conn.Ended; end != nil && c.status != Disconnected {
		c.end(&Disconnect{Reason(end.Reason), end.Message})
	}
	return c.status == Disconnected
}

// forget withdraws all that the last connection showed.
func (c *Client) forget() {
	for _, e := range c.entities {
		c.vanish(e)
	}
	c.view.Entities = c.view.Entities[:0]
	c.events.abandon()
	clear(c.overrides)
}

// Player returns this client's player, or zero before it has been admitted.
func (c *Client) Player() foretick.PlayerID {
	if c.world == nil {
		return 0
	}
	return c.world.Setup().Self
}

// World returns the world at the newest predicted tick, or nil before the client
// has been admitted. It is for reading the roster, assets and unblended states.
func (c *Client) World() *foretick.World { return (*foretick.World)(c.world) }

// SetPolicy overrides an entity's policy on this client alone. The server still
// rewinds by its own, so change that one for an entity that can be shot.
func (c *Client) SetPolicy(id foretick.EntityID, p foretick.Policy) error {
	e := c.find(id)
	if e == nil {
		return fmt.Errorf("entity %d: %w", id, sim.ErrNoEntity)
	}
	if err := e.Kind.Allows(p); err != nil {
		return err
	}
	c.overrides[id] = p
	return nil
}

// SetPredicting turns all prediction off or on again, to show what it does.
func (c *Client) SetPredicting(on bool) { c.predicting = on }

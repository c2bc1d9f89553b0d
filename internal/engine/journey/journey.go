// Package journey keeps a client connected: it falls back from one transport to the next,
// resumes after a drop, follows the server to other worlds, and finds its world again.
//
// It reads no clock and opens no socket. It asks a [Network] for connections, so a page,
// a Go program and a simulation all behave alike.
//
// A journey has one leg on which the client joins or plays, and while it travels a second
// one ahead. What follows when the first leg ends is decided in [Journey.recover]:
//
//	login ──redirect──▶ enter ──▶ (playing) ──travel──▶ enter ──▶ (playing)
//	                      ▲           │ dropped
//	             redirect │           ▼
//	                   comeBack ◀── resume ──▶ (playing)
//	                         with a pass
package journey

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/protocol"
)

const (
	// firstPause is the pause before the second attempt. It doubles up to longestPause, or
	// to passPause for a client with a pass, whose world may start elsewhere at any moment.
	firstPause   = 250 * time.Millisecond
	longestPause = 2 * time.Second
	passPause    = 800 * time.Millisecond
	// passGrace is the least for which a client with a pass tries. It outlasts a fail-over.
	passGrace = 90 * time.Second
)

// Config sets up a journey.
type Config struct {
	// Entrances are the URLs of the servers at which to log in, in the order to try them.
	Entrances []string
	// World is the one to ask for.
	World string
	// Transports are tried in order. Each but the last gets FallbackAfter to open, and as
	// long again to carry an answer. With none there is one, whose name is empty.
	Transports    []string
	FallbackAfter time.Duration
	// Grace is how long to try to get back after a drop [30 s]. A negative one is none.
	Grace time.Duration
	// Persist goes on trying, within the grace, even if no connection has ever opened.
	Persist bool
	// Seed makes the pauses between attempts repeatable.
	Seed uint64
}

// Journey drives one client. Both belong to one goroutine.
type Journey struct {
	client    *client.Client
	traveller handshake.Client
	network   Network
	config    Config
	random    *rand.Rand
	now       time.Duration
	err       error

	// main is the leg on which the client joins or plays. It is nil during the pause
	// before next starts, at nextAt. Ahead is the leg of a travel, or nil.
	main, ahead, next *leg
	nextAt            time.Duration
	lines             int

	// route leads to the world that last admitted the client.
	route protocol.Route
	// pass is good at the entrances, of which entrance is the one to try.
	pass      string
	entrances []string
	entrance  int
	// transport is the one that last worked, and fallback why the one before it did not.
	transport int
	fallback  string

	// opened means that some connection has, and restored that the journey began at a
	// bookmark and has yet to play.
	opened, restored bool
	// trouble is nil while all is well.
	trouble *trouble
	patient bool
	// travel is nil unless the game has been told of one that has yet to end.
	travel *travel
	// playedIn is the world in which the client last played, if played.
	playedIn string
	played   bool
}

// trouble lasts from a failure until the client plays again.
type trouble struct {
	cause    *client.Disconnect
	since    time.Duration
	failures int
}

// New makes a journey, which starts to dial in its first Update.
func New(c *client.Client, config Config, network Network) *Journey {
	if len(config.Transports) == 0 {
		config.Transports = []string{""}
	}
	if len(config.Entrances) == 0 {
		config.Entrances = []string{""}
	}
	config.Grace = cmp.Or(config.Grace, 30*time.Second)
	j := &Journey{
		client: c, traveller: handshake.Of(c), network: network, config: config, entrances: config.Entrances,
		random: rand.New(rand.NewPCG(cmp.Or(config.Seed, rand.Uint64()), 0)),
	}
	j.next = j.atEntrance()
	j.next.key = j.traveller.Key()
	return j
}

// Update takes the place of the client's. An error is final: a [*client.Disconnect] that
// the client could not get back from, or a fault in the rules.
func (j *Journey) Update(now time.Duration) error {
	j.now = now
	if j.err == nil && j.main == nil && (j.trouble == nil || now >= j.nextAt) {
		j.main, j.next = j.next, nil
		j.start(j.main)
	}
	if j.err == nil && j.ahead != nil {
		j.advanceTravel()
	}
	if j.err == nil && j.main != nil {
		j.advanceMain()
	}
	// An attempt that the server has answered may finish, however long its assets take.
	if t := j.trouble; j.err == nil && t != nil && !j.main.heard() && j.outOfTime() {
		j.end(t.cause)
	}
	return j.err
}

func (j *Journey) outOfTime() bool {
	grace := j.config.Grace
	if j.pass != "" {
		grace = max(grace, passGrace)
	}
	return !j.patient && j.now-j.trouble.since > grace
}

func (j *Journey) advanceMain() {
	l := j.main
	if failure := j.connect(l); failure != nil {
		j.recover(l, failure)
		return
	}
	if l.conn == nil {
		return
	}
	if l.line.failure != nil {
		j.client.Lost(l.line.failure)
	}
	err := j.client.Update(j.now)
	if j.err == nil && l.conn.Welcome != nil {
		j.route = l.route
		j.fetch(l)
	}
	if to := j.traveller.TakeTravel(); j.err == nil && to != nil {
		j.depart(to)
	}
	if j.err != nil { // a listener has closed it
		return
	}
	disconnect, disconnected := errors.AsType[*client.Disconnect](err)
	switch {
	case l.conn.Redirect != nil:
		j.follow(l)
	case disconnected:
		j.recover(l, disconnect)
	case err != nil:
		j.end(err)
	case j.client.Status() == client.Synchronised:
		j.trouble = nil
		j.arrive()
	}
}

// follow goes where an entrance has sent the client.
func (j *Journey) follow(from *leg) {
	const mostRedirects = 4
	to := from.conn.Redirect
	j.hangUp(from)
	if from.redirects == mostRedirects {
		j.end(&client.Disconnect{Reason: client.ReasonProtocol, Message: "the servers send the client round in circles"})
		return
	}
	j.main = j.legTo(from, to)
	j.main.redirects = from.redirects + 1
	j.start(j.main)
}

// legTo takes a redirect's pass, and returns the leg along its route.
func (j *Journey) legTo(from *leg, to *protocol.Redirect) *leg {
	j.pass = cmp.Or(to.Pass, j.pass)
	if len(to.Entrances) > 0 {
		j.learnEntrances(to.Entrances)
	}
	route := to.Route
	route.URL = cmp.Or(route.URL, from.route.URL)
	return &leg{purpose: enter, route: route, key: j.traveller.NewKey()}
}

// atEntrance returns the leg that asks an entrance for the client's world.
func (j *Journey) atEntrance() *leg {
	route := protocol.Route{URL: j.entrances[j.entrance%len(j.entrances)], World: j.config.World, Ticket: j.pass}
	if j.pass != "" {
		return &leg{purpose: comeBack, route: route, key: j.traveller.NewKey()}
	}
	return &leg{purpose: login, route: route, key: j.traveller.NewKey()}
}

// end ends the journey for good.
func (j *Journey) end(err error) {
	j.hangUp(j.main)
	j.hangUp(j.ahead)
	j.client.Lost(err)
	j.main, j.ahead, j.trouble, j.err = nil, nil, nil, err
}

// Close leaves the game for good, and hangs up.
func (j *Journey) Close() {
	j.client.Close()
	if j.err == nil {
		j.end(&client.Disconnect{Reason: client.ReasonLeft, Message: "the client was closed"})
	}
}

// Next returns the latest time for the next Update, for a driver that has no frame rate.
func (j *Journey) Next() time.Duration {
	if j.main == nil || j.main.conn == nil {
		return j.now + firstPause/25
	}
	return j.client.Next()
}

// Line returns the open connection on which the client joins or plays, or nil.
func (j *Journey) Line() *Line {
	if j.main == nil || j.main.conn == nil {
		return nil
	}
	return j.main.line
}

// Resuming returns why the connection dropped, until the client plays again. It is
// otherwise nil.
func (j *Journey) Resuming() *client.Disconnect {
	if j.trouble == nil {
		return nil
	}
	return j.trouble.cause
}

// Fallback says why the first transport is not in use, or nothing.
func (j *Journey) Fallback() string { return j.fallback }

// SetPatient says whether to go on trying past the grace, as a hidden page does. When that
// ends, the next attempt is made at once and the grace starts afresh.
func (j *Journey) SetPatient(patient bool) {
	if j.patient && !patient && j.trouble != nil {
		j.trouble.since, j.trouble.failures, j.nextAt = j.now, 0, j.now
	}
	j.patient = patient
}

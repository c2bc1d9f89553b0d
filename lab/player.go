package lab

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/tap"
)

// Bot is a client that a [Script] plays, in the lab or against a real server.
type Bot struct {
	Client *client.Client
	// Index numbers the bots of a run from zero.
	Index int
	// Rand is the bot's own, for its decisions.
	Rand dmath.Rand
	// Now is the time of the frame.
	Now time.Duration
	// Tally takes what the bot counts with [Bot.Add]. Whatever runs the bot sets it.
	Tally interface {
		Add(name string, amount float64)
	}
}

// Add adds to one of the game's own figures, which the lab and the bots command both print.
func (b *Bot) Add(name string, amount float64) {
	if b.Tally != nil {
		b.Tally.Add(name, amount)
	}
}

// Script sets a bot up, and returns what it does before each frame once it is
// synchronised: typically it reads the view and sets the input.
type Script func(b *Bot) (frame func())

// PlayerConfig describes one player. What is left out comes from the lab's [Config].
type PlayerConfig struct {
	Script    Script
	Link      *Link
	Client    *client.Config
	FrameRate int
	// Drift makes the client's clock run fast by this share, such as 0.01, or slow.
	Drift float64
	// Game is the client's copy of the rules, if it is not the server's: one
	// without the assets' data, say.
	Game *foretick.Game
}

// Player is a client in the lab.
type Player struct {
	Bot

	lab     *Lab
	script  func()
	explain func(client.Explanation) // that of its own settings
	err     error

	link        Link
	line        *line
	lanes       [2]lane
	network     dmath.Rand
	traceOffset time.Duration
	largest     int

	period      time.Duration
	epoch       time.Duration // the client's clock at the lab's time zero
	driftPPM    time.Duration
	frozenUntil time.Duration
	waiting     []parcel // datagrams that came while it was frozen

	updatedAt time.Duration
	screen    screen
	debts     debts
	base      client.Stats // at the start of the measurement
}

// socketBuffer is how many datagrams wait for a frozen client.
const socketBuffer = 256

// Join adds a player, which starts to connect at once.
func (l *Lab) Join(config PlayerConfig) (*Player, error) {
	settings, rate := *cmp.Or(config.Client, &l.config.Client), cmp.Or(config.FrameRate, l.config.FrameRate)
	if rate < 1 || rate > 1000 {
		return nil, fmt.Errorf("a frame rate of %d is outside 1 to 1000", rate)
	}
	if !(config.Drift > -0.5 && config.Drift < 0.5) {
		return nil, fmt.Errorf("a drift of %v is outside -0.5 to 0.5", config.Drift)
	}
	settings.Seed = l.random.Uint64() | 1
	p := &Player{
		Bot:      Bot{Index: len(l.players), Rand: dmath.NewRand(l.random.Uint64()), Tally: l},
		lab:      l,
		network:  dmath.NewRand(l.random.Uint64()),
		period:   time.Second / time.Duration(rate),
		driftPPM: time.Duration(config.Drift * 1e6),
	}
	p.timeRollbacks(&settings)
	c, err := client.New(cmp.Or(config.Game, l.game), settings)
	if err != nil {
		return nil, err
	}
	p.Client = c
	if err := p.SetLink(*cmp.Or(config.Link, &l.config.Link)); err != nil {
		return nil, err
	}
	p.epoch, p.traceOffset = p.between(0, time.Hour), p.between(0, time.Hour)
	tap.Of(c).Decoded = p.decoded
	if p.explain = settings.Explain; p.explain != nil || len(l.onExplain) > 0 {
		c.SetExplain(p.explained)
	}
	if config.Script != nil {
		p.script = config.Script(&p.Bot)
	}
	l.players = append(l.players, p)
	p.Reconnect()
	l.agenda.push(parcel{at: l.now + p.between(0, p.period), way: frame, line: p.line})
	return p, nil
}

// Err returns what ended the player's connection, or nil.
func (p *Player) Err() error { return p.err }

// SetLink changes the player's network. Datagrams under way keep their delay. New ones
// wait behind as many bytes as were queued for the trace before.
func (p *Player) SetLink(link Link) error {
	if err := link.check(); err != nil {
		return err
	}
	now := p.lab.now + p.traceOffset
	p.lanes[up].trace.move(p.link.TraceUp, link.TraceUp, now)
	p.lanes[down].trace.move(p.link.TraceDown, link.TraceDown, now)
	p.link = link
	return nil
}

// Freeze stops the client for a while. What is sent to it meanwhile waits.
func (p *Player) Freeze(d time.Duration) { p.frozenUntil = p.lab.now + d }

// Reconnect opens a new connection without closing the last, as after a change of
// network. Datagrams of the old one may still arrive.
func (p *Player) Reconnect() {
	l, n := p.lab, &line{player: p}
	n.conn = l.Server.Accept(l.now, n)
	p.line, p.err = n, nil
	p.Client.Connect(p.clock(), func(datagram []byte) { n.carry(up, l.agenda.clone(datagram)) })
}

// Inject hands a datagram to the server as if from this player, or to its client.
func (p *Player) Inject(toServer bool, datagram []byte) {
	w := down
	if toServer {
		w = up
	}
	p.lab.agenda.push(parcel{at: p.lab.now, way: w, line: p.line, data: p.lab.agenda.clone(datagram)})
}

// clock returns the client's own time.
func (p *Player) clock() time.Duration { return p.epoch + p.lab.now + p.lab.now/1000*p.driftPPM/1000 }

func (p *Player) receive(datagram parcel) {
	if p.lab.now < p.frozenUntil || len(p.waiting) > 0 {
		if len(p.waiting) < socketBuffer {
			p.waiting = append(p.waiting, datagram)
		}
		return
	}
	p.timed(func() { p.Client.Receive(p.clock(), datagram.data) })
	p.lab.agenda.recycle(datagram.data)
}

func (p *Player) frame() error {
	l := p.lab
	l.agenda.push(parcel{at: max(l.now+p.period, p.frozenUntil), way: frame, line: p.line})
	if l.now < p.frozenUntil || p.err != nil {
		return nil //nolint:nilerr // a disconnect ends the player, and not the run
	}
	waiting := p.waiting
	p.waiting = nil
	for _, datagram := range waiting {
		p.receive(datagram)
	}

	p.Now = l.now
	playing := p.Client.Status() == client.Synchronised
	if playing && p.watched() {
		p.draw()
	}
	if playing && p.script != nil {
		p.script()
	}
	p.timed(func() { p.err = p.Client.Update(p.clock()) })
	if playing && p.watched() {
		l.tally.frameMicros.add(micros(p.screen.busy))
	}
	p.updatedAt, p.screen.busy = l.now, 0

	if p.err != nil {
		var disconnect *client.Disconnect
		if !errors.As(p.err, &disconnect) {
			return fmt.Errorf("client %d: %w", p.Index, p.err)
		}
		if disconnect.Reason != client.ReasonLeft {
			l.tally.disconnects++
		}
	} else if p.Client.Status() == client.Synchronised {
		l.tally.sample(p.Client.Stats())
	}
	return nil
}

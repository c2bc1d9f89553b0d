package journey_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/assetpack"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/server"
)

const (
	ms     = time.Millisecond
	second = time.Second
	// oneWay is half of every round trip, and step how far the clock moves at a time.
	oneWay = 50 * ms
	step   = 5 * ms
)

var must = labtest.Must

type level string

// gameWith returns the walkers with a level, which a client's game has no data for.
func gameWith(data []byte) *foretick.Game {
	return labtest.Walkers(foretick.Asset[level]{Name: "level", Data: data, Decode: func(data []byte) (level, error) { return level(data), nil }})
}

// rig is one client and some worlds, each named by a URL and a world, on virtual time.
type rig struct {
	t      *testing.T
	now    time.Duration
	agenda []job
	worlds map[string]*world
	pipes  map[*journey.Line]*pipe

	// carries says what a transport does with datagrams in one direction. Fetching takes fetchTime.
	carries   func(transport string, up bool) bool
	fetchTime time.Duration
	dialled   []string
	fetches   int

	client  *client.Client
	journey *journey.Journey
	err     error
	travels []client.Travel
}

type job struct {
	at time.Duration
	do func()
}

type world struct {
	*server.Server
	requests []server.Request
	failures []string
}

func newRig(t *testing.T) *rig {
	return &rig{t: t, worlds: map[string]*world{}, pipes: map[*journey.Line]*pipe{}, carries: func(string, bool) bool { return true }}
}

// open starts a world whose level is its address. With no answer it admits everyone.
func (r *rig) open(address string, answer func(*server.Admission)) *world {
	w := new(world)
	config := server.Config{
		Admission: func(a *server.Admission) {
			w.requests = append(w.requests, a.Request)
			if answer == nil {
				a.Accept(server.Identity{})
			} else {
				answer(a)
			}
		},
		TravelFailed: func(_ foretick.PlayerID, reason string) { w.failures = append(w.failures, reason) },
	}
	var err error
	w.Server, err = server.New(gameWith([]byte(address)), config, r.now)
	must(r.t, err)
	r.worlds[address] = w
	return w
}

// start makes a new client and its journey.
func (r *rig) start(config journey.Config) {
	var err error
	r.client, err = client.New(gameWith(nil), client.Config{Token: "token", Payload: "mage", OnTravel: func(t client.Travel) { r.travels = append(r.travels, t) }})
	must(r.t, err)
	config.Seed, config.FallbackAfter = 1, second
	r.journey, r.err = journey.New(r.client, config, r), nil
}

func (r *rig) after(d time.Duration, do func()) { r.agenda = append(r.agenda, job{r.now + d, do}) }

func (r *rig) play(d time.Duration) {
	for end := r.now + d; r.now < end; {
		r.now += step
		jobs := r.agenda
		r.agenda = nil
		for _, j := range jobs {
			if j.at <= r.now {
				j.do()
			} else {
				r.agenda = append(r.agenda, j)
			}
		}
		for _, w := range r.worlds {
			if err := w.Update(r.now); !errors.Is(err, server.ErrClosed) {
				must(r.t, err)
			}
		}
		if r.now%(3*step) == 0 {
			r.err = r.journey.Update(r.now)
		}
	}
}

// reach plays until the client is in control in a world.
func (r *rig) reach(address string, limit time.Duration) {
	r.t.Helper()
	for end := r.now + limit; r.where() != address; r.play(step) {
		if r.err != nil || r.now > end {
			r.t.Fatalf("the client is in %q and not %q: %v, having dialled %q", r.where(), address, r.err, r.dialled)
		}
	}
}

func (r *rig) where() string {
	if r.client.Status() != client.Synchronised {
		return ""
	}
	return string(foretick.Loaded[level](r.client.World()))
}

func (r *rig) expectEnd(reason client.Reason) {
	r.t.Helper()
	if d, ok := errors.AsType[*client.Disconnect](r.err); !ok || d.Reason != reason || len(r.pipes) > 0 {
		r.t.Fatalf("got %v with %d lines open, want %s", r.err, len(r.pipes), reason)
	}
}

// pipe joins a line to a world.
type pipe struct {
	*rig
	line *journey.Line
	conn *server.Conn
}

func (p *pipe) Send(datagram []byte) {
	if datagram = slices.Clone(datagram); p.carries(p.line.Transport, false) {
		p.after(oneWay, func() { p.line.Receive(p.now, datagram) })
	}
}

func (p *pipe) Close() {
	p.after(oneWay, func() { p.line.Fail(journey.TransportFailed, errors.New("the server hung up")) })
}

func (r *rig) Dial(line *journey.Line) {
	address, p := line.URL+"/"+line.World, &pipe{rig: r, line: line}
	r.dialled, r.pipes[line] = append(r.dialled, fmt.Sprint(address, " ", line.Transport)), p
	r.after(4*oneWay, func() {
		switch w := r.worlds[address]; {
		case r.pipes[line] == nil:
		case w == nil && r.worlds[line.URL+"/"] != nil:
			line.Fail(journey.Refused, errors.New("no world "+address))
		case w == nil:
			line.Fail(journey.Unreachable, errors.New("no answer from "+address))
		case line.Transport == "blocked":
			line.Fail(journey.TransportFailed, errors.New("it is blocked"))
		default:
			p.conn = w.Accept(r.now, p)
			line.Open(func(datagram []byte) {
				if datagram = slices.Clone(datagram); r.carries(line.Transport, true) {
					r.after(oneWay, func() { p.conn.Receive(r.now, datagram) })
				}
			}, true)
		}
	})
}

func (r *rig) Hangup(line *journey.Line) {
	p := r.pipes[line]
	if p == nil {
		r.t.Fatalf("line %d is hung up twice", line.Serial)
	}
	delete(r.pipes, line)
	if p.conn != nil {
		r.after(oneWay, p.conn.Lost)
	}
}

func (r *rig) Fetch(_ *journey.Line, d *handshake.Download) {
	r.fetches++
	r.after(r.fetchTime/2, func() { d.Advance(d.Size / 2) })
	r.after(r.fetchTime, func() { d.Finish(assetpack.Find(d.Hash).Data) })
}

// cut breaks the client's connections.
func (r *rig) cut() {
	for line := range r.pipes {
		line.Fail(journey.TransportFailed, errors.New("it was cut"))
	}
	r.play(3 * step)
}

// crash has a world vanish without a word.
func (r *rig) crash(address string) { delete(r.worlds, address) }

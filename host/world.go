package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/transport"
)

// stuckAfter is how long a world may go without a tick and still count as healthy.
const stuckAfter = 10 * time.Second

// doze is how long an empty world sleeps before it runs the ticks that are due, since
// waking costs far more than such a tick. A connection wakes it at once.
const doze = time.Second

// world drives one server with the real clock, on a goroutine of its own.
type world struct {
	name, game string
	server     *server.Server
	endpoint   *transport.Endpoint
	log        *slog.Logger
	period     time.Duration

	// epoch is the server's time zero.
	epoch         time.Time
	conns         connections
	meters        worldMeters
	stopRecording func() error
	// turn is held while the server is used, since a playback's controls use it too.
	turn *sync.Mutex

	mu        sync.Mutex
	published worldStatus
}

// worldStatus is what other goroutines may know of a world.
type worldStatus struct {
	stats   server.Stats
	ticked  time.Time
	stopped bool
}

func (s worldStatus) stuck() bool { return !s.stopped && time.Since(s.ticked) > stuckAfter }

// link is a transport's connection as a [server.Link].
type link struct{ *transport.Conn }

// Send has no error to pass on: a closed connection shows in the next drain.
func (l link) Send(datagram []byte) { _ = l.Conn.Send(datagram) }

// connections pairs an endpoint's connections with its server's.
type connections map[*transport.Conn]*server.Conn

// receive hands a server what has arrived. The epoch is the server's time zero.
func (conns connections) receive(from *transport.Endpoint, s *server.Server, epoch time.Time) {
	for _, event := range from.Drain() {
		at := event.At.Sub(epoch)
		switch event.Kind {
		case transport.Opened:
			conns[event.Conn] = s.Accept(at, link{event.Conn})
		case transport.Received:
			conns[event.Conn].Receive(at, event.Data)
		case transport.Closed:
			conns[event.Conn].Lost()
			delete(conns, event.Conn)
		}
	}
}

// newWorld takes a server that was made at time zero.
func newWorld(name string, s *server.Server, endpoint *transport.Endpoint, log *slog.Logger) *world {
	setup := (*sim.World)(s.World()).Setup()
	return &world{
		name:          name,
		game:          setup.Game.Name,
		server:        s,
		endpoint:      endpoint,
		log:           log,
		period:        setup.Rate.Period(),
		conns:         connections{},
		meters:        newWorldMeters(),
		stopRecording: func() error { return nil },
		turn:          new(sync.Mutex),
		published:     worldStatus{ticked: time.Now()},
	}
}

// run ticks until ctx ends or the game panics, and then closes the world.
func (w *world) run(ctx context.Context) (err error) {
	defer func() {
		// The server guards its ticks, but a game's Admit runs between them.
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("panic: %v", recovered)
			w.log.Error("the world stopped", "error", err, "stack", string(debug.Stack()))
		}
		if closing := w.close(); err == nil {
			err = closing
		}
	}()
	w.epoch = time.Now()
	timer := time.NewTimer(w.untilNext())
	defer timer.Stop()
	var arrivals <-chan struct{} // set while it dozes
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-arrivals:
		case <-timer.C:
		}
		start, ticks := time.Now(), w.status().stats.Ticks
		if arrivals != nil {
			w.catchUp(start)
		}
		if err := w.tick(time.Now()); err != nil {
			return err
		}
		wait := w.untilNext()
		arrivals = nil
		if w.mayDoze(w.status().stats.Ticks-ticks, time.Since(start)) {
			wait, arrivals = doze, w.endpoint.Arrivals()
		}
		timer.Reset(wait)
	}
}

// mayDoze reports whether nobody is in the world, and its last ticks took so little time
// that whoever comes will not notice it catch up.
func (w *world) mayDoze(ticks uint64, spent time.Duration) bool {
	return len(w.conns) == 0 && w.status().stats.Players == 0 && 100*spent < time.Duration(ticks)*w.period
}

// catchUp runs the ticks that fell due in a doze, each as if on time. Any further behind
// are the mark of a stall, and are left for the server to judge.
func (w *world) catchUp(now time.Time) {
	w.turn.Lock()
	defer w.turn.Unlock()
	until := min(now.Sub(w.epoch), w.server.Next()+2*doze)
	for w.server.Next() <= until {
		if w.server.Update(w.server.Next()) != nil {
			return // the next update returns it again
		}
	}
}

func (w *world) untilNext() time.Duration {
	w.turn.Lock()
	defer w.turn.Unlock()
	return w.server.Next() - time.Since(w.epoch)
}

// tick runs the server, and publishes its figures.
func (w *world) tick(now time.Time) error {
	w.turn.Lock()
	defer w.turn.Unlock()
	err := w.exchange(now)
	w.meters.observe(w.server, time.Since(now), w.period)
	w.publish(worldStatus{stats: w.server.Stats(), ticked: now})
	return err
}

// exchange hands the server what has arrived, updates it, and sends what it has to say.
func (w *world) exchange(now time.Time) error {
	w.conns.receive(w.endpoint, w.server, w.epoch)
	err := w.server.Update(now.Sub(w.epoch))
	w.endpoint.Flush()
	return err
}

// close tells the clients, and has the game's Leave hook run for each player. It
// returns when the game's last messages have arrived, or the server has given up on them.
func (w *world) close() error {
	w.turn.Lock()
	defer w.turn.Unlock()
	err := errors.Join(w.server.Close("the server is shutting down"), w.stopRecording())
	w.endpoint.Flush()
	for w.server.Draining() {
		time.Sleep(w.period)
		_ = w.exchange(time.Now()) // it is ErrClosed
	}
	w.endpoint.Close()
	w.publish(worldStatus{stats: w.server.Stats(), stopped: true})
	return err
}

func (w *world) publish(status worldStatus) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.published = status
}

func (w *world) status() worldStatus {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.published
}

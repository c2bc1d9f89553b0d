package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/lab"
)

const (
	// beat is how often a swarm wakes to run the bots that are due, however many.
	beat = 4 * time.Millisecond
	// joining is how many bots may be between dialling and playing. One starts for
	// each beat, which stays well under a server's rate of handshakes.
	joining = 64
)

// swarm plays many bots on one goroutine, so that their script needs no locks.
type swarm struct {
	size     int
	dial     func(ctx context.Context, index int) (*bot, error)
	script   lab.Script
	period   time.Duration // between a bot's frames, or zero for one each tick
	progress io.Writer

	epoch time.Time
	bots  []*bot
	// dialled counts the bots that have been started, and joined those that have played.
	dialled, joined int
	arrivals        chan arrival
	dialling        sync.WaitGroup

	tally    swarmTally
	counts   counts
	lost     int
	lastLoss error
}

// counts holds the figures of [lab.Bot.Add].
type counts map[string]float64

func (c counts) Add(name string, amount float64) { c[name] += amount }

type arrival struct {
	bot *bot
	err error
}

// bot is a real client that a script plays.
type bot struct {
	lab.Bot
	skims bool
	conn  *native.Conn
	play  func()
	due   time.Time

	joined, resuming, moving, gone bool
	travels                        uint64
	base                           client.Stats // at the start of the measurement
}

// run has every bot join, warms up, and measures for a time, or with none until ctx
// ends. A bot that cannot join is an error. One that drops later is counted.
func (s *swarm) run(ctx context.Context, warmUp, length time.Duration) (botsReport, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer s.close()
	defer cancel()
	s.epoch, s.arrivals = time.Now(), make(chan arrival, joining)

	err := s.playUntil(ctx, func() bool { return s.joined == s.size })
	if ctx.Err() != nil {
		err = fmt.Errorf("interrupted when %d of %d bots had joined", s.joined, s.size)
	}
	if err != nil {
		return botsReport{}, err
	}
	fmt.Fprintf(s.progress, "all %d bots have joined\n", s.size)

	s.measure()
	if err := s.playUntil(ctx, func() bool { return time.Since(s.tally.since) >= warmUp }); err != nil {
		return botsReport{}, err
	}
	if ctx.Err() == nil && s.lost < s.size {
		s.measure()
	}
	err = s.playUntil(ctx, func() bool { return length > 0 && time.Since(s.tally.since) >= length })
	return s.report(), err
}

// playUntil also stops when ctx ends or no bot is left.
func (s *swarm) playUntil(ctx context.Context, done func() bool) error {
	ticker, shown := time.NewTicker(beat), time.Now()
	defer ticker.Stop()
	for !done() && ctx.Err() == nil && s.lost < s.size {
		<-ticker.C
		if err := s.admit(ctx); err != nil {
			return err
		}
		now := time.Now()
		for _, b := range s.bots {
			if b.gone || now.Before(b.due) {
				continue
			}
			if err := s.frame(b, now); err != nil {
				return fmt.Errorf("bot %d: %w", b.Index+1, err)
			}
		}
		if now.Sub(shown) >= progressInterval {
			fmt.Fprintf(s.progress, "%.0f s: %d of %d bots are playing\n", now.Sub(s.epoch).Seconds(), s.joined-s.lost, s.size)
			shown = now
		}
	}
	return nil
}

// admit starts to dial the bots whose turn has come, and takes in those that have connected.
func (s *swarm) admit(ctx context.Context) error {
	for due := min(s.size, s.joined+joining, int(time.Since(s.epoch)/beat)); s.dialled < due; s.dialled++ {
		index := s.dialled
		s.dialling.Go(func() {
			b, err := s.dial(ctx, index)
			s.arrivals <- arrival{b, err}
		})
	}
	for len(s.arrivals) > 0 {
		a := <-s.arrivals
		if a.err != nil {
			return a.err
		}
		a.bot.due = time.Now()
		if s.script != nil {
			a.bot.Tally = s.counts
			a.bot.play = s.script(&a.bot.Bot)
		}
		s.bots = append(s.bots, a.bot)
	}
	return nil
}

func (s *swarm) frame(b *bot, now time.Time) error {
	b.Now = now.Sub(s.epoch)
	if b.Client.Status() == client.Synchronised {
		if !b.joined {
			b.joined = true
			s.joined++
		}
		s.tally.noteTravel(b)
		if b.play != nil {
			b.play()
		}
		if !b.skims {
			s.tally.sample(b.Client.Stats())
		}
	}
	err := b.conn.Update()
	if _, disconnected := errors.AsType[*client.Disconnect](err); err != nil && (!disconnected || !b.joined) {
		return err
	}
	// A world that closes in good order and is found again, as at a drain, has moved and not dropped.
	cause := b.conn.Resuming()
	moving := cause != nil && cause.Reason == client.ReasonShutdown
	resuming := cause != nil && !moving
	if (resuming || err != nil) && !b.resuming {
		s.tally.disconnects++
	}
	if moving && !b.moving {
		s.tally.moves++
	}
	b.resuming, b.moving, b.gone = resuming, moving, err != nil
	if b.gone {
		s.lost, s.lastLoss = s.lost+1, err
	}
	if s.period == 0 {
		b.due = b.conn.Next()
	} else {
		b.due = b.due.Add(now.Sub(b.due).Truncate(s.period) + s.period)
	}
	return nil
}

// failure says why bots were lost for good, if any were.
func (s *swarm) failure() error {
	if s.lost == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d bots were disconnected: %w", s.lost, s.size, s.lastLoss)
}

func (s *swarm) close() {
	s.dialling.Wait()
	close(s.arrivals)
	for a := range s.arrivals {
		if a.err == nil {
			s.bots = append(s.bots, a.bot)
		}
	}
	var closing sync.WaitGroup
	for _, b := range s.bots {
		closing.Go(func() { _ = b.conn.Close() }) // the server times out a goodbye that is lost
	}
	closing.Wait()
}

// botsReport has the fields of [lab.Report] that clients alone can know.
type botsReport struct {
	Players                  int     `json:"players"`
	Seconds                  float64 `json:"seconds"`
	ClientTicks              uint64  `json:"client_ticks"`
	Corrections              uint64  `json:"corrections"`
	Rollbacks                uint64  `json:"rollbacks"`
	Resyncs                  uint64  `json:"resyncs"`
	Disconnects              uint64  `json:"disconnects"`
	DownBytesPerClientSecond float64 `json:"down_bytes_per_client_s"`
	UpBytesPerClientSecond   float64 `json:"up_bytes_per_client_s"`
	MeanVisible              float64 `json:"mean_visible"`
	RoundTripMillis          float64 `json:"round_trip_ms"`
	Moves                    uint64  `json:"moves,omitempty"`
	// The rest are left out unless a bot has travelled.
	Travels           int     `json:"travels,omitempty"`
	TravelPauseMedian float64 `json:"travel_pause_ms_p50,omitempty"`
	TravelPause99     float64 `json:"travel_pause_ms_p99,omitempty"`
}

// swarmTally holds the counts of a measurement.
type swarmTally struct {
	since       time.Time
	disconnects uint64
	moves       uint64

	frames, visible int
	roundTrip       time.Duration
	// pauses holds the milliseconds without control of each travel.
	pauses []float64
}

// noteTravel counts a travel that a bot has just finished.
func (t *swarmTally) noteTravel(b *bot) {
	if s := b.Client.Stats(); s.Travels > b.travels {
		b.travels = s.Travels
		t.pauses = append(t.pauses, 1000*s.TravelPause.Seconds())
	}
}

func (t *swarmTally) sample(s client.Stats) {
	t.frames++
	t.visible += s.Visible
	t.roundTrip += s.RTT
}

// measure starts the figures afresh, but for disconnects and moves, which count from the join.
func (s *swarm) measure() {
	for name := range s.counts {
		s.counts[name] = 0
	}
	s.tally = swarmTally{since: time.Now(), disconnects: s.tally.disconnects, moves: s.tally.moves}
	for _, b := range s.bots {
		b.base = b.Client.Stats()
	}
}

func (s *swarm) report() botsReport {
	t := &s.tally
	r := botsReport{Players: s.size, Seconds: time.Since(t.since).Seconds(), Disconnects: t.disconnects, Moves: t.moves}
	frames := float64(max(t.frames, 1))
	r.MeanVisible, r.RoundTripMillis = float64(t.visible)/frames, 1000*t.roundTrip.Seconds()/frames
	clientSeconds := float64(s.size) * max(r.Seconds, beat.Seconds())
	r.Travels = len(t.pauses)
	if r.Travels > 0 {
		slices.Sort(t.pauses)
		r.TravelPauseMedian, r.TravelPause99 = t.pauses[r.Travels/2], t.pauses[r.Travels*99/100]
	}
	for _, b := range s.bots {
		stats := b.Client.Stats()
		r.ClientTicks += stats.Ticks - b.base.Ticks
		r.Corrections += stats.Corrections - b.base.Corrections
		r.Rollbacks += stats.Rollbacks - b.base.Rollbacks
		r.Resyncs += stats.Resyncs - b.base.Resyncs
		r.DownBytesPerClientSecond += float64(stats.BytesIn-b.base.BytesIn) / clientSeconds
		r.UpBytesPerClientSecond += float64(stats.BytesOut-b.base.BytesOut) / clientSeconds
	}
	return r
}

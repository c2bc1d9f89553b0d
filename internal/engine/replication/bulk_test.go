package replication_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// courier is a lab whose server raises an event on every tick, and times what arrives.
type courier struct {
	labtest.Rig
	player *lab.Player
	// got lists the parcels that have come, either way.
	got []uint32
	// events and frames are the longest that those have taken.
	events, frames time.Duration
}

func newCourier(t *testing.T, config lab.Config) *courier {
	c := new(courier)
	game := busy(10, foretick.Event[labtest.Impact]{Name: "impact"}, foretick.Message[labtest.Parcel]{
		Name:    "parcel",
		Receive: func(_ *foretick.World, _ foretick.PlayerID, p labtest.Parcel) { c.got = append(c.got, p.Number) },
	})
	ranAt, update := map[foretick.Tick]time.Duration{}, game.Update
	game.Update = func(w *foretick.World) {
		update(w)
		ranAt[w.Tick()] = c.Now()
		foretick.Emit(w, 0, labtest.Impact{})
	}
	config.FrameRate = 200
	c.Rig = labtest.Start(t, game, config)
	c.player = c.Add(func(b *lab.Bot) func() {
		wander := testgame.Wander(b)
		return func() {
			wander()
			c.frames = max(c.frames, c.Now()-ranAt[b.Client.Stats().Verified])
		}
	})
	labtest.Must(t, client.On(c.player.Client, func(e client.Event[labtest.Impact]) { c.events = max(c.events, c.Now()-ranAt[e.Tick]) }))
	labtest.Must(t, client.OnMessage(c.player.Client, func(p labtest.Parcel) { c.got = append(c.got, p.Number) }))
	c.Settle()
	return c
}

// time returns the longest that an event and a frame took while f ran.
func (c *courier) time(f func()) (events, frames time.Duration) {
	c.events, c.frames = 0, 0
	f()
	return c.events, c.frames
}

func TestBulkDelaysNeitherEventsNorFrames(t *testing.T) {
	for name, c := range map[string]struct {
		tickRate, bytesPerSecond, parcels, size int
		rtt, limit                              time.Duration
	}{
		"a megabyte at 2 Mbit/s": {30, 250_000, 1, 1 << 20, 100 * milli, 6 * second},
		"in a thousand pieces":   {30, 250_000, 1000, 1000, 100 * milli, 6 * second},
		"from nearby":            {60, 250_000, 1, 1 << 20, 10 * milli, 6 * second},
		"from afar":              {30, 250_000, 1, 1 << 20, 300 * milli, 10 * second},
		"at 10 Hz":               {10, 250_000, 1, 1 << 20, 100 * milli, 8 * second},
		"for a minute":           {30, 32_000, 1, 1 << 20, 100 * milli, 60 * second},
	} {
		t.Run(name, func(t *testing.T) {
			r := newCourier(t, lab.Config{Link: lab.Link{RTT: c.rtt, TraceDown: steady(t, c.bytesPerSecond)}, Server: server.Config{TickRate: c.tickRate}})
			usualEvents, usualFrames := r.time(func() { r.Play(2 * second) })
			start := r.Now()
			events, frames := r.time(func() {
				for i := range c.parcels {
					foretick.Send(r.World(), 0, labtest.Parcel{Number: uint32(i), Body: make([]byte, c.size)})
				}
				foretick.Send(r.World(), 0, labtest.Parcel{Number: uint32(c.parcels)})
				r.Until(c.limit, "all have come", func() bool { return len(r.got) > c.parcels })
			})
			t.Logf("in %v; events took %v and frames %v longer", r.Now()-start, events-usualEvents, frames-usualFrames)
			longer := max(events-usualEvents, frames-usualFrames).Round(milli) // the client's frames are not whole milliseconds apart
			if longer > 100*milli || r.Report().LateInputs > 0 || !slices.IsSorted(r.got) {
				t.Errorf("%d inputs were late, and the order was kept: %v", r.Report().LateInputs, slices.IsSorted(r.got))
			}
		})
	}
}

func TestBulkFromAClientDelaysNoInput(t *testing.T) {
	r := newCourier(t, lab.Config{Link: lab.Link{RTT: 100 * milli, TraceUp: steady(t, 60_000)}})
	for i := range uint32(4) {
		labtest.Must(t, client.Send(r.player.Client, labtest.Parcel{Number: i, Body: make([]byte, 60_000)}))
	}
	var worst time.Duration
	r.Until(8*second, "all have come", func() bool {
		worst = max(worst, r.player.Client.Stats().RTT)
		return len(r.got) == 4
	})
	if late := r.Report().LateInputs; worst > 220*milli || late > 6 || !slices.IsSorted(r.got) {
		t.Errorf("the round trip rose to %v, %d inputs were late, and the order was %v", worst, late, r.got)
	}
}

func TestBulkGetsThroughAnyLink(t *testing.T) {
	for name, c := range map[string]struct {
		link  lab.Link
		size  int
		limit time.Duration
	}{
		"a fast one":          {lab.Link{RTT: 20 * milli}, 1 << 20, 2 * second},
		"a lossy one":         {lab.Link{RTT: 150 * milli, Jitter: 40 * milli, Loss: 0.1}, 1 << 20, 20 * second},
		"one that play fills": {lab.Link{RTT: 100 * milli, Loss: 0.02, TraceDown: steady(t, 5000)}, 20_000, 30 * second},
		"one with gaps":       {lab.Link{RTT: 100 * milli, TraceDown: capacity(t, 100_000, second, 3*second)}, 1 << 19, 15 * second},
	} {
		t.Run(name, func(t *testing.T) {
			r := newCourier(t, lab.Config{Link: c.link})
			start := r.Now()
			foretick.Send(r.World(), 0, labtest.Parcel{Body: make([]byte, c.size)})
			r.Until(c.limit, "it has come", func() bool { return len(r.got) == 1 })
			t.Log("in", r.Now()-start)
		})
	}
}

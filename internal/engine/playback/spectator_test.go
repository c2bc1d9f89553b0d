package playback_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/scouts"
	"github.com/foretick/foretick/server"
)

// theatre joins one spectator to a playback, with no delay.
type theatre struct {
	t        *testing.T
	playback *server.Playback
	client   *client.Client
	now      time.Duration
	down     [][]byte
}

func (h *theatre) Send(datagram []byte) { h.down = append(h.down, bytes.Clone(datagram)) }
func (h *theatre) Close()               {}

func (h *theatre) connect() {
	conn := h.playback.Server.Accept(h.now, h)
	h.client.Connect(h.now, func(datagram []byte) { conn.Receive(h.now, datagram) })
}

func (h *theatre) run(d time.Duration) error {
	for end := h.now + d; h.now < end; h.now += 10 * time.Millisecond {
		must(h.t, h.playback.Server.Update(h.now))
		for ; len(h.down) > 0; h.down = h.down[1:] {
			h.client.Receive(h.now, h.down[0])
		}
		if err := h.client.Update(h.now); err != nil {
			return err
		}
		h.client.View()
	}
	return nil
}

// expectWorld checks that the spectator draws every scout where the server has it.
func (h *theatre) expectWorld(tick foretick.Tick) {
	h.t.Helper()
	w, stats := h.playback.Server.World(), h.client.Stats()
	if w.Tick() != tick || stats.Verified != tick || h.client.View().Time != (foretick.Time{Tick: tick}) {
		h.t.Fatalf("the server is at tick %d and the spectator at %d, drawing %v; want %d", w.Tick(), stats.Verified, stats.View, tick)
	}
	for id, want := range foretick.All[*scouts.Scout](w) {
		if got := h.client.View().Find(id); got == nil || got.Pose.Position.Dist(want.Position) > 0.01 {
			h.t.Errorf("on tick %d the spectator draws scout %d as %v, want %v", tick, id, got, want)
		}
	}
}

func TestSpectatorCanPauseStepAndSeek(t *testing.T) {
	p := open(t, newGame(), version1)
	c, err := client.New(newGame(), client.Config{})
	must(t, err)
	h := &theatre{t: t, playback: p, client: c}
	h.connect()
	must(t, h.run(3500*time.Millisecond))
	must(t, client.Send(c, scouts.Warp{X: 99}))

	p.Paused = true
	tick := p.Server.World().Tick()
	must(t, h.run(15*time.Second))
	h.expectWorld(tick)
	for range 20 {
		tick++
		must(t, p.Advance(tick))
		must(t, h.run(10*time.Millisecond))
		h.expectWorld(tick)
		must(t, h.run(100*time.Millisecond))
		h.expectWorld(tick)
	}

	p.Paused = false
	must(t, h.run(time.Second))
	if delay := c.Stats().InterpolationDelay; delay < 1 || delay > 4 {
		t.Errorf("after the pause the view trails by %v ticks", delay)
	}

	p.Paused = true
	must(t, p.Seek(p.First().Add(310)))
	var dropped *client.Disconnect
	if err := h.run(time.Second); !errors.As(err, &dropped) || !dropped.Resumable() {
		t.Fatalf("after a seek: %v", err)
	}
	h.connect()
	must(t, h.run(2*time.Second))
	h.expectWorld(p.First().Add(310))

	p.Paused = false
	must(t, h.run(6*time.Second))
	h.expectWorld(p.Last())
	if p.StateHash() != version1Hash {
		t.Errorf("being watched changed the hash to %s", p.StateHash())
	}
}

func TestAPlaybackWaitsForASpectatorAndStartsAgainAtTheEnd(t *testing.T) {
	p := open(t, newGame(), version2)
	p.AwaitSpectator, p.Loop = true, true
	c, err := client.New(newGame(), client.Config{})
	must(t, err)
	h := &theatre{t: t, playback: p, client: c}
	for range 2 {
		for end := h.now + 5*time.Second; h.now < end; h.now += 10 * time.Millisecond {
			must(t, p.Server.Update(h.now))
		}
		if tick := p.Server.World().Tick(); tick != p.First() {
			t.Fatalf("with nobody watching it is at tick %d", tick)
		}
		h.down = nil
		h.connect()
		must(t, h.run(16*time.Second))
		h.expectWorld(p.Last())
		if dropped, ok := errors.AsType[*client.Disconnect](h.run(2 * time.Second)); !ok || !dropped.Resumable() {
			t.Fatalf("after the end: %v", dropped)
		}
	}
}

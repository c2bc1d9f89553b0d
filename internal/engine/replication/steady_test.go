//go:build !race

package replication_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/observertest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// pipe joins a client straight to the server, so that the server's calls stand alone.
type pipe struct {
	client   *client.Client
	conn     *server.Conn
	up, down queue
}

func (p *pipe) Send(datagram []byte) { p.down.put(datagram) }
func (p *pipe) Close()               {}

// queue reuses its buffers.
type queue [][]byte

func (q *queue) put(datagram []byte) {
	*q = slices.Grow(*q, 1)[:len(*q)+1]
	last := &(*q)[len(*q)-1]
	*last = append(slices.Grow((*last)[:0], 1200), datagram...)
}

func (q *queue) drain(now time.Duration, receive func(time.Duration, []byte)) {
	for _, datagram := range *q {
		receive(now, datagram)
	}
	*q = (*q)[:0]
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that nothing else is counted
	for _, workers := range []int{1, 3} {
		game := observertest.NewGame(foretick.Interest{Streaming: &foretick.Streaming{Budget: 16}, Detail: &foretick.Detail{}})
		s, err := server.New(game, server.Config{Workers: workers}, 0)
		labtest.Must(t, err)
		pipes := make([]pipe, 48)
		for i := range pipes {
			p := &pipes[i]
			p.client, err = client.New(game, client.Config{})
			labtest.Must(t, err)
			p.conn = s.Accept(0, p)
			p.client.Connect(0, p.up.put)
		}
		var before, after runtime.MemStats
		// The runtime allocates now and then, so the quietest of three stretches counts.
		const warmUp, stretch = 140, 60
		var stretches [3]uint64
		for tick := range warmUp + stretch*len(stretches) {
			now := s.Next()
			runtime.ReadMemStats(&before)
			for i := range pipes {
				pipes[i].up.drain(now, pipes[i].conn.Receive)
			}
			err := s.Update(now)
			runtime.ReadMemStats(&after)
			if labtest.Must(t, err); tick >= warmUp {
				stretches[(tick-warmUp)/stretch] += after.Mallocs - before.Mallocs
			}
			for i := range pipes {
				p := &pipes[i]
				p.down.drain(now, p.client.Receive)
				testgame.Steer(p.client, testgame.Input{X: 50, Aim: wire.AimFromAngles(float64(tick), 0)})
				labtest.Must(t, p.client.Update(now))
			}
		}
		if stats, allocations := s.Stats(), slices.Min(stretches[:]); allocations > 0 || stats.Slowed == 0 || stats.Inputs < 48*150 {
			t.Errorf("with %d workers, %d ticks allocated %d times: %+v", workers, stretch, allocations, stats)
		}
	}
}

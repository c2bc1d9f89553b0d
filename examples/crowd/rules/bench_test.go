package rules_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

const warmTicks, timedTicks = 60, 120

// tape holds what clients sent, by the tick before which it arrived.
type tape [warmTicks + timedTicks][]datagram

type datagram struct {
	player int
	data   []byte
}

func (t *tape) add(tick, player int, data []byte) {
	if tick < len(t) {
		t[tick] = append(t[tick], datagram{player, slices.Clone(data)})
	}
}

type link func([]byte)

func (l link) Send(datagram []byte) { l(datagram) }
func (l link) Close()               {}

// listen starts a server with a connection for each player, and returns how to tick it.
func listen(b *testing.B, players int, send func(player int, data []byte)) (tick func([]datagram) time.Duration) {
	s, err := server.New(rules.New(players), server.Config{}, 0)
	check(b, err)
	conns := make([]*server.Conn, players)
	for i := range conns {
		conns[i] = s.Accept(0, link(func(data []byte) { send(i, data) }))
	}
	return func(arrived []datagram) time.Duration {
		now := s.Next()
		for _, d := range arrived {
			conns[d.player].Receive(now, d.data)
		}
		check(b, s.Update(now))
		return now
	}
}

// record plays the crowd with round trips of 1 to 4 ticks.
func record(b *testing.B, players int) *tape {
	up, down, tick := new(tape), new(tape), 0
	step := listen(b, players, func(player int, data []byte) { down.add(tick, player, data) })
	game, bots, plays := rules.New(players), make([]lab.Bot, players), make([]func(), players)
	for i := range bots {
		c, err := client.New(game, client.Config{Skim: true})
		check(b, err)
		c.Connect(0, func(data []byte) { up.add(tick+1+i%4, i, data) })
		bots[i] = lab.Bot{Client: c, Rand: dmath.NewRand(uint64(i))}
		plays[i] = rules.Roam(&bots[i])
	}
	for ; tick < len(up); tick++ {
		now := step(up[tick])
		for _, d := range down[tick] {
			bots[d.player].Client.Receive(now, d.data)
		}
		down[tick] = nil
		for i, bot := range bots {
			if bot.Client.Status() == client.Synchronised {
				plays[i]()
			}
			check(b, bot.Client.Update(now))
		}
	}
	return up
}

// BenchmarkServer plays a tape to the server, so that neither clients nor sockets are
// in its profile or its cache.
func BenchmarkServer(b *testing.B) {
	for _, players := range []int{500, 1000, 5000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			up := record(b, players)
			for b.Loop() {
				b.StopTimer()
				step := listen(b, players, func(int, []byte) {})
				for _, arrived := range up[:warmTicks] {
					step(arrived)
				}
				b.StartTimer()
				replay(step, up[warmTicks:])
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*timedTicks*players), "µs/client-tick")
		})
	}
}

func replay(step func([]datagram) time.Duration, ticks [][]datagram) {
	for _, arrived := range ticks {
		step(arrived)
	}
}

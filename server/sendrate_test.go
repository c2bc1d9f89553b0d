package server_test

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestASendRateSavesDatagramsAndNothingElse(t *testing.T) {
	for _, c := range []struct{ world, client, want int }{{0, 0, 60}, {20, 0, 20}, {0, 20, 20}, {30, 60, 30}, {30, 12, 12}, {0, 25, 30}} {
		const seconds = 3
		datagrams, taps := 0, 0
		link := lab.Link{RTT: 100 * time.Millisecond, Drop: func(toServer bool, _ []byte) bool {
			if !toServer {
				datagrams++
			}
			return false
		}}
		r := labtest.Start(t, labtest.Walkers(), lab.Config{
			Seed: 1, Link: lab.Link{RTT: link.RTT}, Server: server.Config{TickRate: 60, SendRate: c.world},
		})
		watcher := r.AddWith(lab.PlayerConfig{Script: testgame.Wander, Link: &link, Client: &client.Config{SendRate: c.client}})
		tapper := r.Add(nil)
		labtest.Must(t, client.On(watcher.Client, func(client.Event[testgame.Tapped]) { taps++ }))
		r.Settle()
		datagrams = 0
		for range 10 {
			labtest.Steer(tapper, testgame.Input{X: 127, Tap: true})
			r.Play(seconds * time.Second / 10 * 2 / 3)
		}
		r.Play(seconds * time.Second / 3)

		report := r.Report()
		conn, _ := r.Server.ConnStats(watcher.Client.Player())
		if rate := datagrams / seconds; rate < c.want-1 || rate > c.want || conn.SendInterval != foretick.Ticks(60/c.want) {
			t.Errorf("%+v: %d datagrams a second, at an interval of %d ticks", c, rate, conn.SendInterval)
		}
		if report.Corrections > 0 || report.LateInputs > 0 || report.MissedUpdates > 0 || taps != 10 {
			t.Errorf("%+v: %d corrections, %d late inputs, %d missed updates, and %d of 10 taps heard",
				c, report.Corrections, report.LateInputs, report.MissedUpdates, taps)
		}
	}
}

func TestForwardedEntitiesKeepTheirTurnsUnderASendRate(t *testing.T) {
	kind := labtest.BallKind(foretick.Full)
	kind.Interval = 100 * time.Millisecond // a multiple of the send interval, which suits only one phase
	r := labtest.Start(t, labtest.Walkers(kind), lab.Config{Seed: 1, Server: server.Config{TickRate: 60, SendRate: 20}})
	id := foretick.Spawn(r.World(), labtest.Ball{Velocity: labtest.Along(1)}, foretick.SpawnOptions{})
	players := []*lab.Player{r.Add(nil), r.Add(nil), r.Add(nil)}
	r.Settle()
	truth, _ := foretick.Get[*labtest.Ball](r.World(), id)
	truth.Position.Z = 5
	r.Play(250 * time.Millisecond)
	for _, p := range players {
		if ball, _ := foretick.Get[*labtest.Ball](p.Client.World(), id); ball.Position.Z != 5 {
			t.Errorf("player %d was not corrected", p.Client.Player())
		}
	}
}

func TestSendRatesThatAreRefused(t *testing.T) {
	for _, rate := range []int{-1, 5, 25, 120} {
		_, err := server.New(labtest.Walkers(), server.Config{TickRate: 60, SendRate: rate}, 0)
		if err == nil || !strings.Contains(err.Error(), "[60 30 20 15 12 10]") {
			t.Errorf("a world's rate of %d: %v", rate, err)
		}
	}
	for _, rate := range []int{-1, 9} {
		if _, err := client.New(labtest.Walkers(), client.Config{SendRate: rate}); err == nil {
			t.Errorf("a client's rate of %d was taken", rate)
		}
	}
}

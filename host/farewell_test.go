package host_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/labtest"
)

func TestAMessageSentBeforeStoppingArrives(t *testing.T) {
	t.Parallel()
	const notes = 50 // more than leave on one tick
	var sending atomic.Bool
	sent := make(chan struct{})
	game := func() *foretick.Game { return labtest.Walkers(foretick.Message[labtest.Note]{Name: "note"}) }
	app := appOf(nil)
	app.Game = func(host.Options) (*foretick.Game, error) {
		g := game()
		g.Update = func(w *foretick.World) {
			if sending.Swap(false) {
				for range notes {
					foretick.Send(w, 0, labtest.Note{Body: make([]byte, 1000)})
				}
				close(sent)
			}
		}
		return g, nil
	}
	s := serve(t, app)
	c, err := client.New(game(), client.Config{})
	must(t, err)
	conn, err := native.Dial(t.Context(), s.url, c, native.Config{})
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	p, heard := &player{conn, c}, 0
	must(t, client.OnMessage(c, func(labtest.Note) { heard++ }))
	must(t, p.join(t))

	sending.Store(true)
	<-sent
	go s.stop() //nolint:errcheck // it is called again below
	wantDisconnect(t, p.end(t), client.ReasonShutdown, "shutting down")
	must(t, s.stop())
	if heard != notes {
		t.Errorf("%d of %d messages arrived", heard, notes)
	}
}

func TestAFullServerDoesNotSpendATokenAndRulesGetItsClaims(t *testing.T) {
	t.Parallel()
	claims := make(chan string, 2)
	app := appOf(func(game *foretick.Game, _ host.Options) {
		spawn := game.Join
		game.Join = func(w *foretick.World, p foretick.Player) {
			claims <- p.Claims
			spawn(w, p)
		}
	})
	s := serve(t, app, "--worlds", "east,west", "--max-players", "1", "--token-secret", writeFile(t, "secret", secret), "--server-name", "eu-1")
	must(t, dial(t, s.url, client.Config{Token: mint(t, "ann", "eu-1", time.Now())}, native.Config{}).join(t))
	if got := <-claims; !strings.Contains(got, `"sub":"ann"`) {
		t.Errorf("the claims are %s", got)
	}
	bob := client.Config{Token: mint(t, "bob", "eu-1", time.Now())}
	wantDisconnect(t, dial(t, s.url, bob, native.Config{}).join(t), client.ReasonFull, "full")
	must(t, dial(t, s.url, bob, native.Config{World: "west"}).join(t))
}

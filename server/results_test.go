package server_test

import (
	"bytes"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// oracle is a game in which each tap asks the server's code for a secret.
func oracle(received *[]foretick.Tick) *foretick.Game {
	ask := labtest.WithStep(func(s foretick.Step, w *testgame.Walker, in *testgame.Input) {
		if in.Tap {
			foretick.Emit(s.World, s.Entity(), labtest.Impact{Serial: w.Taps})
		}
	})
	answer := func(w *foretick.World, n labtest.Note) {
		*received = append(*received, w.Tick())
		for _, walker := range foretick.Owned[*testgame.Walker](w, 1) {
			walker.Secret = 100*walker.Secret + n.Number
		}
	}
	return testgame.New(ask, foretick.Event[labtest.Impact]{Name: "question", ServerOnly: true}, foretick.Result[labtest.Note]{Name: "answer", Receive: answer})
}

func TestResultsEnterInOrderAndArePlayedBack(t *testing.T) {
	var live, played []foretick.Tick
	var file bytes.Buffer
	var working sync.WaitGroup
	r := labtest.Start(t, oracle(&live), lab.Config{Link: slowLink})
	labtest.Must(t, r.Server.Record(&file, ""))
	labtest.Must(t, server.On(r.Server, func(e server.Event[labtest.Impact]) {
		working.Add(1)
		go func() {
			defer working.Done()
			for _, number := range []uint32{e.Value.Serial, 42} {
				if err := server.Deliver(r.Server, labtest.Note{Number: number}); err != nil {
					t.Error(err)
				}
			}
		}()
	}))
	r.OnTick(working.Wait)
	p := r.Add(nil)
	questions := labtest.Listen(t, p.Client, func(client.Event[labtest.Impact]) int { return 0 })
	r.Settle()
	labtest.Steer(p, testgame.Input{Tap: true})
	r.Play(time.Second)
	if secret := labtest.Predicted(p).Secret; secret != 142 || len(questions.Heard) > 0 {
		t.Fatalf("the client has the secret %d, and heard %v", secret, questions.Heard)
	}
	labtest.Must(t, r.Server.Close(""))

	playback, err := server.NewPlayback(oracle(&played), bytes.NewReader(file.Bytes()), server.Config{})
	labtest.Must(t, err)
	labtest.Must(t, playback.Advance(playback.Last()))
	if !slices.Equal(live, played) {
		t.Errorf("results came on ticks %v, and in the playback on %v", live, played)
	}
}

func TestOnlyTheServerDeliversResults(t *testing.T) {
	r := labtest.Start(t, oracle(new([]foretick.Tick)), lab.Config{})
	p := r.Add(nil)
	r.Settle()
	for what, err := range map[string]error{
		"a client's result":    client.Send(p.Client, labtest.Note{}),
		"an undeclared result": server.Deliver(r.Server, labtest.Ball{}),
		"one past its cap":     server.Deliver(r.Server, labtest.Note{Body: make([]byte, 5000)}),
	} {
		if err == nil {
			t.Errorf("%s was taken", what)
		}
	}
}

func TestOwnedFollowsEveryChange(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(labtest.BallKind(foretick.IfDriven)), lab.Config{})
	players, w, random := []*lab.Player{r.Add(nil), r.Add(nil)}, r.World(), dmath.NewRand(1)
	r.Settle()
	check := func(w *foretick.World) {
		for owner := range foretick.PlayerID(3) {
			var got, want []foretick.EntityID
			for id := range foretick.Owned[*labtest.Ball](w, owner) {
				got = append(got, id)
			}
			for id := range foretick.All[*labtest.Ball](w) {
				if w.OwnerOf(id) == owner {
					want = append(want, id)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("player %d owns %v, and not %v", owner, want, got)
			}
		}
	}
	for range 400 {
		owner, id := foretick.PlayerID(random.IntN(3)), foretick.EntityID(3+random.IntN(100))
		switch random.IntN(4) {
		case 0:
			foretick.Spawn(w, labtest.Ball{}, foretick.SpawnOptions{Owner: owner})
		case 1:
			w.SetOwner(id, owner, 0)
		case 2:
			w.Remove(id)
		default:
			r.Play(40 * time.Millisecond)
		}
		check(w)
		check(players[0].Client.World())
	}
}

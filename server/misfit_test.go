package server_test

import (
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestAPlayersTextNeverStopsTheWorld(t *testing.T) {
	echo := func(w *foretick.World, from foretick.PlayerID, line labtest.Line) {
		p, _ := w.Player(from)
		line.Text, line.Seal = p.Name+": "+line.Text, append(line.Seal, line.Seal...)
		foretick.Send(w, 0, line)
		foretick.Emit(w, 0, line)
		foretick.Spawn(w, labtest.Line{Text: line.Text}, foretick.SpawnOptions{})
	}
	game := labtest.Walkers(
		foretick.Message[labtest.Line]{Name: "say", Receive: echo},
		foretick.Event[labtest.Line]{Name: "said"},
		foretick.Kind[labtest.Line, foretick.NoInput]{Name: "sign"},
	)
	var logged strings.Builder
	r := labtest.Start(t, game, lab.Config{Server: server.Config{Logger: slog.New(slog.NewTextHandler(&logged, nil))}})
	p := r.AddWith(lab.PlayerConfig{Client: &client.Config{Name: "Ada"}})
	var heard []string
	labtest.Must(t, client.OnMessage(p.Client, func(l labtest.Line) { heard = append(heard, l.Text) }))
	labtest.Must(t, client.On(p.Client, func(e client.Event[labtest.Line]) { heard = append(heard, e.Value.Text) }))
	r.Settle()

	longest := strings.Repeat("é", 12)
	labtest.Must(t, client.Send(p.Client, labtest.Line{Text: longest}))
	// Bytes cannot be cut without changing their meaning, so this one is not echoed.
	labtest.Must(t, client.Send(p.Client, labtest.Line{Text: longest, Seal: []byte{1, 2, 3}}))
	r.Play(time.Second)
	for _, sign := range foretick.All[*labtest.Line](p.Client.World()) {
		heard = append(heard, sign.Text)
	}
	if want := slices.Repeat([]string{"Ada: " + strings.Repeat("é", 9)}, 4); !slices.Equal(heard, want) {
		t.Errorf("got %q, want %q", heard, want)
	}
	if n := strings.Count(logged.String(), "Text: 29 bytes are past the cap of 24"); n != 3 || r.Server.Stats().Misfits != 8 {
		t.Errorf("%d misfits were counted, and the log is:\n%s", r.Server.Stats().Misfits, &logged)
	}
	if client.Send(p.Client, labtest.Line{Text: longest + "!"}) == nil {
		t.Error("a client sent text past the cap")
	}
}

// A message may hold any value of its type, and rules pass it on to the library.
func TestWildValuesFromAClientNeverStopTheWorld(t *testing.T) {
	numbers := []float64{0, -1, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -1e18, 5e-324}
	random := dmath.NewRand(1)
	number := func() float64 { return numbers[random.IntN(len(numbers))] }
	place := func() dmath.Vec3 { return dmath.Vec3{X: number(), Y: number(), Z: number()} }
	wild := func() uint64 { return random.Uint64() >> random.IntN(65) }
	kind := labtest.WithStep(func(s foretick.Step, _ *testgame.Walker, _ *testgame.Input) {
		if !s.IsServer() {
			return
		}
		id, player := foretick.EntityID(wild()), foretick.PlayerID(wild())
		view := s.Rewind(id)
		view.Ray(place(), place(), foretick.Query{Limit: int(wild())})
		view.Sweep(nil, collide.Sphere(place(), number()), place(), foretick.Query{})
		view.Overlap(nil, collide.Sphere(place(), number()), foretick.Query{Area: true})
		view.PoseOf(id)
		_, _ = s.RewindTo(foretick.Time{Tick: foretick.Tick(wild())}) // it may refuse
		_ = s.SetPolicy(id, foretick.Policy(wild()))                  // likewise
		s.Teleport(id)
		s.Kick(player|2, "")
		foretick.Send(s.World, player, labtest.Part{Position: place(), Yaw: number()})
		part := labtest.Part{Position: place(), Yaw: number(), Parent: id}
		foretick.Spawn(s.World, part, foretick.SpawnOptions{Owner: player, Lifetime: foretick.Ticks(wild()), Unpredicted: true})
		foretick.Emit(s.World, id, testgame.Tapped{})
	})
	r := labtest.Start(t, testgame.New(kind, labtest.PartKind("part", 50), foretick.Message[labtest.Part]{Name: "part"}), lab.Config{})
	p := r.Add(testgame.Wander)
	r.Play(10 * time.Second)
	labtest.Must(t, p.Err())
}

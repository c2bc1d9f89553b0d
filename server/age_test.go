package server_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
)

func TestAWorldOutlivesItsTicksWrapping(t *testing.T) {
	started := 0
	ball := labtest.BallKind(foretick.Full)
	ball.OnStart = func(s foretick.Step, _ *labtest.Ball) {
		if s.IsServer() {
			started++
		}
	}
	r := labtest.Start(t, labtest.Walkers(ball, labtest.PartKind("rock", 0)), lab.Config{})
	w, engine := r.World(), (*sim.World)(r.World())
	var want []foretick.EntityID
	for range 9 { // the fifth is 2³² ticks after the first
		want = append(want, foretick.Spawn(w, labtest.Ball{}, foretick.SpawnOptions{}))
		born := w.Tick()
		r.Play(100 * time.Millisecond)
		engine.Begin(born.Add(1<<30), false)
	}
	p := r.Add(nil)
	r.Settle()

	for name, w := range map[string]*foretick.World{"server": w, "client": p.Client.World()} {
		var order []foretick.EntityID
		for id := range foretick.All[*labtest.Ball](w) {
			order = append(order, id)
		}
		if !slices.Equal(order, want) {
			t.Errorf("on the %s the balls run in the order %v", name, order)
		}
		if off := w.Elapsed() - (9<<30/30+3)*time.Second; off.Abs() > 2*time.Second {
			t.Errorf("on the %s %v have passed", name, w.Elapsed())
		}
	}
	if started != len(want) {
		t.Errorf("%d balls started %d times", len(want), started)
	}
}

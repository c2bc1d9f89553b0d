package foretick_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// targetKind is a ball that can be shot, and turns round every 20 ticks.
func targetKind() foretick.Kind[labtest.Ball, foretick.NoInput] {
	kind := labtest.BallKind(foretick.IfDriven, labtest.BallController{Order: 20, Step: func(s foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
		if s.Tick()%20 == 0 {
			b.Velocity = b.Velocity.Scale(-1)
		}
	}})
	kind.Hitboxes = func(dst []collide.Shape, _ *labtest.Ball) []collide.Shape {
		return append(dst, collide.Sphere(dmath.Vec3{}, 0.5), collide.Sphere(dmath.Vec3{}, 0.2))
	}
	return kind
}

func TestWhatWasDrawnIsWhatIsHit(t *testing.T) {
	type shot struct {
		drawn  dmath.Vec3
		inside bool
	}
	duel := func(speed float64, link lab.Link, config server.Config, halfRate bool) (agreed, fired int, worst float64) {
		var target foretick.EntityID
		var shots []shot
		kind := labtest.WithStep(func(s foretick.Step, w *walker, in *input) {
			if !in.Tap || !s.IsServer() {
				return
			}
			view, want := s.Rewind(s.Entity()), shots[w.Taps-1]
			pose, _ := view.PoseOf(target)
			hit, ok := view.Ray(w.Position, in.Aim.Direction().Scale(100), foretick.Query{})
			if worst = max(worst, pose.Position.Dist(want.drawn)); (ok && hit.Entity == target) == want.inside {
				agreed++
			}
		})
		targets := targetKind()
		targets.Range, targets.Ranked = 100, true
		game := testgame.New(kind, targets)
		if halfRate {
			game.Interest.Streaming = &foretick.Streaming{FullRateEngaged: 1}
		}
		r := labtest.Start(t, game, lab.Config{Seed: 1, Link: link, Server: config, FrameRate: 143})
		foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{Z: -2}}, foretick.SpawnOptions{}) // outranks the target
		target = foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{Z: 20}, Velocity: labtest.Along(speed)}, foretick.SpawnOptions{})
		frames := 0
		r.Add(func(b *lab.Bot) func() {
			return func() {
				if frames++; frames%11 != 0 || b.Now < lab.WarmUpTime || len(shots) == 80 {
					return
				}
				next := shot{b.Client.View().Find(target).Pose.Position, b.Rand.IntN(2) == 0}
				off := 0.51
				if next.inside {
					off = 0.49
				}
				yaw := dmath.Atan2(next.drawn.X, next.drawn.Z) + dmath.Asin(off/next.drawn.Len())*float64(1-2*b.Rand.IntN(2))
				shots = append(shots, next)
				testgame.Steer(b.Client, input{Tap: true, Aim: wire.AimFromAngles(yaw, 0)})
			}
		})
		r.Play(11 * second)
		if slowed := r.Server.Stats().Slowed > 0; slowed != halfRate {
			t.Errorf("the target was slowed: %v", slowed)
		}
		return agreed, len(shots), worst
	}
	for _, speed := range []float64{6, 20} {
		for rtt := 0 * ms; rtt <= 500*ms; rtt += 50 * ms {
			var config server.Config
			if rtt > 350*ms {
				config.History = 800 * ms
			}
			link := lab.Link{RTT: rtt, Skew: rtt / 3 * (rtt/(50*ms)%3 - 1)}
			if agreed, fired, worst := duel(speed, link, config, rtt%(150*ms) == 100*ms); fired != 80 || agreed != fired || worst > 0.001 {
				t.Errorf("%v m/s, %+v: %d of %d agreed, and the rewind was off by %v m", speed, link, agreed, fired, worst)
			}
		}
	}
	if agreed, _, worst := duel(6, lab.Link{RTT: 150 * ms}, server.Config{NoRewind: true}, false); agreed > 60 || worst < 1 {
		t.Errorf("with no rewind, %d of 80 agreed and it was off by %v m", agreed, worst)
	}
}

func TestBothHalvesOfTheOffsetAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stamp, late := foretick.Tick(rapid.Uint32().Draw(t, "stamp")), foretick.Ticks(rapid.IntRange(0, 5).Draw(t, "late"))
		drawn := sim.Shift(foretick.Time{Tick: stamp}, -rapid.Int64Range(0, 250*256).Draw(t, "delay"))
		if got := sim.OffsetOf(stamp, drawn).Late(late).From(stamp.Add(late)); got != drawn {
			t.Fatalf("drew %v and rewound to %v", drawn, got)
		}
	})
}

// onTick runs a query in a walker's step on the server.
func onTick(t *testing.T, game func(foretick.Kind[walker, input]) *foretick.Game) (labtest.Rig, func(func(foretick.Step))) {
	var pending func(foretick.Step)
	r := labtest.Start(t, game(labtest.WithStep(func(s foretick.Step, _ *walker, _ *input) {
		if f := pending; f != nil && s.IsServer() {
			pending = nil
			f(s)
		}
	})), lab.Config{Link: lab.Link{RTT: 200 * ms}})
	r.Add(nil)
	r.Settle()
	return r, func(f func(foretick.Step)) {
		pending = f
		r.Play(tick)
		if pending != nil {
			t.Fatal("the query did not run")
		}
	}
}

func withTargets(kind foretick.Kind[walker, input]) *foretick.Game {
	return testgame.New(kind, targetKind())
}

func TestTheEndsOfTheHistory(t *testing.T) {
	r, query := onTick(t, func(kind foretick.Kind[walker, input]) *foretick.Game {
		return testgame.New(kind, labtest.BallKind(foretick.IfDriven))
	})
	// Each ball's place is the tick's number. The young one takes a record from the pool.
	spawn := func() foretick.EntityID {
		return foretick.Spawn(r.World(), labtest.Ball{Position: labtest.Along(float64(r.World().Tick())), Velocity: labtest.Along(30)}, foretick.SpawnOptions{})
	}
	old, gone := spawn(), foretick.Spawn(r.World(), labtest.Ball{Position: labtest.Along(-500)}, foretick.SpawnOptions{})
	r.Play(2 * second)
	r.World().Remove(gone)
	r.Play(tick)
	young, first := spawn(), r.World().Tick().Add(1)
	r.Play(3 * tick)

	query(func(s foretick.Step) {
		now := float64(s.Tick())
		for back := int64(-3 * 256); back <= 40*256; back += 96 {
			at := sim.Shift(foretick.Time{Tick: s.Tick()}, -back)
			view, err := s.RewindTo(at)
			must(t, err)
			want := min(max(at.Since(0), now-17), now-1)
			if pose, ok := view.PoseOf(old); !ok || math.Abs(pose.Position.X-want) > 1e-6 {
				t.Errorf("%v ticks back: got %v, %v; want %v", float64(back)/256, pose.Position.X, ok, want)
			}
			if pose, ok := view.PoseOf(young); ok != (want >= float64(first)) || ok && math.Abs(pose.Position.X-want) > 1e-6 {
				t.Errorf("%v ticks back, the young one: got %v, %v", float64(back)/256, pose.Position.X, ok)
			}
			if _, ok := view.PoseOf(gone); ok {
				t.Error("a removed entity has a pose")
			}
		}
		for _, ticks := range []foretick.Ticks{-1000, 1000} {
			if _, err := s.RewindTo(foretick.Time{Tick: s.Tick().Add(ticks)}); err == nil {
				t.Errorf("no error for %d ticks", ticks)
			}
		}
	})
}

func TestARewoundShotAlongATeleportHitsNothing(t *testing.T) {
	r, query := onTick(t, withTargets)
	id := foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{Z: 10}}, foretick.SpawnOptions{})
	r.Play(10 * second)
	b, _ := foretick.Get[*labtest.Ball](r.World(), id)
	b.Position.X = 100
	r.World().Teleport(id)
	r.Play(4 * tick)
	query(func(s foretick.Step) {
		ends := map[float64]bool{}
		for back := int64(256); back < 10*256; back += 16 {
			view, _ := s.RewindTo(sim.Shift(foretick.Time{Tick: s.Tick()}, -back))
			if hit, ok := view.Ray(dmath.Vec3{X: 1, Z: 10}, labtest.Along(98), foretick.Query{}); ok {
				t.Errorf("hit %+v", hit)
			}
			hit, _ := view.Ray(dmath.Vec3{X: -5, Z: 10}, labtest.Along(200), foretick.Query{})
			ends[math.Round(hit.Distance)] = true
		}
		if len(ends) != 2 {
			t.Errorf("a longer ray hit at %v; want both ends", ends)
		}
	})
}

func TestQueriesRankCapAndRespectScenery(t *testing.T) {
	wall, err := collide.NewMesh([]dmath.Vec3{{X: -50, Y: -50, Z: 9}, {X: 50, Y: -50, Z: 9}, {Y: 50, Z: 9}}, [][3]uint32{{0, 1, 2}})
	must(t, err)
	var secret foretick.EntityID
	r, query := onTick(t, func(kind foretick.Kind[walker, input]) *foretick.Game {
		game := withTargets(kind)
		game.Scenery = func(*foretick.World) *collide.Mesh { return wall }
		game.CanSee = func(_ *foretick.World, _ foretick.PlayerID, id foretick.EntityID) bool { return id != secret }
		return game
	})
	at := func(z float64) foretick.EntityID {
		return foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{Z: z}}, foretick.SpawnOptions{})
	}
	far, near, twin, behind := at(6), at(3), at(3), at(12)
	secret = at(5)
	r.Play(second)

	query(func(s foretick.Step) {
		view, ahead, ball := s.Rewind(s.Entity()), dmath.Vec3{Z: 50}, collide.Sphere(dmath.Vec3{}, 0.1)
		expect := func(what string, hits []foretick.Hit, want ...foretick.EntityID) {
			var got []foretick.EntityID
			for _, h := range hits {
				got = append(got, h.Entity)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", what, got, want)
			}
		}
		blast := collide.Sphere(dmath.Vec3{}, 20)
		notNear := func(id foretick.EntityID) bool { return id != near }
		expect("a sweep", view.Sweep(nil, ball, ahead, foretick.Query{}), near, twin, far, 0)
		expect("through scenery", view.Sweep(nil, ball, ahead, foretick.Query{ThroughScenery: true}), near, twin, far, behind)
		expect("capped and filtered", view.Sweep(nil, ball, ahead, foretick.Query{Limit: 2, Accept: notNear}), twin, far)
		expect("an area", view.Overlap(nil, blast, foretick.Query{Area: true}), near, twin, secret, far)
		for _, bad := range []dmath.Vec3{{}, {X: math.NaN()}, {Z: math.Inf(1)}} {
			if hit, ok := view.Ray(dmath.Vec3{}, bad, foretick.Query{}); ok {
				t.Errorf("a ray along %v hit %+v", bad, hit)
			}
		}

		expect("around nested queries", view.Sweep(nil, ball, ahead, foretick.Query{Accept: func(foretick.EntityID) bool {
			expect("a nested query", s.Rewind(s.Entity()).Overlap(nil, blast, foretick.Query{Limit: 1}), near)
			return true
		}}), near, twin, far, 0)

		func() {
			defer func() { _ = recover() }()
			view.Overlap(nil, blast, foretick.Query{Accept: func(foretick.EntityID) bool { panic("in a query") }})
			t.Error("the panic was lost")
		}()
		expect("after a panic", view.Sweep(nil, ball, ahead, foretick.Query{}), near, twin, far, 0)
		if b, _ := foretick.Get[*labtest.Ball](s.World, far); b.Position.Z != 6 {
			t.Errorf("a query moved the live world to %v", b.Position)
		}
	})
}

func TestAnObjectRewindsWithItsCasterAndThenTheLastKnown(t *testing.T) {
	var delays []float64
	ball := labtest.BallKind(foretick.IfDriven, labtest.BallController{Order: 20, Step: func(s foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
		if s.IsServer() {
			delays = append(delays, -s.Rewind(foretick.EntityID(b.Serial)).Time().Since(s.Tick()))
		}
	}})
	ball.Persistent = true
	r := labtest.Start(t, labtest.Walkers(ball), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.Add(labtest.Drawing(func(*client.View) {}))
	r.Settle()
	caster, _ := r.Truth(p)
	foretick.Spawn(r.World(), labtest.Ball{Serial: uint32(caster)}, foretick.SpawnOptions{Owner: p.Client.Player()})
	last := func(d time.Duration) float64 {
		r.Play(d)
		return delays[len(delays)-1]
	}
	before := last(second)
	must(t, p.SetLink(lab.Link{RTT: 300 * ms}))
	slower := last(6 * second)
	p.Client.Close()
	if after := last(2 * second); math.Abs(slower-before-6) > 1 || after != slower || r.World().Exists(caster) {
		t.Errorf("it rewound %v, %v and then %v ticks", before, slower, after)
	}
}

// BenchmarkRewoundRay shows that a query's cost follows what is near it.
func BenchmarkRewoundRay(b *testing.B) {
	for name, side := range map[string]int{"100 entities": 10, "10000 entities": 100} {
		b.Run(name, func(b *testing.B) {
			r := labtest.Start(b, labtest.Walkers(targetKind()), lab.Config{})
			for i := range side * side {
				foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{X: float64(i % side * 10), Z: float64(i / side * 10)}, Velocity: labtest.Along(6)}, foretick.SpawnOptions{})
			}
			r.Play(second)
			view, err := r.World().RewindTo(foretick.Time{Tick: 22, Fraction: 99})
			must(b, err)
			b.ReportAllocs()
			for b.Loop() {
				view.Ray(dmath.Vec3{X: 25, Z: 50}, labtest.Along(40), foretick.Query{})
			}
		})
	}
}

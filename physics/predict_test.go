package physics_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/physics"
)

// playground has loose bodies of every sort, and a heavy ball for each player to push them with.
func playground(t testing.TB, space *physics.Space) *foretick.Game {
	var sorts []uint16
	for _, shape := range shapes {
		sorts = append(sorts, sortOf(t, physics.Spec{Shape: shape.Shape, Mass: 5, Bounce: 0.2, ImpactSpeed: 3}))
	}
	sorts = append(sorts, sortOf(t, car(40)))
	ram := sortOf(t, physics.Spec{Shape: physics.Sphere(0.7), Mass: 50, Drag: 0.5})
	paddle := sortOf(t, physics.Spec{Shape: physics.Box(vec{X: 2, Y: 0.5, Z: 0.2}), Kinematic: true})
	gate := sortOf(t, physics.Spec{Shape: cube(2), Kinematic: true})

	game := newGame(space, 60)
	game.Start = func(w *foretick.World) {
		for i := range 24 {
			at := vec{X: float64(i%4*3) - 4.5, Y: float64(1 + i/12*3), Z: float64(i/4%3*5) - 5}
			foretick.Spawn(w, Thing{physics.Body{Position: at, Rotation: dmath.Yaw(float64(i))}, sorts[i%len(sorts)]}, foretick.SpawnOptions{})
		}
		foretick.Spawn(w, Thing{physics.Body{Position: vec{X: 7, Y: 0.5, Z: 5}, Spin: vec{Y: 1}}, paddle}, foretick.SpawnOptions{})
		foretick.Spawn(w, Gate{Sort: gate}, foretick.SpawnOptions{})
	}
	game.Join = func(w *foretick.World, p foretick.Player) {
		at := vec{X: -9, Y: 0.7, Z: float64(p.ID) * 2}
		foretick.Spawn(w, Thing{physics.Body{Position: at}, ram}, foretick.SpawnOptions{Kind: "driven", Owner: p.ID})
	}
	return game
}

func bumpyFloor() *sheet { return floor().block(vec{Z: 2.5}, vec{X: 3, Y: 0.2, Z: 0.5}) }

// roam pushes about at random, and back towards the middle.
func roam(b *lab.Bot) func() {
	var next time.Duration
	return func() {
		if b.Now < next {
			return
		}
		next = b.Now + 150*time.Millisecond
		push := vec{X: b.Rand.Range(-600, 600), Z: b.Rand.Range(-600, 600)}
		for _, e := range b.Client.View().Entities {
			if e.Owner == b.Client.Player() {
				push = push.Sub(e.Pose.Position.Scale(60))
			}
		}
		if err := client.SetInput(b.Client, Hand{Push: push}); err != nil {
			panic(err)
		}
	}
}

func play(t *testing.T, game *foretick.Game, link lab.Link, players int, d time.Duration) *lab.Lab {
	t.Helper()
	l, err := lab.New(game, lab.Config{Link: link})
	if err != nil {
		t.Fatal(err)
	}
	for range players {
		if _, err := l.Join(lab.PlayerConfig{Script: roam}); err != nil {
			t.Fatal(err)
		}
	}
	if err := l.Run(1500 * time.Millisecond); err != nil {
		t.Fatal(err)
	}
	l.Measure()
	if err := l.Run(d); err != nil {
		t.Fatal(err)
	}
	return l
}

func TestWhatTheServerSendsIsEnoughToPredictExactly(t *testing.T) {
	l := play(t, playground(t, bumpyFloor().space(t)), lab.Link{RTT: 200 * time.Millisecond}, 1, 4*time.Second)
	if r := l.Report(); r.Rollbacks != 0 || r.ClientTicks < 200 || physics.StatsOf(l.Server.World()).Awake < 5 {
		t.Errorf("%d rollbacks in %d ticks, with %+v", r.Rollbacks, r.ClientTicks, physics.StatsOf(l.Server.World()))
	}
}

func TestAReplayOfWhatWasReachedEqualsAReplayOfAll(t *testing.T) {
	run := func(replayAll bool) (steps [][]physics.Body, awake, reused int) {
		space := bumpyFloor().space(t)
		space.ReplayAll = replayAll
		game := playground(t, space)
		game.Physics = func(w *foretick.World) {
			space.Step(w)
			var bodies []physics.Body
			for _, o := range foretick.All[physics.Object](w) {
				bodies = append(bodies, *o.RigidBody())
			}
			for c := range physics.Contacts(w) {
				bodies = append(bodies, physics.Body{Position: c.Point, Velocity: c.Normal.Scale(c.Impulse)})
			}
			steps = append(steps, bodies)
			if stats := physics.StatsOf(w); w.Replaying() {
				awake, reused = awake+stats.Awake, reused+stats.Reused
			}
		}
		play(t, game, lab.Link{RTT: 100 * time.Millisecond, Loss: 0.05}, 2, 2*time.Second)
		return steps, awake, reused
	}
	all, _, none := run(true)
	some, awake, reused := run(false)
	if none != 0 || reused < awake/4 || reused == awake || len(some) != len(all) {
		t.Fatalf("replays reused %d of %d bodies in %d steps, and %d in %d steps when told not to", reused, awake, len(some), none, len(all))
	}
	for i := range all {
		for k := range max(len(all[i]), len(some[i])) {
			if all[i][k] != some[i][k] {
				t.Fatalf("step %d, body %d: %+v, want %+v", i, k, some[i][k], all[i][k])
			}
		}
	}
}

func TestTheSyncTestPasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		space := bumpyFloor().space(t)
		space.ReplayAll = true
		if err := lab.SyncTest(playground(t, space), lab.SyncConfig{Script: roam, Players: 1, Duration: 1500 * time.Millisecond}); err != nil {
			t.Error(err)
		}
	})
}

func TestSameBitsOnEveryPlatform(t *testing.T) {
	models = models[:1] // the numbers of the models are part of the state
	l := play(t, playground(t, bumpyFloor().space(t)), lab.Link{}, 1, 2*time.Second)
	if got, want := l.Report().StateHash, "31f5d0ed1aeecd06"; got != want {
		t.Errorf("the state hash is %s, want %s", got, want)
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	y := newYardOf(t, playground(t, bumpyFloor().space(t)))
	wake := func() {
		for _, o := range foretick.All[physics.Object](y.World) {
			o.RigidBody().Wake()
		}
	}
	y.run(4, wake)
	if n := testing.AllocsPerRun(50, func() { wake(); y.tick() }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

package foretick_test

import (
	"bytes"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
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
	"github.com/foretick/foretick/wire"
)

type (
	part     = labtest.Part
	noInput  = foretick.NoInput
	partStep = foretick.StepFunc[part, noInput]
)

// crateKind is a part that can be shot, is seen from 30 m, and may have a step.
func crateKind(step partStep) foretick.Kind[part, noInput] {
	kind := labtest.PartKind("crate", 30)
	kind.Hitboxes = func(dst []collide.Shape, _ *part) []collide.Shape {
		return append(dst, collide.Sphere(dmath.Vec3{X: 0.1}, 0.5))
	}
	if step != nil {
		kind.Controllers = []foretick.Controller[part, noInput]{{Name: "crate", Order: 10, Step: step}}
	}
	return kind
}

func spawnAsleep(w *foretick.World, p part) foretick.EntityID {
	id := foretick.Spawn(w, p, foretick.SpawnOptions{})
	w.Sleep(id)
	return id
}

// afterShortAndLongSleeps runs a test for a sleeper that ticks still look at, and one that they do not.
func afterShortAndLongSleeps(t *testing.T, test func(t *testing.T, slept time.Duration)) {
	for _, slept := range []time.Duration{3 * tick, 5 * second} {
		t.Run(slept.String(), func(t *testing.T) { test(t, slept) })
	}
}

func TestWhatWakesASleeper(t *testing.T) {
	type world = *foretick.World
	type id = foretick.EntityID
	for name, c := range map[string]struct {
		do    func(world, id)
		wakes bool
	}{
		"reading": {func(w world, id id) {
			foretick.Get[*part](w, id)
			w.PoseOf(id)
			_ = maps.Collect(foretick.All[*part](w))
		}, false},
		"an event": {func(w world, id id) { foretick.Emit(w, id, testgame.Tapped{}) }, false},
		"a change before Sleep": {func(w world, id id) {
			p, _ := foretick.Get[*part](w, id)
			p.Yaw++
			w.Sleep(id)
		}, false},
		"a change after Sleep": {func(w world, id id) {
			w.Sleep(id)
			p, _ := foretick.Get[*part](w, id)
			p.Yaw++
		}, true},
		"a change through All": {func(w world, _ id) {
			for _, p := range foretick.All[*part](w) {
				p.Yaw++
			}
		}, true},
		"Wake":     {world.Wake, true},
		"Teleport": {world.Teleport, true},
		"a team":   {func(w world, id id) { w.SetTeam(id, 2) }, true},
		"an owner": {func(w world, id id) { w.SetOwner(id, 7, 0) }, true},
		"a child":  {func(w world, id id) { foretick.Spawn(w, walker{}, foretick.SpawnOptions{Parent: id}) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			afterShortAndLongSleeps(t, func(t *testing.T, slept time.Duration) {
				steps := 0
				r := labtest.Start(t, labtest.Walkers(crateKind(func(foretick.Step, *part, *noInput) { steps++ })), lab.Config{})
				id := spawnAsleep(r.World(), part{})
				r.Play(slept)
				c.do(r.World(), id)
				before := r.World().Tick()
				r.Play(2 * second)
				want := 0
				if c.wakes {
					want = int(r.World().Tick().Sub(before))
				}
				if asleep := r.World().Asleep(id); steps != want || asleep == c.wakes {
					t.Errorf("it took %d steps, want %d; asleep: %v", steps, want, asleep)
				}
			})
		})
	}
}

func TestAlarmsAndLifetimesKeepTheirTicks(t *testing.T) {
	var stepped []foretick.Tick
	var started, removed foretick.Tick
	naps := []foretick.Ticks{1, 2, 100, 5, 200, 1000}
	kind := crateKind(func(s foretick.Step, p *part, _ *noInput) {
		s.SleepUntil(s.Entity(), s.Tick().Add(naps[len(stepped)]))
		p.Yaw++ // its own change does not wake it
		stepped = append(stepped, s.Tick())
	})
	kind.OnStart = func(s foretick.Step, p *part) { started, p.Yaw = s.Tick(), 1 }
	kind.OnRemove = func(s foretick.Step, _ *part) { removed = s.Tick() }
	start := foretick.Tick(1<<32 - 150)
	r := labtest.Start(t, labtest.Walkers(kind), lab.Config{Server: server.Config{StartTick: start}})
	id := foretick.Spawn(r.World(), part{}, foretick.SpawnOptions{Lifetime: 500})
	r.World().SleepUntil(id, start+10)
	r.World().Exists(id)
	r.Play(20 * second)
	want := []foretick.Tick{start + 10, start + 11, start + 13, start + 113, start + 118, start + 318}
	if !slices.Equal(stepped, want) || started != start+1 || removed != start+500 {
		t.Errorf("from %d it started on %d, stepped on %v and was removed on %d", start, started, stepped, removed)
	}
}

func TestASleeperWokenByAStepWaitsForTheNextTick(t *testing.T) {
	afterShortAndLongSleeps(t, func(t *testing.T, slept time.Duration) {
		var target foretick.EntityID
		var woken, first foretick.Tick
		crate := crateKind(func(s foretick.Step, _ *part, _ *noInput) {
			if first == 0 {
				first = s.Tick()
			}
		})
		waker := labtest.WithStep(func(s foretick.Step, _ *walker, _ *input) {
			if s.Asleep(target) {
				s.Wake(target)
				woken = s.Tick()
			}
		})
		waker.Priority = 1
		r := labtest.Start(t, testgame.New(waker, crate), lab.Config{})
		target = spawnAsleep(r.World(), part{})
		r.Play(slept)
		foretick.Spawn(r.World(), walker{}, foretick.SpawnOptions{})
		r.Play(second)
		if woken == 0 || first != woken+1 {
			t.Errorf("woken on tick %d, it first stepped on %d", woken, first)
		}
	})
}

func TestWhatClientsPredictCannotSleep(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(labtest.BallKind(foretick.Full), crateKind(nil)), lab.Config{})
	p, w := r.Add(nil), r.World()
	ball, crate := foretick.Spawn(w, labtest.Ball{}, foretick.SpawnOptions{}), foretick.Spawn(w, part{}, foretick.SpawnOptions{})
	r.Settle()
	own, _ := r.Truth(p)
	if w.Sleep(own) || w.Sleep(ball) || w.Sleep(0) || p.Client.World().Sleep(crate) || w.Asleep(own) || !w.Sleep(crate) {
		t.Error("only the crate can sleep, and only on the server")
	}
}

func TestSleepersAreFoundInOrder(t *testing.T) {
	afterShortAndLongSleeps(t, func(t *testing.T, slept time.Duration) {
		r := labtest.Start(t, labtest.Walkers(crateKind(nil)), lab.Config{})
		w := r.World()
		var ids []foretick.EntityID
		for i := range 8 {
			ids = append(ids, spawnAsleep(w, part{Position: labtest.Along(float64(70 - 20*i))}))
		}
		r.Play(slept)
		w.Wake(ids[3])
		w.Remove(ids[1])
		w.Remove(ids[7])
		r.Play(tick)
		w.SetOwner(ids[6], 9, 0)
		expect := func(what string, found func(func(foretick.EntityID, *part) bool), places ...int) {
			t.Helper()
			var got []int
			for id := range found {
				got = append(got, slices.Index(ids, id))
			}
			if !slices.Equal(got, places) {
				t.Errorf("%s found %v, want %v", what, got, places)
			}
		}
		expect("All", foretick.All[*part](w), 0, 2, 3, 4, 5, 6)
		expect("Awake", foretick.Awake[*part](w), 3)
		expect("Owned by the server", foretick.Owned[*part](w, 0), 0, 2, 3, 4, 5)
		expect("Owned", foretick.Owned[*part](w, 9), 6)
		expect("Sleepers", foretick.Sleepers[*part](w, dmath.Vec3{}, 50), 2, 4, 5)
		expect("Sleepers anywhere", foretick.Sleepers[*part](w, dmath.Vec3{}, math.Inf(1)), 0, 2, 4, 5)
		expect("Sleepers nowhere", foretick.Sleepers[*part](w, dmath.Vec3{X: math.NaN()}, 50))
	})
}

func TestSleepersAreSeenAndHit(t *testing.T) {
	var hits []foretick.EntityID
	shooter := labtest.WithStep(func(s foretick.Step, w *walker, in *input) {
		if in.Tap && s.IsServer() {
			hit, _ := s.Rewind(s.Entity()).Ray(w.Position, labtest.Along(100), foretick.Query{})
			hits = append(hits, hit.Entity)
		}
	})
	// A drifter's place is worked out from the time, so it moves in its sleep.
	drifter := labtest.PartKind("drifter", 30)
	drifter.Pose = func(_ *part, at foretick.Time) foretick.Pose {
		return foretick.Pose{Position: dmath.Vec3{X: 60, Z: max(0, 200-at.Since(0))}}
	}
	game := testgame.New(shooter, crateKind(nil), labtest.PartKind("beacon", 0), drifter)
	game.CanSee = func(w *foretick.World, _ foretick.PlayerID, id foretick.EntityID) bool { return w.Exists(id) } // on both workers
	r := labtest.Start(t, game, lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms, Jitter: 20 * ms, Loss: 0.05}, Server: server.Config{Workers: 2}})
	w := r.World()
	crate := foretick.Spawn(w, part{Position: labtest.Along(80)}, foretick.SpawnOptions{Lifetime: 3000})
	beacon := foretick.Spawn(w, part{Position: labtest.Along(-900)}, foretick.SpawnOptions{Kind: "beacon"})
	drifting := foretick.Spawn(w, part{}, foretick.SpawnOptions{Kind: "drifter"})
	rider := spawnAsleep(w, part{Position: dmath.Vec3{Y: 5}, Parent: crate})
	r.Play(second)
	for _, id := range []foretick.EntityID{crate, beacon, drifting} {
		w.Sleep(id)
	}
	r.Play(3 * second)
	p := r.Add(nil)
	r.Add(nil)
	r.Settle()
	sees := func(id foretick.EntityID, at dmath.Vec3) bool {
		e := p.Client.View().Find(id)
		return e != nil && e.Pose.Position.Dist(at) < 0.001
	}
	if p.Client.View().Find(crate) != nil || !sees(beacon, labtest.Along(-900)) {
		t.Fatal("from afar, only the beacon is to be seen")
	}

	owned := foretick.Spawn(w, part{Position: labtest.Along(-300)}, foretick.SpawnOptions{Owner: p.Client.Player(), ServerDriven: true})
	w.Sleep(owned)
	_, me := r.Truth(p)
	me.Position.X = 60
	r.Play(5 * second)
	if !sees(crate, labtest.Along(80)) || !sees(rider, dmath.Vec3{X: 80, Y: 5}) || !sees(drifting, labtest.Along(60)) {
		t.Fatal("the sleepers in range are not drawn where they are")
	}
	if !sees(owned, labtest.Along(-300)) || !w.Asleep(owned) {
		t.Error("an owner is to see its sleeper from anywhere")
	}
	labtest.Steer(p, input{Tap: true})
	r.Play(second)
	if !slices.Equal(hits, []foretick.EntityID{crate}) || !w.Asleep(crate) {
		t.Errorf("the shot hit %v, want %d, which is to sleep on", hits, crate)
	}

	moved, _ := foretick.Get[*part](w, crate)
	moved.Position.Z = 3
	r.Play(second)
	if !sees(crate, dmath.Vec3{X: 80, Z: 3}) || !sees(rider, dmath.Vec3{X: 80, Y: 5, Z: 3}) {
		t.Error("the move of a sleeper was not drawn")
	}
	w.Remove(beacon)
	r.Play(second)
	if p.Client.View().Find(beacon) != nil {
		t.Error("the removal of a sleeper was not drawn")
	}
}

// restless is a game whose crates sleep, wake, come and go in every way, and whose states depend
// on what rewound queries find of the sleepers.
func restless() *foretick.Game {
	crate := crateKind(func(s foretick.Step, p *part, _ *noInput) {
		p.Yaw = s.Rand().Range(-3, 3)
		switch s.Rand().IntN(6) {
		case 0:
			s.Sleep(s.Entity())
		case 1:
			s.SleepUntil(s.Entity(), s.Tick().Add(foretick.Ticks(s.Rand().IntN(120))))
		}
	})
	hunter := labtest.WithStep(func(s foretick.Step, w *walker, _ *input) {
		if !s.IsServer() {
			return
		}
		for _, hit := range s.Rewind(s.Entity()).Overlap(nil, collide.Sphere(w.Position, 15), foretick.Query{}) {
			w.Secret = w.Secret*31 + uint32(math.Float64bits(hit.Distance))
			switch p, ok := foretick.Get[*part](s.World, hit.Entity); {
			case !ok:
			case s.Rand().IntN(200) == 0:
				p.Position.X++
			case s.Rand().IntN(900) == 0:
				s.Remove(hit.Entity)
			}
		}
		for id := range foretick.Sleepers[*part](s.World, w.Position, 10) {
			if s.Rand().IntN(300) == 0 {
				s.Wake(id)
			}
		}
		for id := range foretick.Awake[*part](s.World) {
			w.Secret = w.Secret*31 + uint32(id)
		}
	})
	game := testgame.New(hunter, crate)
	game.Join = func(w *foretick.World, p foretick.Player) {
		foretick.Spawn(w, walker{}, foretick.SpawnOptions{Owner: p.ID})
		for _, crate := range foretick.Sleepers[*part](w, dmath.Vec3{}, 8) {
			crate.Position.Y += 0.25
		}
	}
	return game
}

func TestSleepersAreRecorded(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		r := labtest.Start(t, restless(), lab.Config{
			Seed: seed, Link: lab.Link{RTT: 120 * ms, Jitter: 30 * ms, Loss: 0.1}, Server: server.Config{StartTick: 1<<32 - 200},
		})
		var file bytes.Buffer
		must(t, r.Server.Record(&file, ""))
		w, random, hashes := r.World(), dmath.NewRand(seed), map[foretick.Tick]string{}
		r.OnTick(func() { hashes[w.Tick()] = r.Report().StateHash })
		var ids []foretick.EntityID
		for i := range 50 {
			if i%15 == 0 {
				r.Add(testgame.Wander)
			}
			for range 3 {
				p := part{Position: dmath.Vec3{X: random.Range(-25, 25), Z: random.Range(-25, 25)}, Yaw: random.Range(-3, 3)}
				ids = append(ids, foretick.Spawn(w, p, foretick.SpawnOptions{Lifetime: foretick.Ticks(random.IntN(2) * 150)}))
			}
			w.Sleep(ids[len(ids)-1])
			if p, ok := foretick.Get[*part](w, ids[random.IntN(len(ids))]); ok {
				p.Position.Z += 1.0 / 3
			}
			w.Sleep(ids[random.IntN(len(ids))])
			w.Remove(ids[random.IntN(len(ids))])
			r.Play(second / 2)
		}
		living := r.Server.Stats().Entities
		must(t, r.Server.Close(""))

		p, err := server.NewPlayback(restless(), bytes.NewReader(file.Bytes()), server.Config{})
		must(t, err)
		for _, from := range []foretick.Ticks{0, 620, 310} {
			must(t, p.Seek(p.First().Add(from)))
			must(t, p.Advance(p.Last()))
			if p.StateHash() != hashes[p.Last()] {
				t.Errorf("from tick %d, the playback ends with another hash", from)
			}
		}
		if recorded, err := p.Entities(); err != nil || len(recorded) != living {
			t.Errorf("the last tick has %d entities of %d: %v", len(recorded), living, err)
		}

		// Other rules leave the playback to show the recorded states.
		other := restless()
		other.Declares[2] = crateKind(func(foretick.Step, *part, *noInput) {})
		p, err = server.NewPlayback(other, bytes.NewReader(file.Bytes()), server.Config{})
		must(t, err)
		if p.Advance(p.Last()) == nil {
			t.Fatal("other rules played the same")
		}
		must(t, p.Seek(p.Last()))
		for id, want := range foretick.All[*part](w) {
			if got, ok := foretick.Get[*part](p.Server.World(), id); !ok || *got != *want || p.Server.World().Asleep(id) != w.Asleep(id) {
				t.Fatalf("crate %d is shown as %v, want %v", id, got, want)
			}
		}
	})
}

func TestSleepPassesTheSyncTest(t *testing.T) {
	game := restless()
	game.Start = func(w *foretick.World) {
		for i := range 20 {
			foretick.Spawn(w, part{Position: labtest.Along(float64(i))}, foretick.SpawnOptions{})
		}
	}
	must(t, lab.SyncTest(game, lab.SyncConfig{Script: testgame.Wander}))
}

func TestTheStateHashCoversSleepers(t *testing.T) {
	hash := func(yaw float64, alarm foretick.Tick) string {
		r := labtest.Start(t, labtest.Walkers(crateKind(nil)), lab.Config{})
		r.World().SleepUntil(foretick.Spawn(r.World(), part{Yaw: yaw}, foretick.SpawnOptions{}), alarm)
		r.Play(2 * second)
		return r.Report().StateHash
	}
	if usual := hash(1, 900); usual != hash(1, 900) || usual == hash(2, 900) || usual == hash(1, 901) {
		t.Error("the hash does not follow a sleeper's state and alarm")
	}
}

// dormitory is a server with sleepers 5 m apart, among which players walk and shoot. Each
// crate that is hit turns for a second. It is driven without the lab, which keeps its own
// account of every entity.
type dormitory struct {
	testing.TB
	server  *server.Server
	players []*lodger
	now     time.Duration
	// poses counts the calls of the crates' Pose, and spent is the time in the server.
	poses int
	spent time.Duration
}

type lodger struct {
	client   *client.Client
	conn     *server.Conn
	up, down labtest.Pipe
}

func newDormitory(t testing.TB, sleepers, players int) *dormitory {
	d, side := &dormitory{TB: t}, int(math.Sqrt(float64(sleepers)))
	game := func(poses *int) *foretick.Game {
		crate := crateKind(func(s foretick.Step, p *part, _ *noInput) {
			if p.Yaw += 0.1; p.Yaw > 3 {
				p.Yaw = 0
				s.Sleep(s.Entity())
			}
		})
		pose := crate.Pose
		crate.Pose = func(p *part, at foretick.Time) foretick.Pose { *poses++; return pose(p, at) }
		shooter := labtest.WithStep(func(s foretick.Step, w *walker, in *input) {
			if !in.Tap {
				return
			}
			for _, hit := range s.Rewind(s.Entity()).Overlap(nil, collide.Sphere(w.Position, 4), foretick.Query{Limit: 1}) {
				s.Wake(hit.Entity)
			}
		})
		shooter.Range = 30
		game := testgame.New(shooter, crate)
		game.Join = func(w *foretick.World, p foretick.Player) {
			at := dmath.Vec3{X: 50 + 40*float64(p.ID%4), Z: 50 + 40*float64(p.ID/4)}
			foretick.Spawn(w, walker{Position: at}, foretick.SpawnOptions{Owner: p.ID})
		}
		return game
	}
	var err error
	d.server, err = server.New(game(&d.poses), server.Config{}, 0)
	must(t, err)
	for i := range sleepers {
		spawnAsleep(d.server.World(), part{Position: dmath.Vec3{X: 5 * float64(i%side), Z: 5 * float64(i/side)}})
	}
	for range players {
		l := new(lodger)
		l.client, err = client.New(game(new(int)), client.Config{})
		must(t, err)
		l.conn = d.server.Accept(0, &l.down)
		l.client.Connect(0, l.up.Send)
		d.players = append(d.players, l)
	}
	return d
}

func (d *dormitory) run(ticks int) {
	for range ticks {
		d.now = d.server.Next()
		began := time.Now()
		for _, l := range d.players {
			l.up.Drain(func(datagram []byte) { l.conn.Receive(d.now, datagram) })
		}
		must(d, d.server.Update(d.now))
		d.spent += time.Since(began)
		for i, l := range d.players {
			l.down.Drain(func(datagram []byte) { l.client.Receive(d.now, datagram) })
			if l.client.Status() == client.Synchronised {
				turn := float64(i) + d.now.Seconds()/2
				testgame.Steer(l.client, input{X: wire.NewAxis(dmath.Sin(turn)), Z: wire.NewAxis(dmath.Cos(turn)), Tap: d.server.World().Tick()%30 == 0})
			}
			must(d, l.client.Update(d.now))
		}
	}
}

// seen returns the mean number of entities that a player draws.
func (d *dormitory) seen() (mean float64) {
	for _, l := range d.players {
		mean += float64(len(l.client.View().Entities)) / float64(len(d.players))
	}
	return mean
}

// weigh returns the memory that a dormitory's server holds, and ends it.
func (d *dormitory) weigh() float64 {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	d.players = nil
	with := heap()
	d.server = nil
	return with - heap()
}

func TestMoreSleepersCostNoMoreWork(t *testing.T) {
	play := func(sleepers int) (poses int, memory float64) {
		d := newDormitory(t, sleepers, 2)
		// Half of them have been awake, and so have had a whole history.
		for id := range foretick.All[*part](d.server.World()) {
			if id%2 == 0 && id > 2000 {
				d.server.World().Wake(id)
			}
		}
		d.run(90)
		d.poses = 0
		d.run(60)
		if d.seen() < 100 {
			t.Fatalf("a player sees %.0f entities", d.seen())
		}
		return d.poses, d.weigh()
	}
	few, small := play(2500)
	many, large := play(6400)
	if each := (large - small) / 3900; few == 0 || many > few || each > 1500 {
		t.Errorf("poses were worked out %d times among 2,500 sleepers and %d among 6,400, which take %.0f bytes each", few, many, each)
	}
}

func BenchmarkSleepers(b *testing.B) {
	const sleepers = 100_000
	for _, recorded := range []bool{false, true} {
		b.Run(map[bool]string{false: "plain", true: "recorded"}[recorded], func(b *testing.B) {
			d := newDormitory(b, sleepers, 10)
			if recorded {
				must(b, d.server.Record(io.Discard, ""))
			}
			d.run(150)
			d.spent = 0
			for b.Loop() {
				d.run(1)
			}
			b.ReportMetric(0, "ns/op") // which would count the clients too
			b.ReportMetric(d.spent.Seconds()*1000/float64(b.N), "ms/tick")
			b.ReportMetric(d.seen(), "seen/player")
			b.ReportMetric(d.weigh()/sleepers, "B/sleeper")
		})
	}
}

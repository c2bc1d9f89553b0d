package movement_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const rtt = 150 * time.Millisecond

// roam runs about, turning on every frame, and now and then jumps or changes gait.
func roam(b *lab.Bot) func() {
	yaw, turn, in := b.Rand.Range(-3, 3), 0.001, movement.Input{Forward: 127}
	return func() {
		if b.Rand.IntN(90) == 0 {
			turn, in.Sprint, in.Crouch = b.Rand.Range(-0.02, 0.02), b.Rand.IntN(2) == 0, b.Rand.IntN(5) == 0
		}
		yaw += turn
		in.Aim, in.Jump = wire.AimFromAngles(yaw, dmath.Sin(yaw)/4), b.Rand.IntN(120) == 0
		_ = client.SetInput(b.Client, in) // Input is declared.
	}
}

func TestRoamingBotsAreNeverCorrected(t *testing.T) {
	for seed := range uint64(3) {
		r := newRig(t, setup{lab: lab.Config{Seed: seed, Link: lab.Link{RTT: rtt}, Client: client.Config{ForceReplay: seed == 0}}})
		bots, trails, rides := make([]character, 6), make([]movement.Trail, 6), 0
		for i := range bots {
			_, bots[i] = r.join(roam)
		}
		must(t, r.WarmUp())
		for i, c := range bots {
			c.teleport(r.deck(uint32(i % 3)))
		}
		r.ticks(12) // The teleport is a surprise.
		r.Measure()
		r.OnTick(func() {
			for i, c := range bots {
				if seen := r.mover.Inspect(r.world(), c.state(), &trails[i]); seen.PassedThrough || seen.Penetration > 0.02 {
					t.Errorf("seed %d: %+v at %v", seed, seen, c.feet())
				}
				if c.state().Platform != 0 {
					rides++
				}
			}
		})
		must(t, r.Run(30*time.Second))
		report := r.Report()
		t.Logf("%d falls, %d ticks on platforms, %.0f B/s up, %.0f B/s down", r.respawns, rides, report.UpBytesPerClientSecond, report.DownBytesPerClientSecond)
		if report.Corrections > 0 || report.UpBytesPerClientSecond >= 750 || r.respawns == 0 || rides == 0 {
			t.Errorf("seed %d: %+v", seed, report)
		}
	}
}

func TestRidersStayPlanted(t *testing.T) {
	for seed := range uint64(3) {
		r := newRig(t, setup{lab: lab.Config{
			Seed: seed, FrameRate: 30, Link: lab.Link{RTT: rtt, Jitter: 20 * time.Millisecond}, Client: client.Config{ForceReplay: true},
		}})
		var riders [3]character
		var places [3]dmath.Vec3
		for i := range riders {
			_, riders[i] = r.join(nil)
			riders[i].teleport(r.deck(uint32(i)))
			places[i] = riders[i].state().Position
		}
		must(t, r.WarmUp())
		slip := 0.0
		r.OnTick(func() {
			for _, p := range r.Players() {
				view := p.Client.View()
				for i, c := range riders {
					deck := view.Find(r.platform(uint32(i))).Pose
					slip = max(slip, view.Find(c.id).Pose.Position.Dist(deck.Position.Add(deck.Rotation.Rotate(places[i]))))
				}
			}
		})
		must(t, r.Run(time.Minute))
		near(t, "the drawn slip", slip, 0, 0.01)
		near(t, "the corrections", float64(r.Report().Corrections), 0, 0)
		for i, c := range riders {
			at(t, "the rider", c.state().Position, places[i], 0.001)
		}
	}
}

func TestRidersAndCrouchersRewindToWhereTheyWereDrawn(t *testing.T) {
	for _, rtt := range []time.Duration{0, 90 * time.Millisecond, 250 * time.Millisecond} {
		for index := range uint32(3) {
			r := newRig(t, setup{lab: lab.Config{Link: lab.Link{RTT: rtt}}})
			target := r.spawn(r.deck(index))
			shooter, _ := r.join(nil)
			must(t, r.WarmUp())
			var rewound dmath.Vec3
			var headHit, judged bool
			r.late = func(s foretick.Step, _ *movement.State, in *movement.Input) {
				if s.IsServer() && in.Jump { // which stands in for a shot
					past := s.Rewind(s.Entity())
					pose, _ := past.PoseOf(target.id)
					_, headHit = past.Ray(pose.Position.Add(xyz(-1, 1.3, 0)), xyz(2, 0, 0), foretick.Query{ThroughScenery: true})
					rewound, judged = pose.Position, true
				}
			}
			r.OnTick(func() { r.input.Crouch = r.world().Tick()%14 < 7 })
			for shot := range 20 {
				must(t, r.Run(time.Duration(100+shot)*time.Millisecond))
				drawn := shooter.Client.View().Find(target.id)
				feet, crouched := drawn.Pose.Position, drawn.State.(*movement.State).Crouched
				must(t, client.SetInput(shooter.Client, movement.Input{Jump: true}))
				judged = false
				must(t, r.RunUntil(time.Second, func() bool { return judged }))
				if miss := rewound.Dist(feet); miss > 0.002 || headHit == crouched || math.IsNaN(miss) {
					t.Errorf("at %v on platform %d: off by %.4f, drawn crouched %t, head hit %t", rtt, index, miss, crouched, headHit)
				}
			}
		}
	}
}

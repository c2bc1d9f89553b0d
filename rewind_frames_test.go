package foretick_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// restlessKind is a target that changes course at random, and stands still for good if its
// serial is zero. One with a serial of 1 mostly stands, for long enough to be sent no more.
func restlessKind() foretick.Kind[labtest.Ball, foretick.NoInput] {
	kind := targetKind()
	kind.Controllers[1].Step = func(s foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
		switch random := s.Rand(); {
		case b.Serial == 0:
		case b.Serial == 1 && int(s.Tick())%int(s.Ticks(4*second)+1) > 10:
			b.Velocity = dmath.Vec3{}
		case random.IntN(4) == 0:
			b.Velocity = dmath.Vec3{X: random.Range(-8, 8), Z: random.Range(-8, 8)}
		}
	}
	return kind
}

// rewindErrors has a player tap at some restless targets. It counts the times that the
// server and the client's own prediction rewound one, and how often not to where it was drawn.
func rewindErrors(t *testing.T, config lab.Config, serials ...uint32) (samples, wrong int) {
	var drawn []map[foretick.EntityID]dmath.Vec3
	kind := labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
		if !in.Tap {
			return
		}
		tap := int(in.Aim.Yaw)
		for id, want := range drawn[tap] {
			samples++
			if pose, ok := s.Rewind(s.Entity()).PoseOf(id); !ok || pose.Position.Dist(want) > 0.001 {
				wrong++
				t.Logf("tick %d, on the server %v: %d was drawn at %v and rewound to %v", s.Tick(), s.IsServer(), id, want, pose.Position)
			}
		}
	})
	r := labtest.Start(t, testgame.New(kind, restlessKind()), config)
	for _, serial := range serials {
		foretick.Spawn(r.World(), labtest.Ball{Serial: serial}, foretick.SpawnOptions{})
	}
	r.Add(func(b *lab.Bot) func() {
		next := lab.WarmUpTime
		return func() {
			view := b.Client.View()
			if b.Now < next {
				return
			}
			next = b.Now + 45*ms
			balls := map[foretick.EntityID]dmath.Vec3{}
			for _, e := range view.Entities {
				if e.Kind == "ball" {
					balls[e.ID] = e.Pose.Position
				}
			}
			tap := input{Tap: true}
			tap.Aim.Yaw = uint16(len(drawn))
			drawn = append(drawn, balls)
			testgame.Steer(b.Client, tap)
		}
	})
	r.Play(13 * second)
	return samples, wrong
}

func TestBothSidesBlendTheSameStates(t *testing.T) {
	lossy := lab.Link{RTT: 120 * ms, Jitter: 30 * ms, Loss: 0.1}
	for name, config := range map[string]lab.Config{
		"lost and overtaken frames": {Link: lossy},
		"a budget for half of them": {Link: lossy, Server: server.Config{BytesPerSecond: 700}},
		"20 frames of 60 ticks":     {Link: lab.Link{RTT: 100 * ms}, Server: server.Config{TickRate: 60, SendRate: 20}},
		"the same with loss":        {Link: lossy, Server: server.Config{TickRate: 60, SendRate: 20, History: second}},
		"a client's own rate":       {Link: lab.Link{RTT: 100 * ms, Jitter: 10 * ms}, Client: client.Config{SendRate: 10}},
		"16 frames of 128 ticks":    {Link: lab.Link{RTT: 200 * ms}, Server: server.Config{TickRate: 128, SendRate: 16}},
		"across the wrap":           {Link: lossy, Server: server.Config{SendRate: 10, History: second, StartTick: 1<<32 - 200}},
	} {
		t.Run(name, func(t *testing.T) {
			config.Seed = 1
			if samples, wrong := rewindErrors(t, config, 0, 1, 2, 2, 2, 2); samples < 2000 || wrong > 0 {
				t.Errorf("%d of %d rewinds were not to where the target was drawn", wrong, samples)
			}
		})
	}
	t.Run("further back than the server remembers what it sent", func(t *testing.T) {
		config := lab.Config{Seed: 1, Link: lab.Link{RTT: 600 * ms}, Server: server.Config{TickRate: 128, SendRate: 16, History: second}}
		if samples, wrong := rewindErrors(t, config, 2); samples < 300 || wrong > 0 {
			t.Errorf("%d of %d rewinds were not to where the target was drawn", wrong, samples)
		}
	})
}

func TestAClaimOfLostFramesReachesNoFurtherThanTheHistory(t *testing.T) {
	r, query := onTick(t, func(kind foretick.Kind[walker, input]) *foretick.Game {
		return testgame.New(kind, labtest.BallKind(foretick.IfDriven))
	})
	id := foretick.Spawn(r.World(), labtest.Ball{Velocity: labtest.Along(30)}, foretick.SpawnOptions{})
	r.Play(2 * second)
	ball, _ := foretick.Get[*labtest.Ball](r.World(), id)
	ball.Position.Z = 100 // it turns a corner
	r.World().Teleport(id)
	r.Play(20 * tick)
	query(func(s foretick.Step) {
		liar := (*sim.World)(s.World).Lookup(s.Entity())
		liar.Sight = sim.Sight{View: 30 * sim.Subticks, Received: sim.Received{Behind: 1, Lost: 1<<64 - 1}}
		if pose, ok := s.Rewind(s.Entity()).PoseOf(id); !ok || pose.Position.Z != 100 {
			t.Errorf("the ball is at %v (%v), where it has not been for longer than the history", pose.Position, ok)
		}
	})
}

// gallery is a game in which a tap shoots along Z. The shooter's Secret sums the ids that it hits.
func gallery(shot func(s foretick.Step, hit foretick.Hit)) *foretick.Game {
	return withTargets(labtest.WithStep(func(s foretick.Step, w *walker, in *input) {
		if !in.Tap {
			return
		}
		hit, _ := s.Rewind(s.Entity()).Ray(w.Position, in.Aim.Direction().Scale(100), foretick.Query{})
		w.Secret += uint32(hit.Entity)
		shot(s, hit)
	}))
}

func TestARemovedTargetAbsorbsTheShot(t *testing.T) {
	for _, link := range []lab.Link{{RTT: 200 * ms}, {RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.1}} {
		t.Run(fmt.Sprint(link.Loss), func(t *testing.T) {
			predicted, absorbed, passed := map[uint32]foretick.EntityID{}, 0, 0
			r := labtest.Start(t, gallery(func(s foretick.Step, hit foretick.Hit) {
				shooter, _ := foretick.Get[*walker](s.World, s.Entity())
				ball, seen := foretick.StateIn[*labtest.Ball](s.Rewind(s.Entity()), hit.Entity)
				switch {
				case !s.IsServer():
					if !s.Replaying() {
						predicted[shooter.Taps] = hit.Entity
					}
				case hit.Entity != predicted[shooter.Taps] || !seen:
					t.Errorf("tick %d: the server hit %d (seen: %v), and the client %d", s.Tick(), hit.Entity, seen, predicted[shooter.Taps])
				case !s.Exists(hit.Entity):
					absorbed++
				case ball.Position.Z == 20:
					passed++
				}
			}), lab.Config{Seed: 1, Link: link})
			var file bytes.Buffer
			must(t, r.Server.Record(&file, ""))
			foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{Z: 20}}, foretick.SpawnOptions{})
			// One shield is removed, and the next expires. One of them ends just before each keyframe.
			var shield foretick.EntityID
			r.OnTick(func() {
				switch w := r.World(); w.Tick() % 100 {
				case 30:
					foretick.Spawn(w, labtest.Ball{Position: dmath.Vec3{Z: 10}}, foretick.SpawnOptions{Lifetime: 15})
				case 80:
					shield = foretick.Spawn(w, labtest.Ball{Position: dmath.Vec3{Z: 10}}, foretick.SpawnOptions{})
				case 97:
					w.Remove(shield)
				}
			})
			r.Add(func(b *lab.Bot) func() {
				var next time.Duration
				return func() {
					if b.Client.View(); b.Now > max(next, lab.WarmUpTime) {
						next = b.Now + 60*ms
						testgame.Steer(b.Client, input{Tap: true, Aim: wire.AimFromAngles(0, 0)})
					}
				}
			})
			r.Play(12 * second)
			if absorbed < 15 || passed < 15 {
				t.Errorf("%d shots were absorbed, and %d reached the ball behind", absorbed, passed)
			}

			must(t, r.Server.Close(""))
			p, err := server.NewPlayback(gallery(func(foretick.Step, foretick.Hit) {}), bytes.NewReader(file.Bytes()), server.Config{})
			must(t, err)
			must(t, p.Seek(301)) // from the keyframe of tick 300
			must(t, p.Advance(p.Last()))
			must(t, p.Seek(p.First()))
			must(t, p.Advance(p.Last()))
		})
	}
}

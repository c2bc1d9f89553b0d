package movement_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	arena "github.com/foretick/foretick/examples/arena/level"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// The indices of the arena's platforms.
const lift, shuttle, turntable = 0, 1, 2

// rig is a lab on the arena's level. Its fields may be changed between runs.
type rig struct {
	*lab.Lab
	t     testing.TB
	mover *movement.Mover

	conditions movement.Conditions
	input      movement.Input     // of characters that the server drives...
	steering   *movement.Steering // ...unless this is set
	late       foretick.StepFunc[movement.State, movement.Input]

	// What happened on the server.
	spent           float64
	jumps, respawns int
}

type setup struct {
	lab      lab.Config
	config   func(*movement.Config)
	level    func(*level.Level)
	priority int
}

func newRig(t testing.TB, s setup) *rig {
	t.Helper()
	config := movement.DefaultConfig()
	if s.config != nil {
		s.config(&config)
	}
	l, _, err := arena.Load()
	must(t, err)
	if s.level != nil {
		s.level(l)
	}
	r := &rig{t: t, conditions: movement.Normal()}
	r.mover, err = movement.New(config)
	must(t, err)
	r.Lab, err = lab.New(&foretick.Game{
		Name:     "walk",
		Declares: []foretick.Declaration{movement.LevelAsset(l), movement.PlatformKind(), r.kind(s.priority)},
		Start:    movement.SpawnPlatforms,
		Scenery:  movement.Scenery,
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, r.mover.Spawn(w, uint32(p.ID)), foretick.SpawnOptions{Owner: p.ID})
		},
	}, s.lab)
	must(t, err)
	return r
}

func (r *rig) kind(priority int) foretick.Kind[movement.State, movement.Input] {
	return foretick.Kind[movement.State, movement.Input]{
		Name:     "walker",
		Priority: priority,
		Pose:     func(st *movement.State, _ foretick.Time) foretick.Pose { return st.Pose() },
		Hitboxes: func(dst []collide.Shape, st *movement.State) []collide.Shape { return r.mover.Hitboxes(dst, st) },
		Sanitize: (*movement.Input).Sanitize,
		Neutral:  (*movement.Input).Neutral,
		Controllers: []foretick.Controller[movement.State, movement.Input]{
			{Order: movement.Order, Gather: r.gather, Step: r.step},
		},
	}
}

func (r *rig) gather(s foretick.Step, st *movement.State, in *movement.Input) {
	switch {
	case !s.IsServer():
	case r.steering != nil:
		*in = r.mover.Steer(s, st, r.steering)
	default:
		*in, r.input.Jump = r.input, false
	}
}

func (r *rig) step(s foretick.Step, st *movement.State, in *movement.Input) {
	out := r.mover.Step(s, st, in, r.conditions)
	if r.late != nil {
		r.late(s, st, in)
	}
	if !s.IsServer() {
		return
	}
	r.spent += out.StaminaSpent
	if out.Jumped {
		r.jumps++
	}
	if out.Respawned {
		r.respawns++
	}
}

func (r *rig) world() *foretick.World { return r.Server.World() }

// character is one of the server's characters.
type character struct {
	*rig
	id foretick.EntityID
}

func (r *rig) spawn(feet dmath.Vec3) character {
	return character{r, foretick.Spawn(r.world(), r.mover.Place(r.world(), feet, 0), foretick.SpawnOptions{})}
}

// join adds a player, and returns its character once it is in play.
func (r *rig) join(script lab.Script) (*lab.Player, character) {
	r.t.Helper()
	p, err := r.Join(lab.PlayerConfig{Script: script})
	must(r.t, err)
	c := character{rig: r}
	must(r.t, r.RunUntil(10*time.Second, func() bool {
		for id := range foretick.All[*movement.State](r.world()) {
			if p.Client.Status() == client.Synchronised && r.world().OwnerOf(id) == p.Client.Player() {
				c.id = id
			}
		}
		return c.id != 0
	}))
	return p, c
}

func (r *rig) ticks(n foretick.Ticks) {
	r.t.Helper()
	end := r.world().Tick().Add(n)
	must(r.t, r.RunUntil(time.Hour, func() bool { return r.world().Tick() == end }))
}

func (r *rig) platform(index uint32) foretick.EntityID {
	for id, p := range foretick.All[*movement.Platform](r.world()) {
		if p.Index == index {
			return id
		}
	}
	return 0
}

func (r *rig) position(id foretick.EntityID) dmath.Vec3 {
	pose, _ := r.world().PoseOf(id)
	return pose.Position
}

// deck returns a point on top of a platform, off its centre.
func (r *rig) deck(index uint32) dmath.Vec3 {
	half := foretick.Loaded[*level.Level](r.world()).Platforms[index].HalfSize
	return r.position(r.platform(index)).Add(xyz(half.X/3, half.Y, 0))
}

func (c character) state() *movement.State {
	st, _ := foretick.Get[*movement.State](c.world(), c.id)
	return st
}

func (c character) feet() dmath.Vec3 { return c.position(c.id) }

func (c character) teleport(feet dmath.Vec3) { c.mover.Teleport(c.world(), c.id, c.state(), feet, 0) }

func forward(direction dmath.Vec3) movement.Input {
	return movement.Input{Forward: 127, Aim: wire.NewAim(xyz(direction.X, 0, direction.Z))}
}

func xyz(x, y, z float64) dmath.Vec3 { return dmath.Vec3{X: x, Y: y, Z: z} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f within %g", what, got, want, tolerance)
	}
}

func at(t testing.TB, what string, got, want dmath.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Dist(want) <= tolerance) {
		t.Errorf("%s is at %.4f, want %.4f within %g", what, got, want, tolerance)
	}
}

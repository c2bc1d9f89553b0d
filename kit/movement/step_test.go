package movement_test

import (
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

func TestASecondOfEachGait(t *testing.T) {
	type input = movement.Input
	type conditions = movement.Conditions
	run, sprint := input{Forward: 127}, input{Forward: 127, Sprint: true}
	for name, test := range map[string]struct {
		in      input
		change  func(*conditions)
		want    dmath.Vec3
		stamina float64
	}{
		"run":             {in: run, want: xyz(0, 0, 4)},
		"right":           {in: input{Right: 127}, want: xyz(-4, 0, 0)},
		"diagonal":        {in: input{Forward: -128, Right: -128}, want: xyz(2*math.Sqrt2, 0, -2*math.Sqrt2)},
		"along the aim":   {in: input{Forward: 127, Aim: wire.AimFromAngles(math.Pi/2, 1)}, want: xyz(4, 0, 0)},
		"sprint":          {in: sprint, want: xyz(0, 0, 6), stamina: 5},
		"sprint in place": {in: input{Sprint: true}},
		"crouched sprint": {in: input{Forward: 127, Sprint: true, Crouch: true}, want: xyz(0, 0, 2)},
		"tired":           {in: sprint, change: func(c *conditions) { c.Stamina = 0.01 }, want: xyz(0, 0, 4)},
		"slowed":          {in: run, change: func(c *conditions) { c.RunScale = 0.5 }, want: xyz(0, 0, 2)},
		"ceiling":         {in: sprint, change: func(c *conditions) { c.SprintScale = 9 }, want: xyz(0, 0, 18), stamina: 5},
		"not a number":    {in: run, change: func(c *conditions) { c.RunScale = math.NaN() }},
		"stunned":         {in: sprint, change: func(c *conditions) { c.IgnoreInput = true }},
	} {
		t.Run(name, func(t *testing.T) {
			for _, rate := range []int{10, 30, 128} {
				start := xyz(0, 0, -9)
				c := newRig(t, setup{lab: lab.Config{Server: server.Config{TickRate: rate}}}).spawn(start)
				if c.input = test.in; test.change != nil {
					test.change(&c.conditions)
				}
				c.ticks(foretick.Ticks(rate))
				at(t, "the move", c.feet().Sub(start), test.want, float64(rate)/1024)
				near(t, "the stamina spent", c.spent, test.stamina, 1e-9)
			}
		})
	}
}

func TestJump(t *testing.T) {
	type conditions = movement.Conditions
	for name, test := range map[string]struct {
		change          func(*conditions)
		height, stamina float64
	}{
		"plain":        {func(*conditions) {}, 1.57, 5},
		"just paid":    {func(c *conditions) { c.Stamina = 5 }, 1.57, 5},
		"weak":         {func(c *conditions) { c.JumpScale = 0.5 }, 0.43, 5},
		"heavy":        {func(c *conditions) { c.GravityScale = 2 }, 0.85, 5},
		"unaffordable": {func(c *conditions) { c.Stamina = 4.9 }, 0, 0},
		"casting":      {func(c *conditions) { c.RefuseJump = true }, 0, 0},
		"stunned":      {func(c *conditions) { c.IgnoreInput = true }, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := newRig(t, setup{}).spawn(dmath.Vec3{})
			test.change(&c.conditions)
			c.input.Jump = true
			height := 0.0
			c.OnTick(func() { height = max(height, c.feet().Y) })
			c.ticks(40)
			near(t, "the height", height, test.height, 0.03)
			near(t, "the stamina spent", c.spent, test.stamina, 0)
		})
	}
}

func TestAJumpTakesStaminaBeforeASprint(t *testing.T) {
	c := newRig(t, setup{}).spawn(dmath.Vec3{})
	c.conditions.Stamina, c.input = 5.1, movement.Input{Forward: 127, Sprint: true, Jump: true}
	c.ticks(10)
	near(t, "the stamina spent", c.spent, 5, 0)
}

func TestHoveringThenFallingWhileStunned(t *testing.T) {
	c := newRig(t, setup{}).spawn(xyz(0, 3, 0))
	c.conditions.Hover = true
	c.ticks(30)
	at(t, "the hoverer", c.feet(), xyz(0, 3, 0), 0)
	c.conditions.Hover, c.conditions.IgnoreInput, c.input = false, true, forward(xyz(1, 0, 0))
	c.ticks(30)
	at(t, "the stunned character", c.feet(), dmath.Vec3{}, 0.002)
	near(t, "its yaw", c.state().Yaw, 0, 0)
}

func TestFacing(t *testing.T) {
	for faceTravel, want := range map[bool]float64{false: 1, true: 1 - math.Pi/2} {
		c := newRig(t, setup{config: func(c *movement.Config) { c.FaceTravel = faceTravel }}).spawn(dmath.Vec3{})
		c.input = movement.Input{Right: 127, Aim: wire.AimFromAngles(1, 0.5)}
		c.ticks(1)
		near(t, "the pitch", c.state().Pitch, 0.5, 0.02)
		c.input = movement.Input{Aim: wire.NewAim(xyz(0, -1, 0))}
		c.ticks(1)
		near(t, "the yaw", c.state().Yaw, want, 0.001)
	}
}

func TestAimStartsUnderTheTopOfTheCapsule(t *testing.T) {
	c := newRig(t, setup{}).spawn(xyz(1, 0, 2))
	for crouch, height := range map[bool]float64{false: 1.45, true: 0.65} {
		c.input = movement.Input{Crouch: crouch, Aim: wire.NewAim(xyz(1, 0, 0))}
		c.ticks(1)
		origin, direction, _ := c.mover.Aim(c.world(), c.state(), &c.input)
		at(t, "the origin", origin, xyz(1, height, 2), 0.002)
		at(t, "the direction", direction, xyz(1, 0, 0), 1e-4)
	}
}

func TestSanitizeAndNeutral(t *testing.T) {
	in := movement.Input{Forward: -128, Right: 5, Aim: wire.Aim{Yaw: 9, Pitch: math.MinInt16}}
	if in.Sanitize(); in != (movement.Input{Forward: -127, Right: 5}) {
		t.Errorf("sanitised to %+v", in)
	}
	in = movement.Input{Forward: 127, Sprint: true, Aim: wire.Aim{Yaw: 9}}
	if in.Neutral(); in != (movement.Input{Aim: wire.Aim{Yaw: 9}}) {
		t.Errorf("made neutral as %+v", in)
	}
}

func TestAStandingCharacterDoesNotChange(t *testing.T) {
	r := newRig(t, setup{})
	for _, feet := range []dmath.Vec3{{}, xyz(-14, 1.5, 20), xyz(0, 2, 23)} {
		c := r.spawn(feet)
		c.ticks(30)
		before := *c.state()
		if c.ticks(30); *c.state() != before || !before.Grounded {
			t.Errorf("went from %+v to %+v", before, *c.state())
		}
	}
}

func TestPush(t *testing.T) {
	c := newRig(t, setup{}).spawn(dmath.Vec3{})
	c.state().Push(c.world(), xyz(math.NaN(), 1, 0))
	c.state().Push(c.world(), xyz(8, 3.5, 0))
	c.ticks(30)
	at(t, "the victim", c.feet(), xyz(3.6, 0, 0), 0.2)
}

func TestTheArenasWalksAtFullSpeed(t *testing.T) {
	for name, walk := range map[string]struct {
		from, to dmath.Vec3
		speed    float64
	}{
		"stairs":      {xyz(0, 0, 20), xyz(0, 2, 28), 4},
		"down stairs": {xyz(0, 2, 28), xyz(0, 0, 20), 4},
		"gentle ramp": {xyz(-14, 0, 16), xyz(-14, 2, 28), 4},
		"steep ramp":  {xyz(8, 0, 22), xyz(8, 2, 28), 4},
		"terrace":     {xyz(0, 2, 32), xyz(-12, 4, 32), 4},
		"tunnel":      {xyz(-20, 0, 0), xyz(-32, 0, 0), 2},
	} {
		t.Run(name, func(t *testing.T) {
			c, way := newRig(t, setup{}).spawn(walk.from), walk.to.Sub(walk.from)
			c.input = forward(way)
			c.input.Crouch = name == "tunnel"
			c.ticks(foretick.Ticks(math.Round(math.Hypot(way.X, way.Z) / walk.speed * 30)))
			at(t, "the walker", c.feet(), walk.to, 0.1)
		})
	}
}

func TestStandingUpNeedsHeadroom(t *testing.T) {
	c := newRig(t, setup{}).spawn(xyz(-26, 0, 0))
	c.input = forward(xyz(1, 0, 0))
	c.input.Sprint = true
	c.ticks(30)
	at(t, "the crawler", c.feet(), xyz(-24, 0, 0), 0.02)
	if c.ticks(45); c.state().Crouched {
		t.Error("still crouched outside the tunnel")
	}
}

func TestInspect(t *testing.T) {
	c := newRig(t, setup{}).spawn(xyz(-26, 0, 0))
	var trail movement.Trail
	inspect := func() movement.Inspection { return c.mover.Inspect(c.world(), c.state(), &trail) }
	near(t, "the depth at rest", inspect().Penetration, 0, 0.002)
	c.state().Position.Y = -0.1
	near(t, "the depth when sunk", inspect().Penetration, 0.1, 1e-6)
	if c.state().Position.Y = 5; !inspect().PassedThrough {
		t.Error("missed a move through the roof")
	}
	if c.teleport(xyz(-26, 0, 0)); inspect().PassedThrough {
		t.Error("counted a teleport")
	}
}

func TestNewNamesTheBadField(t *testing.T) {
	for field, change := range map[string]func(*movement.Config){
		"Radius":   func(c *movement.Config) { c.Radius = 0 },
		"JumpCost": func(c *movement.Config) { c.JumpCost = math.NaN() },
	} {
		config := movement.DefaultConfig()
		change(&config)
		if _, err := movement.New(config); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("got %v, want an error about %s", err, field)
		}
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	r := newRig(t, setup{})
	r.spawn(r.deck(turntable))
	allocations := -1.0
	r.late = func(s foretick.Step, st *movement.State, _ *movement.Input) {
		steering := movement.Steering{Goal: movement.Chase, Target: r.platform(lift)}
		allocations = testing.AllocsPerRun(5, func() {
			in := r.mover.Steer(s, st, &steering)
			r.mover.Step(s, st, &in, r.conditions)
		})
	}
	r.ticks(1)
	near(t, "the number of allocations", allocations, 0, 0)
}

func BenchmarkStep(b *testing.B) {
	r := newRig(b, setup{})
	for range 300 {
		r.spawn(r.deck(turntable))
	}
	r.late = func(s foretick.Step, st *movement.State, _ *movement.Input) {
		r.late = nil
		in := movement.Input{Forward: 127}
		for b.Loop() {
			rider := *st
			r.mover.Step(s, &rider, &in, r.conditions)
		}
	}
	r.ticks(1)
}

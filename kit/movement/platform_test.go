package movement_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestARouteLoopsAndDropsLeftoverTravel(t *testing.T) {
	r := newRig(t, setup{
		lab: lab.Config{Server: server.Config{StartTick: math.MaxUint32 - 50}},
		level: func(l *level.Level) {
			l.Platforms[shuttle].Speed, l.Platforms[shuttle].Waypoints = 4, []dmath.Vec3{{X: 5}, {X: -5}}
		},
	})
	for _, leg := range []struct {
		ticks foretick.Ticks
		x     float64
	}{{30, 4}, {8, 5}, {1, 5 - 4.0/30}, {74, -5}, {75, 5}} {
		r.ticks(leg.ticks)
		near(t, "the offset", r.position(r.platform(shuttle)).X-25, leg.x, 1e-9)
	}
}

func TestARiderKeepsItsPlaceWhicheverStepsFirst(t *testing.T) {
	for _, priority := range []int{0, math.MaxInt32} {
		for index := range uint32(3) {
			r := newRig(t, setup{priority: priority})
			c := r.spawn(r.deck(index))
			r.conditions.IgnoreInput = true
			r.ticks(1)
			before := *c.state()
			for range 4500 {
				if r.ticks(1); *c.state() != before || before.Platform != r.platform(index) {
					t.Fatalf("on platform %d, went from %+v to %+v", index, before, *c.state())
				}
			}
		}
	}
}

func TestLeavingAPlatformInheritsItsSpeedOnce(t *testing.T) {
	for index, want := range []dmath.Vec3{lift: {Y: 1.5}, shuttle: {X: 2}, turntable: {Z: -math.Pi / 6}} {
		r := newRig(t, setup{})
		r.ticks(1)
		jumper := r.spawn(r.deck(uint32(index)))
		pushed := r.spawn(r.deck(uint32(index)))
		pushed.state().Push(r.world(), xyz(0, 6.5, 0))
		at(t, "the pushed velocity", pushed.state().Velocity, want.Add(xyz(0, 6.5, 0)), 0.01)
		r.input.Jump = true
		r.ticks(1)
		at(t, "the jump's velocity", jumper.state().Velocity, want.Add(xyz(0, 6.5, 0)), 0.01)
		from := jumper.feet()
		r.ticks(15)
		flight := jumper.feet().Sub(from)
		near(t, "the flight over the ground", math.Hypot(flight.X, flight.Z), math.Hypot(want.X, want.Z)/2, 0.04)
		if r.ticks(20); !jumper.state().Grounded || jumper.state().Platform != r.platform(uint32(index)) {
			t.Errorf("did not land on platform %d: %+v", index, *jumper.state())
		}
	}
}

func TestWalkingOverATurntable(t *testing.T) {
	c := newRig(t, setup{}).spawn(xyz(-17, 0, -23))
	c.input = forward(xyz(-1, 0, 0))
	if c.ticks(45); c.state().Platform != c.platform(turntable) {
		t.Fatalf("did not board: %+v", *c.state())
	}
	pose, _ := c.world().PoseOf(c.id)
	near(t, "the heading in the world", pose.Rotation.Yaw(), -math.Pi/2, 0.002)
	if c.ticks(45); c.state().Platform != 0 || !c.state().Grounded {
		t.Errorf("did not get off: %+v", *c.state())
	}
}

func TestALiftThatSinksUnderTheFloorLeavesItsRiderThere(t *testing.T) {
	for _, speed := range []float64{0.05, 1.5} {
		r := newRig(t, setup{level: func(l *level.Level) {
			p := &l.Platforms[shuttle]
			p.Position, p.Speed, p.Waypoints = dmath.Vec3{}, speed, []dmath.Vec3{{Y: -2}}
		}})
		c := r.spawn(r.deck(shuttle))
		if r.ticks(200); c.state().Platform != 0 {
			t.Errorf("still rides at %v m/s: %+v", speed, *c.state())
		}
		near(t, "the height", c.feet().Y, 0, 0.002)
	}
}

func TestAFastPlatformCarriesNobodyThroughAWall(t *testing.T) {
	r := newRig(t, setup{level: func(l *level.Level) {
		p := &l.Platforms[shuttle]
		p.Position, p.Speed, p.Waypoints = xyz(-15, 0.5, 0), 30, []dmath.Vec3{{X: -15}}
	}})
	c := r.spawn(r.deck(shuttle))
	if r.ticks(30); c.feet().X < -22 {
		t.Errorf("the rider went through the tunnel's roof, to %v", c.feet())
	}
}

func TestARemovedPlatformDropsItsRider(t *testing.T) {
	r := newRig(t, setup{})
	c := r.spawn(r.deck(turntable))
	r.ticks(20)
	want := c.feet()
	want.Y = 0
	r.world().Remove(r.platform(turntable))
	r.ticks(20)
	at(t, "the rider", c.feet(), want, 0.002)
}

func TestAnUnknownPlatformLeavesTheRiderPending(t *testing.T) {
	r := newRig(t, setup{})
	r.join(nil)
	checked := false
	r.late = func(s foretick.Step, _ *movement.State, _ *movement.Input) {
		before := movement.State{Position: xyz(1, 2, 3), Platform: 9999}
		if st := before; !s.IsServer() {
			r.mover.Step(s, &st, &movement.Input{Forward: 127}, r.conditions)
			_, known := st.Feet(s.World)
			checked = st == before && !known
		}
	}
	if r.ticks(3); !checked {
		t.Error("the client moved a rider whose platform it does not know")
	}
}

func TestAPlatformCarriesARiderWhoseInputIsIgnored(t *testing.T) {
	r := newRig(t, setup{})
	c := r.spawn(r.deck(shuttle))
	start, seat := c.feet(), c.feet().Sub(r.position(r.platform(shuttle)))
	c.conditions.IgnoreInput, c.input = true, forward(xyz(1, 0, 0))
	c.ticks(30)
	at(t, "the rider", c.feet(), r.position(r.platform(shuttle)).Add(seat), 0.002)
	if c.feet().Dist(start) < 1 {
		t.Errorf("the rider went only from %v to %v", start, c.feet())
	}
}

func TestALateJoinerPredictsEachPlatformRoundItsCorners(t *testing.T) {
	r := newRig(t, setup{lab: lab.Config{Link: lab.Link{RTT: rtt}}})
	r.ticks(217)
	p, _ := r.join(nil)
	type moment struct {
		tick     foretick.Tick
		platform uint32
	}
	predicted, compared := map[moment]foretick.Pose{}, 0
	r.OnTick(func() {
		ahead := p.Client.World()
		for index := range uint32(3) {
			predicted[moment{ahead.Tick(), index}], _ = ahead.PoseOf(r.platform(index))
			if pose, ok := predicted[moment{r.world().Tick(), index}]; ok {
				if truth, _ := r.world().PoseOf(r.platform(index)); pose != truth {
					t.Fatalf("tick %d: platform %d was predicted at %v, and is at %v", r.world().Tick(), index, pose, truth)
				}
				compared++
			}
		}
	})
	if r.ticks(600); compared < 3*500 {
		t.Errorf("only %d poses were compared", compared)
	}
}

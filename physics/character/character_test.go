package character_test

import (
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/content"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/physics/character"
)

type vec = dmath.Vec3

//foretick:gen
type Hero struct {
	kit.State
	Rider character.State
}

// Input drives both the hero and its car.
//
//foretick:gen
type Input struct {
	kit.Input
	Use bool `foretick:"once"`
}

//foretick:gen
type Thing struct {
	physics.Body
	Sort uint8
}

const crate, safe, raft, car = 0, 1, 2, 3

var models = []*physics.Model{
	crate: physics.MustModel(physics.Spec{Shape: physics.Box(vec{X: 0.5, Y: 0.5, Z: 0.5}), Mass: 30}),
	safe:  physics.MustModel(physics.Spec{Shape: physics.Box(vec{X: 0.5, Y: 0.5, Z: 0.5}), Mass: 500}),
	raft:  physics.MustModel(physics.Spec{Shape: physics.Box(vec{X: 2, Y: 0.1, Z: 2}), Mass: 500, Friction: -1}),
	car: physics.MustModel(physics.Spec{Shape: physics.Box(vec{X: 0.9, Y: 0.4, Z: 2}), Mass: 1000, Vehicle: &physics.Vehicle{Wheels: []physics.Wheel{
		wheel(0.8, 1.3), wheel(-0.8, 1.3), wheel(0.8, -1.3), wheel(-0.8, -1.3),
	}}}),
}

func wheel(x, z float64) physics.Wheel {
	return physics.Wheel{Mount: vec{X: x, Z: z}, Radius: 0.35, Travel: 0.3, Driven: true}
}

func (t *Thing) Model() *physics.Model { return models[t.Sort] }

// yard is a floor with a wall at x = 2.2, one hero at the origin, and one body.
type yard struct {
	labtest.Rig
	player *lab.Player
	hero   *Hero
	thing  *Thing
	id     foretick.EntityID
}

func stepHero(s foretick.Step, h *Hero, in *Input) {
	mover := kit.Of(s.World, s.Entity(), h).Mover()
	if in.Use && !h.Rider.GetOut(s, mover, &h.Motion) {
		for id := range physics.Near(s.World, collide.Bounds{Min: h.Motion.Position, Max: h.Motion.Position}.Expand(2), 0) {
			h.Rider.GetIn(s, id, vec{X: 0.4, Y: -0.3}, true)
		}
	}
	h.Rider.Step(s, mover, &h.Motion, &in.Input.Input, character.Build{})
}

func newYard(t *testing.T, thing Thing) *yard {
	ground := &level.Level{
		Vertices:  []vec{{X: -99, Z: -99}, {X: 99, Z: -99}, {Z: 199}, {X: 2.2, Y: -1, Z: -99}, {X: 2.2, Y: -1, Z: 199}, {X: 2.2, Y: 99}},
		Triangles: [][3]uint32{{0, 2, 1}, {3, 4, 5}},
		Spawns:    []level.Spawn{{}}, RespawnBelow: -50,
	}
	labtest.Must(t, ground.Compile())
	definitions, err := content.Load()
	labtest.Must(t, err)
	measures := movement.DefaultConfig()
	measures.Obstacles = character.Bodies{}
	k, err := kit.New(kit.Config{Content: definitions, Level: ground, Movement: &measures})
	labtest.Must(t, err)

	hero := kit.Kind[Hero, Input](k, kit.PlayerKind)
	hero.Controllers = append(hero.Controllers, foretick.Controller[Hero, Input]{Name: "bodies", Order: character.Order, Step: stepHero})
	hero.Pose = func(h *Hero, _ foretick.Time) foretick.Pose { return h.Rider.Pose(&h.Motion) }
	drive := func(_ foretick.Step, t *Thing, in *Input) { t.Drive(physics.Controls{Throttle: in.Forward.Float()}) }
	things := physics.Kind(foretick.Kind[Thing, Input]{Name: "thing", Persistent: true, Controllers: []foretick.Controller[Thing, Input]{{Step: drive}}})

	y := new(yard)
	y.Rig = labtest.Start(t, &foretick.Game{
		Name:     "yard",
		Declares: []foretick.Declaration{k.Declarations(), hero, things},
		Physics:  (&physics.Space{Level: movement.Scenery}).Step,
		Start:    func(w *foretick.World) { y.id = foretick.Spawn(w, thing, foretick.SpawnOptions{}) },
		Join: func(w *foretick.World, p foretick.Player) {
			c, err := kit.Spawn(w, Hero{}, kit.SpawnOptions{Owner: p.ID})
			labtest.Must(t, err)
			y.hero, _ = foretick.Get[*Hero](w, c.ID)
		},
	}, lab.Config{Link: lab.Link{RTT: 150 * time.Millisecond}})
	y.player = y.Add(nil)
	y.Settle()
	y.thing, _ = foretick.Get[*Thing](y.World(), y.id)
	return y
}

// play holds an input for some seconds. A zero aim looks along +z.
func (y *yard) play(seconds float64, in movement.Input, use bool) {
	labtest.Must(y.T, client.SetInput(y.player.Client, Input{kit.Input{Input: in}, use}))
	y.Play(time.Duration(seconds * float64(time.Second)))
}

func (y *yard) wasPredicted() {
	y.T.Helper()
	if r := y.Report(); r.Rollbacks != 0 {
		y.T.Errorf("%d rollbacks", r.Rollbacks)
	}
}

var forward = movement.Input{Forward: 127}

func at(sort uint8, position vec) Thing { return Thing{physics.Body{Position: position}, sort} }

func TestACharacterPushesWhatItIsStrongEnoughFor(t *testing.T) {
	for sort, want := range map[uint8][2]float64{crate: {8, 13}, safe: {1.99, 2.01}} {
		y := newYard(t, at(sort, vec{Y: 0.5, Z: 2}))
		y.play(3, forward, false)
		if z, gap := y.thing.Position.Z, y.thing.Position.Z-y.hero.Motion.Position.Z; z < want[0] || z > want[1] || gap < 0.75 || gap > 1.3 {
			t.Errorf("body %d is at %v, and the hero at %v", sort, y.thing.Position, y.hero.Motion.Position)
		}
		y.wasPredicted()
	}
}

func TestACharacterStandsOnABodyAndIsCarried(t *testing.T) {
	y := newYard(t, at(raft, vec{Y: 0.1, Z: 3}))
	y.play(0.8, forward, false)
	y.play(0.5, movement.Input{}, false)
	y.wasPredicted()
	offset := y.hero.Motion.Position.Sub(y.thing.Position)
	if y.hero.Rider.Ground != y.id || math.Abs(offset.Y-0.1) > 0.02 {
		t.Fatalf("the hero stands on %d, %v from the raft", y.hero.Rider.Ground, offset)
	}
	y.thing.Velocity = vec{X: -3}
	y.play(1, movement.Input{}, false)
	y.Measure()
	y.play(2, movement.Input{Jump: true}, false) // it comes down where it took off
	if slip := y.hero.Motion.Position.Sub(y.thing.Position).Dist(offset); slip > 0.4 || y.thing.Position.X > -8 || y.hero.Rider.Ground != y.id {
		t.Errorf("the raft is at %v, and the hero has slipped by %.2f m", y.thing.Position, slip)
	}
	y.wasPredicted()
}

func TestACarShovesACharacterAhead(t *testing.T) {
	y := newYard(t, at(car, vec{Y: 0.6, Z: -6}))
	y.thing.Velocity = vec{Z: 15}
	y.play(0.8, movement.Input{}, false)
	if ahead := y.hero.Motion.Position.Z - y.thing.Position.Z; ahead < 1.5 || y.hero.Motion.Position.Z < 3 {
		t.Errorf("the car is at %v, and the hero at %v", y.thing.Position, y.hero.Motion.Position)
	}
}

func TestACharacterGetsInDrivesAndGetsOutWhereThereIsRoom(t *testing.T) {
	y := newYard(t, at(car, vec{X: 1.25, Y: 0.6, Z: 3}))
	y.play(2, forward, true)
	pose, _ := y.World().PoseOf(y.id)
	if y.World().DriverOf(y.id) != y.player.Client.Player() || pose.Position.Z < 10 || y.hero.Motion.Position.Dist(pose.Position) > 1 {
		t.Fatalf("the car is at %v, and the hero at %v", pose.Position, y.hero.Motion.Position)
	}
	y.play(1.7, movement.Input{Forward: -127}, false)
	y.play(1, movement.Input{}, true)
	// Its seat is on the side of the wall.
	if feet := y.hero.Motion.Position; y.hero.Rider.Vehicle != 0 || y.World().DriverOf(y.id) != 0 || feet.X > 0.1 || feet.X < -0.5 || feet.Y > 0.05 {
		t.Errorf("the hero is at %v in %d, and the car's driver is %d", feet, y.hero.Rider.Vehicle, y.World().DriverOf(y.id))
	}
	y.wasPredicted()
}

func TestACharacterIsLeftStandingWhenItsVehicleIsRemoved(t *testing.T) {
	y := newYard(t, at(car, vec{Y: 0.6, Z: 3}))
	y.play(0.5, movement.Input{}, true)
	y.World().Remove(y.id)
	y.play(1, forward, false)
	if y.hero.Rider.Vehicle != 0 || y.hero.Motion.Position.Z < 5 {
		t.Errorf("the hero is at %v in %d", y.hero.Motion.Position, y.hero.Rider.Vehicle)
	}
}

func TestNeitherLinksTheOther(t *testing.T) {
	const module = "github.com/foretick/foretick/"
	for user, other := range map[string]string{"kit": "physics", "physics": "kit"} {
		imports, err := exec.Command("go", "list", "-deps", module+user).Output()
		if err != nil || strings.Contains(string(imports), module+other) {
			t.Errorf("package %s imports %s, or cannot be listed: %v", user, other, err)
		}
	}
}

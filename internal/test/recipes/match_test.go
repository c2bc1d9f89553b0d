package recipes

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

//foretick:gen
type Match struct {
	Left  foretick.Ticks // zero until it begins
	Goals uint16
}

var match = foretick.WorldState[Match]{Name: "match", Step: referee}

func referee(s foretick.Step, m *Match) {
	switch {
	case m.Left > 1:
		m.Left--
	case m.Left == 1:
		realm.End(s.World)
	case realm.Here(s.World).Type == "match" && len(slices.Collect(s.Players())) >= 2:
		m.Left = s.Ticks(30 * time.Second)
		realm.Lock(s.World, true)
	}
}

var lobbyAndMatches = []realm.Type{
	{Name: "lobby"},
	{Name: "match", Mode: realm.OnDemand, Seats: 4, Public: true},
}

//foretick:gen
type Ball struct{ physics.Body }

//foretick:gen
type Goal struct{ physics.Sensor }

var (
	ball = physics.MustModel(physics.Spec{Shape: physics.Sphere(0.5), Mass: 1, Bounce: 0.6})
	goal = physics.MustModel(physics.Spec{Shape: physics.Box(dmath.Vec3{X: 1, Y: 2, Z: 4}), Kinematic: true})
)

func (*Ball) Model() *physics.Model { return ball }
func (*Goal) Model() *physics.Model { return goal }

func score(s foretick.Step, g *Goal, _ *foretick.NoInput) {
	for _, inside := range g.Inside {
		if _, isBall := foretick.Get[*Ball](s.World, inside.ID); isBall {
			foretick.StateOf[Match](s.World).Goals++
			_ = physics.Teleport(s.World, inside.ID, dmath.Vec3{Y: 2}, dmath.Quat{}) // it is a body
		}
	}
}

func football() (*foretick.Game, error) {
	corners := []dmath.Vec3{{X: -20, Z: -20}, {X: -20, Z: 20}, {X: 20, Z: 20}, {X: 20, Z: -20}}
	floor, err := collide.NewMesh(corners, [][3]uint32{{0, 1, 2}, {0, 2, 3}})
	if err != nil {
		return nil, err
	}
	space := &physics.Space{Level: func(*foretick.World) *collide.Mesh { return floor }}
	return &foretick.Game{
		Name: "football",
		Declares: []foretick.Declaration{
			physics.Kind(foretick.Kind[Ball, foretick.NoInput]{Name: "ball"}),
			physics.Kind(foretick.Kind[Goal, foretick.NoInput]{
				Name:        "goal",
				Controllers: []foretick.Controller[Goal, foretick.NoInput]{{Name: "score", Step: score}},
			}),
			physics.Events(),
			match,
			realm.Declare(realm.Hooks{}),
		},
		Physics: space.Step,
		Start: func(w *foretick.World) {
			var g Goal
			g.Position.X = 10
			foretick.Spawn(w, g, foretick.SpawnOptions{})
			foretick.Spawn(w, Ball{physics.Body{Position: dmath.Vec3{Y: 2}}}, foretick.SpawnOptions{})
		},
	}, nil
}

func TestAKickedBallScoresOnce(t *testing.T) {
	game, err := football()
	check(t, err)
	l, err := lab.New(game, lab.Config{})
	check(t, err)
	p, err := l.Join(lab.PlayerConfig{})
	check(t, err)
	for _, b := range foretick.All[*Ball](l.Server.World()) {
		b.ApplyImpulse(dmath.Vec3{X: 8})
	}
	check(t, l.Run(10*time.Second))
	if goals := foretick.StateOf[Match](p.Client.World()).Goals; goals != 1 {
		t.Errorf("the client sees %d goals", goals)
	}
}

func TestAMatchBeginsWithTwoAndEndsInTheLobby(t *testing.T) {
	game, err := football()
	check(t, err)
	types := slices.Clone(lobbyAndMatches)
	types[0].Game, types[1].Game = game, game
	r := start(t, types...)
	friday := realmlab.PlayerConfig{World: "match/friday"}
	ada := r.join(friday)
	r.join(friday)
	check(t, r.Run(2*time.Second))
	if foretick.StateOf[Match](ada.Client.World()).Left == 0 {
		t.Error("the clock does not run")
	}
	late, err := r.Join(friday)
	check(t, err)
	r.until("a late player is refused", func() bool { return late.Err() != nil })
	r.until("the match is over", func() bool { return ada.Playing() && ada.Client.WorldName() == "lobby" })
}

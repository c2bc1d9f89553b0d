package rules

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
)

// WinningScore ends a match. Whoever stays on the pitch starts the next.
const WinningScore = 5

// celebration is the time from a goal to the next kickoff.
const celebration = 3 * time.Second

// Match keeps the score. It is predicted with the ball, so a kickoff corrects nobody.
//
//foretick:gen
type Match struct {
	// Score has the goals of the even seats, then those of the odd ones.
	Score [2]uint8
	// Celebrating lasts from a goal until the tick Restart.
	Celebrating bool
	Restart     foretick.Tick
	// Lobby means that it is only a warm-up.
	Lobby bool
}

// Scored is raised on the match, and heard once it is certain.
//
//foretick:gen
type Scored struct {
	Team uint8
	Wins bool
}

// Net notices the ball once it is wholly over a goal line.
//
//foretick:gen
type Net struct {
	physics.Sensor
	// Team is the one that scores here.
	Team uint8 `foretick:"max=1"`
}

// Model is the same at both ends.
func (*Net) Model() *physics.Model { return netModel }

const netHalfDepth = (GoalDepth - 2*BallRadius) / 2

var netModel = physics.MustModel(physics.Spec{
	Shape:     physics.Box(vec{X: HalfGoal, Y: GoalHeight, Z: netHalfDepth}),
	Kinematic: true, Ignores: ^ballLayer,
})

func referee(s foretick.Step, m *Match, _ *foretick.NoInput) {
	if m.Celebrating {
		if !s.Tick().Before(m.Restart) {
			m.kickOff(s.World)
		}
		return
	}
	for _, net := range foretick.All[*Net](s.World) {
		if len(net.Inside) > 0 {
			m.Score[net.Team]++
			m.Celebrating, m.Restart = true, s.Tick().Add(s.Ticks(celebration))
			foretick.Emit(s.World, s.Entity(), Scored{Team: net.Team, Wins: m.Score[net.Team] == WinningScore})
		}
	}
}

func (m *Match) won() bool { return slices.Contains(m.Score[:], WinningScore) }

// kickOff puts the ball and the cars back. They drop in from above any crates in the way.
func (m *Match) kickOff(w *foretick.World) {
	const drop = 1.7
	m.Celebrating = false
	if m.won() {
		m.Score = [2]uint8{}
	}
	for id := range foretick.All[*Ball](w) {
		_ = physics.Teleport(w, id, vec{Y: BallRadius + drop}, dmath.Quat{}) // it has a body, and the place is finite
	}
	for id, car := range foretick.All[*Car](w) {
		position, rotation := car.start()
		_ = physics.Teleport(w, id, position.Add(vec{Y: drop}), rotation)
	}
}

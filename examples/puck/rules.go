package main

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts page/rules.gen.ts

// The table is in metres, with the origin at its centre and a goal at each end of x.
const (
	halfLength, halfWidth, halfGoal  = 1.0, 0.56, 0.2
	paddleRadius, puckRadius         = 0.075, 0.045
	paddleSpeed, botSpeed, puckSpeed = 7.0, 1.3, 3.2
	bounciness, drag                 = 0.85, 0.25
	winningScore                     = 7
)

// Paddle defends the goal at the end whose x has the sign of Side.
//
//foretick:gen
type Paddle struct {
	Side     int8
	Position dmath.Vec2 `foretick:"step=0.0001"`
	Velocity dmath.Vec2 `foretick:"step=0.001"`
}

// Input is where a player wants the paddle. Unless Held, it stays where it is.
//
//foretick:gen
type Input struct {
	Target dmath.Vec2 `foretick:"step=0.001,min=-1,max=1"`
	Held   bool
}

// Puck also keeps the score, so that a goal is predicted and undone with it.
//
//foretick:gen
type Puck struct {
	Position dmath.Vec2 `foretick:"step=0.0001"`
	Velocity dmath.Vec2 `foretick:"step=0.001"`
	// Score has the goals of side -1, then those of side 1.
	Score [2]uint8
	// Bounces counts up, so that the page can click when the drawn puck hits something.
	Bounces uint8
	// Since is when the puck was served, crossed the middle or went in.
	Since foretick.Tick
}

// Goal is raised on the puck. Nobody owns that, so it is heard only once it is certain.
//
//foretick:gen
type Goal struct {
	Scorer int8
	Wins   bool
}

func newGame() *foretick.Game {
	return &foretick.Game{
		Name:     "puck",
		TickRate: 60,
		Declares: []foretick.Declaration{
			foretick.Kind[Paddle, Input]{
				Name: "paddle", Priority: 1, Forward: true, Policy: foretick.Full, Persistent: true,
				Controllers: []foretick.Controller[Paddle, Input]{{Name: "move", Step: movePaddle}},
				Pose:        func(p *Paddle, _ foretick.Time) foretick.Pose { return poseAt(p.Position) },
			},
			foretick.Kind[Puck, foretick.NoInput]{
				Name: "puck", Forward: true, Policy: foretick.Full, Smoothing: 40 * time.Millisecond,
				Controllers: []foretick.Controller[Puck, foretick.NoInput]{{Name: "play", Step: playPuck}},
				Pose:        func(p *Puck, _ foretick.Time) foretick.Pose { return poseAt(p.Position) },
			},
			foretick.Event[Goal]{Name: "goal"},
		},
		Start: func(w *foretick.World) {
			foretick.Spawn(w, Paddle{Side: -1, Position: dmath.Vec2{X: -0.8}}, foretick.SpawnOptions{})
			foretick.Spawn(w, Paddle{Side: 1, Position: dmath.Vec2{X: 0.8}}, foretick.SpawnOptions{})
			foretick.Spawn(w, Puck{Since: w.Tick()}, foretick.SpawnOptions{})
		},
		Update: seatPlayers,
	}
}

func poseAt(p dmath.Vec2) foretick.Pose { return foretick.Pose{Position: dmath.Vec3{X: p.X, Z: p.Y}} }

// seatPlayers gives a bot's paddle to a player who has none, and starts a new match.
func seatPlayers(w *foretick.World) {
	for player := range w.Players() {
		free := paddleOf(w, 0)
		if free == 0 || paddleOf(w, player.ID) != 0 {
			continue
		}
		w.SetOwner(free, player.ID, player.ID)
		paddle, _ := foretick.Get[*Paddle](w, free)
		for id, puck := range foretick.All[*Puck](w) {
			puck.Score = [2]uint8{}
			puck.serve(w, id, float64(paddle.Side))
		}
	}
}

func paddleOf(w *foretick.World, player foretick.PlayerID) foretick.EntityID {
	for id := range foretick.All[*Paddle](w) {
		if w.OwnerOf(id) == player {
			return id
		}
	}
	return 0
}

func movePaddle(s foretick.Step, p *Paddle, in *Input) {
	side, target, speed := float64(p.Side), p.Position, paddleSpeed
	if s.Driver() == 0 {
		target, speed = botTarget(s, p), botSpeed
	} else if in.Held {
		target = in.Target
	}
	target.X = side * dmath.Clamp(side*target.X, paddleRadius, halfLength-paddleRadius)
	target.Y = dmath.Clamp(target.Y, paddleRadius-halfWidth, halfWidth-paddleRadius)
	move := target.Sub(p.Position).ClampLen(speed * s.Dt())
	p.Position, p.Velocity = p.Position.Add(move), move.Scale(1/s.Dt())
}

// botTarget is part of the step and not an input, so clients predict the bot exactly.
func botTarget(s foretick.Step, p *Paddle) dmath.Vec2 {
	side := float64(p.Side)
	home := dmath.Vec2{X: 0.85 * side}
	for _, puck := range foretick.All[*Puck](s.World) {
		ahead := side*(p.Position.X-puck.Position.X) > 0
		if side*puck.Position.X > -puckRadius && ahead && puck.Velocity.Len() < 1.5 {
			return puck.Position.Add(dmath.Vec2{X: side * 0.04, Y: s.Rand().Range(-0.08, 0.08)})
		}
		home.Y = puck.Position.Y * 0.35
	}
	return home
}

// playPuck serves again after a goal, or when one side has kept the puck too long.
func playPuck(s foretick.Step, p *Puck, _ *foretick.NoInput) {
	side, waited := math.Copysign(1, p.Position.X), s.Duration(s.Tick().Sub(p.Since))
	switch {
	case p.inGoal() && waited < 1500*time.Millisecond:
		p.Position = p.Position.Lerp(dmath.Vec2{X: side * (halfLength + 1.2*puckRadius), Y: p.Position.Y}, 0.3)
	case p.inGoal():
		if max(p.Score[0], p.Score[1]) == winningScore {
			p.Score = [2]uint8{}
		}
		p.serve(s.World, s.Entity(), side)
	case waited > 7*time.Second:
		p.serve(s.World, s.Entity(), -side)
	default:
		if p.slide(s); p.inGoal() {
			p.score(s, -int8(side))
		} else if p.Position.X*side < 0 {
			p.Since = s.Tick()
		}
	}
}

func (p *Puck) inGoal() bool { return math.Abs(p.Position.X) > halfLength }

func (p *Puck) serve(w *foretick.World, id foretick.EntityID, side float64) {
	*p = Puck{Position: dmath.Vec2{X: 0.3 * side}, Score: p.Score, Bounces: p.Bounces, Since: w.Tick()}
	w.Teleport(id)
}

func (p *Puck) score(s foretick.Step, scorer int8) {
	goals := &p.Score[max(scorer, 0)]
	*goals++
	p.Since, p.Velocity = s.Tick(), dmath.Vec2{}
	foretick.Emit(s.World, s.Entity(), Goal{Scorer: scorer, Wins: *goals == winningScore})
}

// slide moves in parts of a tick, so that a fast paddle cannot pass through the puck.
func (p *Puck) slide(s foretick.Step) {
	const parts = 4
	dt := s.Dt() / parts
	for part := range parts {
		p.Position = p.Position.Add(p.Velocity.Scale(dt))
		for _, paddle := range foretick.All[*Paddle](s.World) {
			at := paddle.Position.Sub(paddle.Velocity.Scale(dt * float64(parts-1-part)))
			p.bounce(at, paddle.Velocity, paddleRadius)
		}
		// A post is the nearest point of the end wall, once the puck is in front of the goal.
		end := dmath.Vec2{X: math.Copysign(halfLength, p.Position.X), Y: math.Copysign(halfGoal, p.Position.Y)}
		if math.Abs(p.Position.Y) < halfGoal {
			p.bounce(end, dmath.Vec2{}, 0)
		} else {
			p.rebound(&p.Position.X, &p.Velocity.X, halfLength-puckRadius)
		}
		p.rebound(&p.Position.Y, &p.Velocity.Y, halfWidth-puckRadius)
		p.Velocity = p.Velocity.Scale(1 - float64(drag*dt)).ClampLen(puckSpeed)
	}
}

// bounce pushes the puck out of a moving disc.
func (p *Puck) bounce(centre, velocity dmath.Vec2, radius float64) {
	if away := p.Position.Sub(centre); away.Len() < radius+puckRadius {
		normal := away.Normalize()
		p.Position = centre.Add(normal.Scale(radius + puckRadius))
		if closing := velocity.Sub(p.Velocity).Dot(normal); closing > 0 {
			p.Velocity = p.Velocity.Add(normal.Scale((1 + bounciness) * closing))
			p.Bounces++
		}
	}
}

// rebound keeps one coordinate between two walls.
func (p *Puck) rebound(position, velocity *float64, limit float64) {
	if math.Abs(*position) > limit {
		*position = math.Copysign(limit, *position)
		*velocity = math.Copysign(*velocity*bounciness, -*position)
		p.Bounces++
	}
}

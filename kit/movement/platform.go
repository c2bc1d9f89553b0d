package movement

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

const (
	// platformPriority runs platforms before any character.
	platformPriority = 1 << 20
	// restTicks is the length of a leg that goes nowhere, and maxLegTicks that of
	// the longest. Legs end so that no tick grows too old to compare.
	restTicks, maxLegTicks = 1 << 12, 1 << 30
	// maxCatchUp bounds the legs by which a stale platform is brought forward.
	maxCatchUp = 128
)

// Platform is the state of a moving platform: the leg of its route that it is
// on. Its pose follows from the time, so nothing is sent between waypoints.
// Games read it and do not change it.
//
//foretick:gen
type Platform struct {
	// Index is its place in the level's Platforms, which give its size and colour.
	Index uint32
	// Waypoint is the index of the waypoint that it is heading for.
	Waypoint uint32
	// It was at From, turned by Yaw, on tick Start, and reaches To after Length.
	From, To dmath.Vec3
	Yaw      float64
	Start    foretick.Tick
	Length   foretick.Ticks
	// Stride is the distance that it covers in a tick, and Turn the angle.
	Stride, Turn float64
}

// PlatformKind declares the level's platforms. Every client predicts them all.
func PlatformKind() foretick.Kind[Platform, foretick.NoInput] {
	return foretick.Kind[Platform, foretick.NoInput]{
		Name:        "platform",
		Priority:    platformPriority,
		Policy:      foretick.Full,
		Forward:     true,
		Pose:        (*Platform).Pose,
		Controllers: []foretick.Controller[Platform, foretick.NoInput]{{Name: "platform", Step: stepPlatform}},
	}
}

// SpawnPlatforms makes the level's platforms. Call it once, from
// [foretick.Game.Start].
func SpawnPlatforms(w *foretick.World) {
	for i, route := range levelOf(w).Platforms {
		p := Platform{
			Index: uint32(i), From: route.Position, Start: w.Tick(),
			Stride: route.Speed * w.Dt(), Turn: route.TurnRate * w.Dt(),
		}
		p.depart(&route)
		fleetOf(w).enlist(w, foretick.Spawn(w, p, foretick.SpawnOptions{}), &p)
	}
}

func stepPlatform(s foretick.Step, p *Platform, _ *foretick.NoInput) {
	if route, ok := p.route(s.World); ok {
		p.catchUp(route, s.Tick())
		fleetOf(s.World).enlist(s.World, s.Entity(), p)
	}
}

func (p *Platform) enlist(w *foretick.World, id foretick.EntityID) {
	if _, ok := p.route(w); ok {
		fleetOf(w).enlist(w, id, p)
	}
}

// Pose returns the pose of the platform's centre at a time within its leg.
func (p *Platform) Pose(at foretick.Time) foretick.Pose {
	f := p.frameAt(at)
	return foretick.Pose{Position: f.position, Rotation: f.rotation}
}

func (p *Platform) frameAt(at foretick.Time) frame {
	ticks := at.Since(p.Start)
	yaw := p.Yaw + float64(ticks*p.Turn)
	f := frame{position: p.To, yaw: yaw, rotation: dmath.Yaw(yaw)}
	if ticks < float64(p.Length) {
		f.position = p.From.Add(p.To.Sub(p.From).ClampLen(max(ticks, 0) * p.Stride))
	}
	return f
}

func (p *Platform) route(w *foretick.World) (*level.Platform, bool) {
	routes := levelOf(w).Platforms
	if p.Index >= uint32(len(routes)) {
		return nil, false
	}
	return &routes[p.Index], true
}

// catchUp moves on to the leg that holds both the tick now and the one before,
// and reports whether it got there.
func (p *Platform) catchUp(route *level.Platform, now foretick.Tick) bool {
	for range maxCatchUp {
		if now.Sub(p.Start) <= p.Length {
			return !now.Before(p.Start)
		}
		p.From, p.Start = p.To, p.Start.Add(p.Length)
		p.Yaw = dmath.WrapAngle(p.Yaw + float64(float64(p.Length)*p.Turn))
		p.Waypoint++
		p.depart(route)
	}
	return false
}

// depart plans the leg to the next waypoint that is somewhere else. A leg is a
// whole number of ticks, so what is left of the last stride is dropped.
func (p *Platform) depart(route *level.Platform) {
	p.To, p.Length = p.From, restTicks
	for i := 0; i < len(route.Waypoints) && p.Stride > 0; i++ {
		p.Waypoint %= uint32(len(route.Waypoints))
		if to := route.Position.Add(route.Waypoints[p.Waypoint]); to != p.From {
			const slack = 1e-9 // for the error of the division
			strides := math.Ceil(to.Dist(p.From)/p.Stride - slack)
			p.To, p.Length = to, foretick.Ticks(dmath.Clamp(strides, 1, maxLegTicks))
			return
		}
		p.Waypoint++
	}
	p.Waypoint = 0
}

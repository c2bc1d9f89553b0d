package level

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
)

func (l *Level) check() error {
	if err := l.checkGeometry(); err != nil {
		return err
	}
	if !isFinite(l.RespawnBelow) {
		return fmt.Errorf("the respawn height is %v", l.RespawnBelow)
	}
	for i, s := range l.Spawns {
		if err := s.Check(); err != nil {
			return fmt.Errorf("spawn point %d: %w", i+1, err)
		}
		if s.Position.Y < l.RespawnBelow {
			return fmt.Errorf("spawn point %d, at height %v, lies under the respawn height %v", i+1, s.Position.Y, l.RespawnBelow)
		}
	}
	if err := l.checkPlatforms(); err != nil {
		return err
	}
	if err := l.checkRegions(); err != nil {
		return err
	}
	return l.checkMarkers()
}

func (l *Level) checkGeometry() error {
	if len(l.Triangles) > MaxTriangles {
		return fmt.Errorf("%d triangles are past the limit of %d", len(l.Triangles), MaxTriangles)
	}
	if len(l.Vertices) > MaxVertices {
		return fmt.Errorf("%d vertices are past the limit of %d", len(l.Vertices), MaxVertices)
	}
	for i, v := range l.Vertices {
		if err := checkPoint("position", v); err != nil {
			return fmt.Errorf("vertex %d: %w", i, err)
		}
	}
	for i, t := range l.Triangles {
		if last := max(t[0], t[1], t[2]); last >= uint32(len(l.Vertices)) {
			return fmt.Errorf("triangle %d uses vertex %d of %d", i, last, len(l.Vertices))
		}
	}
	uncovered := len(l.Triangles)
	for _, s := range l.Surfaces {
		if s.Triangles < 0 || s.Triangles > uncovered {
			return fmt.Errorf("surface %q has %d triangles, but %d remain", s.Name, s.Triangles, uncovered)
		}
		uncovered -= s.Triangles
	}
	if len(l.Surfaces) > 0 && uncovered > 0 {
		return fmt.Errorf("the surfaces leave %d triangles uncovered", uncovered)
	}
	return nil
}

func (l *Level) checkPlatforms() error {
	seen := make(map[string]bool)
	for _, p := range l.Platforms {
		if err := p.Check(); err != nil {
			return fmt.Errorf("platform %q: %w", p.Name, err)
		}
		if seen[p.Name] {
			return fmt.Errorf("two platforms are named %q", p.Name)
		}
		seen[p.Name] = true
	}
	return nil
}

func (l *Level) checkRegions() error {
	seen := make(map[string]bool)
	for _, r := range l.Regions {
		if err := r.Check(); err != nil {
			return fmt.Errorf("region %q: %w", r.Name, err)
		}
		if seen[r.Name] {
			return fmt.Errorf("two regions are named %q", r.Name)
		}
		if r.Parent != "" && !seen[r.Parent] {
			return fmt.Errorf("region %q: its parent %q does not come before it", r.Name, r.Parent)
		}
		seen[r.Name] = true
	}
	return nil
}

// Check reports why the spawn point could not be part of any level.
func (s Spawn) Check() error {
	if !isFinite(s.Yaw) {
		return fmt.Errorf("yaw is %v", s.Yaw)
	}
	return checkPoint("position", s.Position)
}

// Check reports why the platform could not be part of any level.
func (p Platform) Check() error {
	switch {
	case p.Name == "":
		return errors.New("it has no name")
	case !isFinite(p.TurnRate):
		return fmt.Errorf("turn rate is %v", p.TurnRate)
	case !isFinite(p.Speed) || p.Speed < 0:
		return fmt.Errorf("speed is %v; it must be finite and not negative", p.Speed)
	}
	for _, w := range p.Waypoints {
		if err := checkPoint("waypoint", w); err != nil {
			return err
		}
	}
	if err := checkPoint("position", p.Position); err != nil {
		return err
	}
	return checkHalfSize(p.HalfSize)
}

// Check reports why the region could not be part of any level.
func (r Region) Check() error {
	if r.Name == "" {
		return errors.New("it has no name")
	}
	if f := r.Fog; f != (Fog{}) && (!isFinite(f.Near) || !isFinite(f.Far) || f.Near < 0 || f.Far <= f.Near) {
		return fmt.Errorf("fog runs from %v to %v; near must be at least 0 and far beyond it", f.Near, f.Far)
	}
	for _, a := range slices.Concat(r.Enter, r.Stay, r.Exit) {
		if err := a.check(); err != nil {
			return err
		}
	}
	for _, a := range r.Exit {
		if a.Kind == HoldBonus {
			return fmt.Errorf("the bonus to %q ends on exit, so it cannot be an exit action", a.Name)
		}
	}
	return errors.Join(r.Volume.check(), r.Properties.check())
}

func (a Action) check() error {
	switch {
	case a.Kind < ApplyBuff || a.Kind > RunCustom:
		return fmt.Errorf("an action has the unknown kind %d", a.Kind)
	case a.Name == "":
		return errors.New("an action names no buff, resource, attribute or custom action")
	case !isFinite(a.Amount):
		return fmt.Errorf("the amount for %q is %v", a.Name, a.Amount)
	}
	return nil
}

func (v Volume) check() error {
	half := v.HalfSize
	switch v.Kind {
	case Box:
	case Sphere:
		half.Y, half.Z = half.X, half.X
	case Cylinder:
		half.Z = half.X
	default:
		return fmt.Errorf("its volume has the unknown kind %d", v.Kind)
	}
	if !isFinite(v.Yaw) {
		return fmt.Errorf("yaw is %v", v.Yaw)
	}
	if err := checkPoint("position", v.Center); err != nil {
		return err
	}
	if err := checkPoint("half-size", v.HalfSize); err != nil {
		return err
	}
	return checkHalfSize(half)
}

func checkHalfSize(half dmath.Vec3) error {
	if half.X <= 0 || half.Y <= 0 || half.Z <= 0 {
		return fmt.Errorf("its size, %v by %v by %v, must be positive along every axis", 2*half.X, 2*half.Y, 2*half.Z)
	}
	return checkPoint("half-size", half)
}

func checkPoint(what string, p dmath.Vec3) error {
	if max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= MaxCoordinate {
		return nil
	}
	return fmt.Errorf("%s (%v, %v, %v) is not within %d m of the origin", what, p.X, p.Y, p.Z, MaxCoordinate)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

package levelfile

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

// Unless its entry says otherwise, a platform goes defaultTravel metres each way,
// at defaultSpeed metres a second.
const (
	defaultTravel = 5
	defaultSpeed  = 4
)

func (b *builder) addPlatforms() error {
	markers := b.markers(model.Platform)
	roster, err := newRoster(model.Platform, markers)
	if err != nil {
		return err
	}
	var platforms []level.Platform
	var sources []string
	for _, m := range markers {
		const tolerance = 0.001
		if math.Abs(math.Remainder(m.Yaw, math.Pi/2)) > tolerance {
			return fmt.Errorf("%s: a platform must start square to the axes, but this one is turned", m.Where)
		}
		p := newPlatform(m.Name)
		p.Position, p.HalfSize = m.Box(0)
		platforms, sources = append(platforms, p), append(sources, m.Where)
	}
	for i, entry := range b.settings.Platforms {
		at := b.root.Key("platform").Index(i)
		index, marked, err := roster.claim(at, entry.Name)
		if err != nil {
			return err
		}
		if !marked {
			if err := require(at, named("platform", entry.Name), "size"); err != nil {
				return err
			}
			platforms, sources = append(platforms, newPlatform(entry.Name)), append(sources, "")
		}
		sources[index] = at.String()
		if err := entry.apply(at, &platforms[index]); err != nil {
			return err
		}
	}
	for i, p := range platforms {
		if err := p.Check(); err != nil {
			return fmt.Errorf("%s: platform %q: %w", sources[i], p.Name, err)
		}
	}
	b.level.Platforms = platforms
	return nil
}

func newPlatform(name string) level.Platform {
	return level.Platform{Name: name, Speed: defaultSpeed, Waypoints: toAndFro(dmath.Vec3{X: 1})}
}

func toAndFro(axis dmath.Vec3) []dmath.Vec3 {
	out := axis.Scale(defaultTravel)
	return []dmath.Vec3{out, dmath.Vec3{}.Sub(out)}
}

func (e platformEntry) apply(at tomlfile.Place, p *level.Platform) (err error) {
	if e.Position != nil {
		p.Position = e.Position.vector()
	}
	if e.Size != nil {
		p.HalfSize = e.Size.vector().Scale(0.5)
	}
	if e.Speed != nil {
		p.Speed = *e.Speed
	}
	p.TurnRate = e.TurnRate.radians()
	if p.Waypoints, err = e.route(at); err != nil {
		return err
	}
	p.Color, err = parseColor(at.Key("color"), e.Color)
	return err
}

func (e platformEntry) route(at tomlfile.Place) ([]dmath.Vec3, error) {
	if at.Key("waypoints").Exists() {
		if at.Key("axis").Exists() {
			return nil, at.Key("axis").Errorf("a platform takes an axis or waypoints, not both")
		}
		var route []dmath.Vec3
		for _, w := range e.Waypoints {
			route = append(route, w.vector())
		}
		return route, nil
	}
	switch e.Axis {
	case "x", "":
		return toAndFro(dmath.Vec3{X: 1}), nil
	case "y":
		return toAndFro(dmath.Vec3{Y: 1}), nil
	case "z":
		return toAndFro(dmath.Vec3{Z: 1}), nil
	}
	return nil, at.Key("axis").Errorf(`the axis is %q; it must be "x", "y" or "z"`, e.Axis)
}

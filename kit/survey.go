//go:build !js

package kit

import (
	"fmt"
	"io"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav"
)

// DrawPaths writes an SVG picture of where monsters can walk on a server's level, as
// [nav.Mesh.Draw] does. It is for host.App.Draw. It shows the narrowest creature that has a
// brain, or with none, a body of the default size.
func DrawPaths(w *foretick.World, out io.Writer) (err error) {
	k := rulesOf(w).Kit
	mesh := k.atlas.narrowest
	if mesh == nil {
		if mesh, err = nav.Build(k.config.Level.Mesh, nav.Config{Body: navBody(k.mover.Config())}); err != nil {
			return err
		}
	}
	var starts []dmath.Vec3
	for _, spawn := range k.config.Level.Spawns {
		starts = append(starts, spawn.Position)
	}
	return mesh.Draw(out, starts...)
}

// lint names the markers that no walk from a spawn point comes near, with every door open.
func (a *atlas) lint(l *level.Level) (warnings []string) {
	if a.narrowest == nil {
		return nil
	}
	const near = 2
	finder, reached := nav.NewFinder(a.narrowest, 1), make([]bool, len(l.Markers))
	for _, spawn := range l.Spawns {
		for i, m := range l.Markers {
			reached[i] = reached[i] || finder.Reaches(spawn.Position, m.Position, near+m.Size.Len()/2)
		}
	}
	for i, m := range l.Markers {
		if scenery, _ := m.Properties.Bool("scenery"); !scenery && !reached[i] && len(l.Spawns) > 0 {
			warnings = append(warnings, fmt.Sprintf("marker %q cannot be reached on foot from any spawn point: move it, or give it the property scenery = true", m.Name))
		}
	}
	return warnings
}

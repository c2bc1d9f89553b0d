package levelfile

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

// fallBeforeRespawn is how far under a level's lowest point a character falls
// before it has left the level, unless the settings give a height.
const fallBeforeRespawn = 10

// builder joins a mesh and its settings into a level.
type builder struct {
	file     string
	model    *model.Model
	settings settings
	root     tomlfile.Place

	spawnSources []string // where the files state each spawn point
	level        *level.Level
	summary      Summary
}

func (b *builder) build() error {
	b.level = &level.Level{Vertices: b.model.Vertices}
	steps := []func() error{b.addSurfaces, b.addPlatforms, b.addRegions, b.addMarkers, b.addSpawns, b.setRespawnHeight, b.compile, b.settleSpawns}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	b.summary.Triangles, b.summary.Degenerate = len(b.level.Triangles), b.model.Degenerate
	b.summary.Spawns, b.summary.Platforms, b.summary.Regions = len(b.level.Spawns), len(b.level.Platforms), len(b.level.Regions)
	b.summary.Markers, b.summary.Warnings = len(b.level.Markers), b.model.Warnings
	return nil
}

func (b *builder) addSurfaces() error {
	var names []string
	byName := make(map[string][]*model.Material)
	for _, m := range b.model.Materials {
		byName[m.Name] = append(byName[m.Name], m)
		if m.Name != "" {
			names = append(names, m.Name)
		}
	}
	for _, name := range b.root.Key("colors").Keys() {
		at := b.root.Key("colors").Key(name)
		if byName[name] == nil {
			return at.Errorf("the mesh uses no material %q%s", name, tomlfile.Hint(name, names))
		}
		color, err := parseColor(at, b.settings.Colors[name])
		if err != nil {
			return err
		}
		for _, m := range byName[name] {
			m.Color = color
		}
	}
	for _, m := range b.model.Materials {
		if len(m.Triangles) > 0 {
			b.level.Triangles = append(b.level.Triangles, m.Triangles...)
			b.level.Surfaces = append(b.level.Surfaces, level.Surface{Name: m.Name, Color: m.Color, Triangles: len(m.Triangles)})
		}
	}
	if len(b.level.Triangles) == 0 {
		return fmt.Errorf("%s: the level has no triangles to stand on (%d degenerate ones were skipped)", b.file, b.model.Degenerate)
	}
	return nil
}

func (b *builder) markers(role model.Role) []*model.Marker {
	var markers []*model.Marker
	for _, m := range b.model.Markers {
		if m.Role == role {
			markers = append(markers, m)
		}
	}
	return markers
}

// addSpawns puts the feet at the middle of a marker's underside.
func (b *builder) addSpawns() error {
	for _, m := range b.markers(model.Spawn) {
		center, half := m.Box(m.Yaw)
		if err := b.addSpawn(m.Where, level.Spawn{Position: center.Sub(dmath.Vec3{Y: half.Y}), Yaw: m.Yaw, Name: spawnName(m.Name)}); err != nil {
			return err
		}
	}
	for i, entry := range b.settings.Spawns {
		at := b.root.Key("spawn").Index(i)
		if err := require(at, "the spawn point", "position"); err != nil {
			return err
		}
		if err := b.addSpawn(at.String(), level.Spawn{Position: entry.Position.vector(), Yaw: entry.Yaw.radians(), Name: entry.Name}); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addSpawn(where string, spawn level.Spawn) error {
	if err := spawn.Check(); err != nil {
		return fmt.Errorf("%s: spawn point: %w", where, err)
	}
	b.level.Spawns = append(b.level.Spawns, spawn)
	b.spawnSources = append(b.spawnSources, where)
	return nil
}

func (b *builder) setRespawnHeight() error {
	if height := b.settings.RespawnBelow; height != nil {
		at := b.root.Key("respawn_below")
		if math.IsNaN(*height) || math.IsInf(*height, 0) {
			return at.Errorf("respawn_below is %v", *height)
		}
		for i, s := range b.level.Spawns {
			if s.Position.Y < *height {
				return at.Errorf("respawn_below is above the spawn point of %s", b.spawnSources[i])
			}
		}
		b.level.RespawnBelow = *height
		return nil
	}
	lowest := math.Inf(1)
	for _, v := range b.level.Vertices {
		lowest = min(lowest, v.Y)
	}
	for _, s := range b.level.Spawns {
		lowest = min(lowest, s.Position.Y)
	}
	for _, p := range b.level.Platforms {
		lowest = min(lowest, p.Position.Y)
		for _, w := range p.Waypoints {
			lowest = min(lowest, p.Position.Y+w.Y)
		}
	}
	b.level.RespawnBelow = lowest - fallBeforeRespawn
	return nil
}

func (b *builder) compile() error {
	if err := b.level.Compile(); err != nil {
		return fmt.Errorf("%s: %w", b.file, err)
	}
	return nil
}

// settleSpawns warns of spawn points that cannot work, or chooses some for a
// level that has none.
func (b *builder) settleSpawns() error {
	for i, s := range b.level.Spawns {
		if fault := spawnFault(b.level, s.Position); fault != "" {
			b.model.Warnf("%s: the spawn point %s", b.spawnSources[i], fault)
		}
	}
	if len(b.level.Spawns) > 0 {
		return nil
	}
	b.level.Spawns, b.summary.SpawnsChosen = chooseSpawns(b.level), true
	if len(b.level.Spawns) == 0 {
		return fmt.Errorf("%s: the level marks no spawn point and has no walkable ground with room to stand; it must be in metres, with Y up", b.file)
	}
	return nil
}

package levelfile_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/foretick/foretick/collide/level"
)

func TestMarkersFromGLTFAndTOML(t *testing.T) {
	mesh := edited(`"nodes": [0]`, `"nodes": [0, 1, 2, 3, 4]`, `"mesh": 0}]`, `"mesh": 0},
		{"name": "ft_marker_wolves", "translation": [1, 0, 2], "extras": {"kind": "camp", "count": 3, "asleep": true, "plugin": {"a": 1}}},
		{"name": "ft_region_portal", "extras": {"world": "town"}},
		{"name": "ft_spawn_gate.001"}, {"name": "ft_spawn.002"}]`)
	l, summary, err := load("a.gltf", mesh, `
[[spawn]]
name = "gate"
position = [1, 0, 0]

[[marker]]
name = "wolves"
properties = { count = 4, patrol = ["a", "b"] }

[[marker]]
name = "door"
kind = "door"
position = [0, 0, 5]
size = [2, 3, 0.5]
yaw_degrees = 90
properties.offset = [0, 2.5, 0]

[[region]]
name = "portal"
enter = [{ action = "travel" }]
properties.point = "gate"
`)
	if err != nil {
		t.Fatal(err)
	}
	want := []level.Marker{
		{Name: "wolves", Kind: "camp", Position: at(1, 0, 2), Properties: level.Properties{
			{Name: "asleep", Numbers: []float64{1}}, {Name: "count", Numbers: []float64{4}}, {Name: "patrol", Texts: []string{"a", "b"}},
		}},
		{Name: "door", Kind: "door", Position: at(0, 0, 5), Size: at(2, 3, 0.5), Yaw: math.Pi / 2, Properties: level.Properties{
			{Name: "offset", Numbers: []float64{0, 2.5, 0}},
		}},
	}
	if diff := cmp.Diff(want, l.Markers, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	portal := l.Regions[0]
	world, _ := portal.Properties.Text("world")
	point, _ := portal.Properties.Text("point")
	if world != "town" || point != "gate" || !slices.Equal(portal.Enter, []level.Action{{Kind: level.RunCustom, Name: "travel"}}) {
		t.Errorf("the portal is %+v", portal)
	}
	if len(l.SpawnsNamed("gate")) != 2 || len(l.SpawnsNamed("")) != 1 {
		t.Errorf("the spawn points are %+v", l.Spawns)
	}
	if len(summary.Warnings) != 1 || !strings.Contains(summary.Warnings[0], `"plugin" is left out`) {
		t.Errorf("the warnings are %q", summary.Warnings)
	}
}

func TestMarkerFromOBJIsNotSolid(t *testing.T) {
	l := mustLoad(t, "a.obj", floor+"o ft_marker_chest\nv 1 0 1\nv 3 0 2\nv 3 1 2\nf 5 6 7\n", spawn+"[[marker]]\nname = 'chest'\nkind = 'loot'\n")
	if m := l.Marker("chest"); len(l.Triangles) != 2 || m.Kind != "loot" || m.Position != at(2, 0, 1.5) || m.Size != at(2, 1, 1) {
		t.Errorf("%d triangles, and the marker is %+v", len(l.Triangles), m)
	}
}

func TestMarkerFaultsNameTheLine(t *testing.T) {
	const placed = "[[marker]]\nname = 'a'\nposition = [0, 0, 0]\n"
	for settings, want := range map[string]string{
		"[[marker]]\nname = 'a'":             `a.toml:1: "a" has no position`,
		placed + placed:                      `a.toml:4: the name "a" is already used`,
		placed + "size = [1, -1, 1]":         "a.toml:1: marker \"a\": its size",
		placed + "properties.b = [1, 'two']": `a.toml:4: the property "b" must be`,
		placed + "properties.b = { c = 1 }":  `a.toml:4: the property "b" must be`,
		placed + "properties.b = nan":        `property "b" is not finite`,
	} {
		if _, _, err := load("a.obj", floor, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

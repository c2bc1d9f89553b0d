package levelfile_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/dmath"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

const (
	floor = "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n"
	spawn = "[[spawn]]\nposition = [0, 0, 0]\n"

	// scene is a floor of one triangle, as the buffer of (-8, 0, -8), (0, 0, 8) and (8, 0, -8).
	buffer = "data:application/octet-stream;base64,AAAAwQAAAAAAAADBAAAAAAAAAAAAAABBAAAAQQAAAAAAAADB"
	scene  = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
"nodes": [{"name": "floor", "mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "` + buffer + `"}]}`
)

func at(x, y, z float64) dmath.Vec3 { return dmath.Vec3{X: x, Y: y, Z: z} }

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(scene) }

// load reads a mesh with the settings a.toml and the materials a.mtl beside it.
func load(name, mesh, settings string) (*level.Level, levelfile.Summary, error) {
	return levelfile.LoadFS(fstest.MapFS{
		name:     {Data: []byte(mesh)},
		"a.toml": {Data: []byte(settings)},
		"a.mtl":  {Data: []byte("newmtl Material #2\nKd 1 0.5 0\n")},
	}, name)
}

func mustLoad(t rapid.TB, name, mesh, settings string) *level.Level {
	t.Helper()
	l, _, err := load(name, mesh, settings)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestSpellingsOfOneOBJ(t *testing.T) {
	want := mustLoad(t, "a.obj", floor, spawn).Encode()
	for _, text := range []string{
		"\uFEFF" + strings.ReplaceAll(floor, "\n", "\r\n"),
		"mtllib missing.mtl\n# C:\\levels\\\n" + floor,
		strings.Replace(floor, "f 1 2 3 4", "f -4 -3 \\\n\t-2 -1 # floor", 1),
		strings.Replace(floor, "f 1 2 3 4", "vt 0 0\nvn 0 1 0\nf 1/1 2//1 3/1/1 4", 1),
		strings.Replace(floor, "-10\n", "-1e1 0.5 0.5 0.5\n", 1),
	} {
		if !slices.Equal(want, mustLoad(t, "a.obj", text, spawn).Encode()) {
			t.Errorf("%q gives another level", text)
		}
	}
}

func TestConcaveFacesKeepTheirAreaAndWinding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// A skyline, which has reflex, straight and repeated corners.
		corners, area := []string{"0 0 0"}, 0.0
		heights := rapid.SliceOfN(rapid.IntRange(1, 4), 1, 10).Draw(t, "heights")
		for x, z := range heights {
			corners, area = append(corners, fmt.Sprint(x, 0, z), fmt.Sprint(x+1, 0, z)), area+float64(z)
		}
		corners = append(corners, fmt.Sprint(len(heights), 0, 0))
		text, first := "v "+strings.Join(corners, "\nv ")+"\nf", rapid.IntRange(0, 30).Draw(t, "first")
		for i := range corners {
			text += fmt.Sprint(" ", (first+i)%len(corners)+1)
		}
		mesh := mustLoad(t, "a.obj", text, spawn).Mesh
		for i := range mesh.Len() {
			c := mesh.Triangle(i)
			upward := c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Y / 2
			if area -= upward; upward <= 0 {
				t.Fatalf("%v faces down", c)
			}
		}
		if area != 0 {
			t.Fatalf("the area is out by %v", area)
		}
	})
}

func TestMarkersAndSettingsJoin(t *testing.T) {
	const cube = "v 1 0 1\nv 3 2 1\nv 1 2 5\nf -1 -2 -3\n"
	got := mustLoad(t, "a.obj",
		"mtllib a.mtl\no Platform.001\nusemtl Material #2\n"+floor+"o ft_spawn.001\nv 4 0 4\no ft_platform_lift\n"+cube+"o ft_region_pool\n"+cube, `
platform = [{name = "lift", axis = "y"}]
[[region]]
name = "pool"
parent = "grove"
stay = [{resource = "health", amount = 2}]
[[region]]
name = "grove"
shape = "sphere"
position = [0, 0, 0]
radius = 9`)
	want := &level.Level{
		Surfaces:  []level.Surface{{Name: "Material #2", Color: level.Color{R: 255, G: 128, Valid: true}, Triangles: 2}},
		Spawns:    []level.Spawn{{Position: at(4, 0, 4)}},
		Platforms: []level.Platform{{Name: "lift", Position: at(2, 1, 3), HalfSize: at(1, 1, 2), Speed: 4, Waypoints: []dmath.Vec3{{Y: 5}, {Y: -5}}}},
		Regions: []level.Region{
			{Name: "grove", Volume: level.Volume{Kind: level.Sphere, HalfSize: at(9, 9, 9)}},
			{
				Name: "pool", Parent: "grove", Volume: level.Volume{Center: at(2, 1, 3), HalfSize: at(1, 1, 2)},
				Stay: []level.Action{{Kind: level.ChangeResource, Name: "health", Amount: 2}},
			},
		},
		RespawnBelow: -14,
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(level.Level{}, "Mesh", "Vertices", "Triangles")); diff != "" {
		t.Error(diff)
	}
}

func TestEmptyNodesMarkPlaces(t *testing.T) {
	l := mustLoad(t, "a.gltf", edited(`"mesh": 0}`, `"mesh": 0, "translation": [0, 1, 0], "children": [1, 2]},
{"name": "ft_spawn", "translation": [2, 0, 0], "rotation": [0, 0.70710678, 0, 0.70710678]},
{"name": "ft_region_grove", "scale": [4, 2, 4], "children": [3]}, {"name": "ft_region_pool"}`), "")
	if s := l.Spawns[0]; s.Position != at(2, 1, 0) || math.Abs(s.Yaw-math.Pi/2) > 1e-6 {
		t.Errorf("spawn point %+v", s)
	}
	if r := l.Regions[1]; r.Parent != "grove" || r.Volume.HalfSize != at(4, 2, 4) {
		t.Errorf("region %+v", r)
	}
}

func TestChosenSpawnsAvoidLowRoofsAndRepeat(t *testing.T) {
	const roofOverHalf = "v 0 1 -10\nv 10 1 -10\nv 10 1 10\nv 0 1 10\nf 5 6 7 8\n"
	l := mustLoad(t, "a.obj", floor+roofOverHalf, "")
	if len(l.Spawns) != 32 || !slices.Equal(l.Spawns, mustLoad(t, "a.obj", floor+roofOverHalf, "").Spawns) {
		t.Errorf("%d spawn points, or others on a second load", len(l.Spawns))
	}
	for _, s := range l.Spawns {
		if s.Position.X > -0.3 || s.Position.Y > 0.02 {
			t.Errorf("%v is not on open floor", s.Position)
		}
	}
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for _, c := range []struct{ mesh, settings, want string }{
		{floor + "f 1 2 9", "", "a.obj:6: the face uses vertex 9"},
		{floor + "v 1,5 0 0", "", `a.obj:6: "1,5" is not a number`},
		{floor + "v nan 0 0", "", `a.obj:6: "nan" is not a finite number`},
		{floor + "f 1 2", "", "a.obj:6: a face needs at least 3"},
		{floor + "f" + strings.Repeat(" 1", level.MaxTriangles+1), "", "a.obj:6: the level has more than the limit"},
		{"v 0 0 0\nf 1 1 1", "", "a.obj: the level has no triangles to stand on (1 degenerate"},
		{floor, "\n[[spawn]]\npostion = 1", `a.toml:3: unknown key "postion"; did you mean "position"?`},
		{floor, "[[platform]]\nname = 'lift'", `a.toml:1: "lift" has no position, and the mesh has no ft_platform_lift`},
		{floor, "region = [{name='a', parent='a', position=[0,0,0], size=[1,1,1]}]", `a.toml:1: region "a" is inside itself`},
		{edited(`"meshes": [`, `"meshes" [`), "", "a.gltf:3: the JSON is not valid"},
		{edited(`"scenes"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "scenes"`), "", "extension KHR_draco_mesh_compression"},
		{edited(`"mesh": 0`, `"children": [0]`), "", `a.gltf: node 0 "floor": it is reached twice`},
		{edited(`"count": 3`, `"count": 6`), "", `node 0 "floor": mesh 0, primitive 0: accessor 0: it needs 72 bytes`},
		{edited(`"count": 3`, `"count": 3000000`, `"mesh": 0`, `"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}`), "", "limit of 4000000 triangles"},
		{edited(buffer, "%2e%2e/a.bin"), "", "inside its own folder"},
		{edited(buffer, "https://example.invalid/a.bin"), "", "inside its own folder"},
	} {
		name := "a.obj"
		if c.mesh[0] == '{' {
			name = "a.gltf"
		}
		if _, _, err := load(name, c.mesh, c.settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestALinkCannotLeadOutOfTheFolder(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "a.bin")
	file := filepath.Join(dir, "a.gltf")
	if err := errors.Join(os.WriteFile(file, []byte(edited(buffer, "a.bin")), 0o600), os.WriteFile(outside, make([]byte, 36), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "a.bin")); err != nil {
		t.Skip("cannot make a symbolic link: ", err)
	}
	if _, _, err := levelfile.Load(file); err == nil || !strings.Contains(err.Error(), "escapes") {
		t.Errorf("Load: %v", err)
	}
	if _, _, err := levelfile.LoadFS(os.DirFS(dir), "a.gltf"); err == nil || !strings.Contains(err.Error(), "symbolic link") {
		t.Errorf("LoadFS: %v", err)
	}
}

func TestAnOversizeFileIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.glb")
	if err := errors.Join(os.WriteFile(file, nil, 0o600), os.Truncate(file, levelfile.MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, _, err := levelfile.Load(file); err == nil || !strings.Contains(err.Error(), "limit of 512 MiB") {
		t.Error(err)
	}
}

func TestAnExportedLevel(t *testing.T) {
	dir := os.Getenv("FORETICK_TEST_DATA")
	if dir == "" {
		t.Skip("FORETICK_TEST_DATA is not set")
	}
	_, summary, err := levelfile.Load(filepath.Join(dir, "levels", "nav_test.obj"))
	if err != nil || summary.Triangles != 1612 || summary.Degenerate != 0 {
		t.Error(summary, err)
	}
}

func fuzzLoad(t *testing.T, name, mesh, settings string) {
	l, _, err := load(name, mesh, settings)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "a.") {
			t.Errorf("the error names no file: %v", err)
		}
	} else if _, err := level.Decode(l.Encode()); err != nil {
		t.Errorf("a client would refuse the level: %v", err)
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add(floor+"mtllib a.mtl\nusemtl x\nv 1 0 0\nf 1/1 2//1 3 -1 4\no ft_region_a\nv 0 5 0\nf 1 3 6\n", spawn)
	f.Fuzz(func(t *testing.T, mesh, settings string) { fuzzLoad(t, "a.obj", mesh, settings) })
}

func FuzzGLTF(f *testing.F) {
	f.Add(scene)
	f.Add(edited(`"VEC3"`, `"VEC3", "sparse": {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}`))
	f.Add("glTF\x02\x00\x00\x00\x18\x00\x00\x00\x04\x00\x00\x00JSON{}  ")
	f.Fuzz(func(t *testing.T, mesh string) { fuzzLoad(t, "a.gltf", mesh, spawn) })
}

func ExampleLoadFS() {
	files := fstest.MapFS{"yard.obj": {Data: []byte("v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\nf 1 1 2\n")}}
	_, summary, err := levelfile.LoadFS(files, "yard.obj")
	if err != nil {
		panic(err)
	}
	fmt.Println(summary)
	// Output: triangles 1, degenerate skipped 1, spawn points 32 (chosen), platforms 0, regions 0
}

func TestEmptySettingsEarnAWarning(t *testing.T) {
	_, summary, err := load("a.obj", floor, "")
	if err != nil || !slices.Equal(summary.Warnings, []string{"a.toml: the file sets nothing"}) {
		t.Error(summary, err)
	}
}

func TestAMissingMaterialFileEarnsAWarning(t *testing.T) {
	_, summary, err := load("a.obj", "mtllib missing.mtl\nusemtl stone\n"+floor, spawn)
	if err != nil || summary.Triangles != 2 || !strings.Contains(strings.Join(summary.Warnings, "\n"), "missing.mtl") {
		t.Error(summary, err)
	}
}

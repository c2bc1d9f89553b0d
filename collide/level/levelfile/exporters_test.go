package levelfile_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
)

// withNodes adds nodes to the scene. The first is a root.
func withNodes(nodes string, more ...string) string {
	return edited(append(more, `"nodes": [0]`, `"nodes": [0, 1]`, `"mesh": 0}]`, `"mesh": 0}, `+nodes+`]`)...)
}

func TestMarkersUnderAZUpRootKeepTheirHeadingAndBox(t *testing.T) {
	const turned = `"rotation": [0, 0, 0.258819045, 0.965925826]` // 30° about Z
	l := mustLoad(t, "a.gltf", withNodes(`{"rotation": [-0.70710678, 0, 0, 0.70710678], "children": [2, 3]},
{"name": "ft_region_hall", "scale": [10, 1, 2], `+turned+`}, {"name": "ft_spawn", `+turned+`}`), "")
	hall := l.Regions[0].Volume
	if hall.HalfSize.Dist(at(10, 2, 1)) > 1e-3 || math.Abs(hall.Yaw-math.Pi/6) > 1e-6 || math.Abs(l.Spawns[0].Yaw-math.Pi/6) > 1e-6 {
		t.Errorf("the hall is %+v and the spawn point %+v", hall, l.Spawns[0])
	}
}

func TestEachInstanceOfAMarkerIsOne(t *testing.T) {
	offsets, _ := binary.Append(nil, binary.LittleEndian, []float32{-2, 0, 0, 0, 0, 0, 2, 0, 0})
	instanced := func(name string) string {
		return withNodes(`{"name": "`+name+`", "mesh": 0, "rotation": [0, 0, 0.1, 1], "scale": [0.1, 0.1, 0.1],
"extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}`,
			`"VEC3"}]`, `"VEC3"}, {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC3"}]`,
			`"byteLength": 36}]`, `"byteLength": 36}, {"buffer": 1, "byteLength": 36}]`,
			buffer+`"}`, buffer+`"}, {"byteLength": 36, "uri": "data:;base64,`+base64.StdEncoding.EncodeToString(offsets)+`"}`)
	}
	spawns := mustLoad(t, "a.gltf", instanced("ft_spawn"), "").Spawns
	if len(spawns) != 3 || math.Abs(spawns[0].Position.Dist(spawns[2].Position)-0.4) > 1e-3 {
		t.Errorf("the spawn points are %v", spawns)
	}
	regions := mustLoad(t, "a.gltf", instanced("ft_region_pool"), spawn).Regions
	if len(regions) != 3 || regions[2].Name != "pool.002" {
		t.Errorf("the regions are %v", regions)
	}
}

func TestWhatTheSpecificationsAllowIsRead(t *testing.T) {
	const marker = "v 0 0 0\nv 1 0 0\nv 0 0 1\ng %s\nf -1 -2 -3\n"
	for name, text := range map[string]string{
		"no positions.gltf": edited(`"primitives": [`, `"primitives": [{"attributes": {"NORMAL": 0}}, `),
		"zeros.gltf": edited(`0}}]}]`, `0}, "targets": [{"POSITION": 1}]}], "weights": [1]}]`,
			`"VEC3"}]`, `"VEC3"}, {"componentType": 5126, "count": 3, "type": "VEC3"}]`),
		"looks only.gltf": edited(`"scenes"`, `"extensionsRequired": ["MSFT_texture_dds", "KHR_animation_pointer"], "scenes"`),
		"rounded.gltf":    edited(`"mesh": 0`, `"mesh": 0, "matrix": [1,0,0,1e-9, 0,1,0,0, 0,0,1,0, 0,0,0,0.99999994]`),
		"namespace.obj":   "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n" + fmt.Sprintf(marker, "level:props:ft_spawn"),
		"path.obj":        "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n" + fmt.Sprintf(marker, "|root|ft_spawn"),
	} {
		if l, _, err := load(name, text, ""); err != nil || len(l.Triangles) != 1 {
			t.Errorf("%s: %v, or it has not one solid triangle", name, err)
		}
	}
}

func TestNullIsNoNumber(t *testing.T) {
	for _, property := range []string{`"translation": [0, null, 0]`, `"scale": [null, 1, 1]`, `"weights": [null]`} {
		_, _, err := load("a.gltf", edited(`"mesh": 0`, `"mesh": 0, `+property), spawn)
		if got := fmt.Sprint(err); !strings.Contains(got, `node 0 "floor"`) || !strings.Contains(got, "null") {
			t.Errorf("%s gave %v", property, err)
		}
	}
}

func TestAnUnknownOBJStatementIsAWarningUnlessItMayBeGeometry(t *testing.T) {
	l, summary, err := load("a.obj", "vw 1 0.5\nvw 2 0.5\n"+floor, spawn)
	if err != nil || len(l.Triangles) != 2 || len(summary.Warnings) != 1 || !strings.Contains(summary.Warnings[0], `a.obj:1: "vw"`) {
		t.Errorf("got %v and %q", err, summary.Warnings)
	}
	for _, line := range []string{"v-1 0 0", "V 1 0 0", "f1 2 3", "1 0 0"} {
		if _, _, err := load("a.obj", line+"\n"+floor, spawn); err == nil {
			t.Errorf("%q was passed over", line)
		}
	}
}

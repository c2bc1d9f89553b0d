package level_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func at(x, y, z float64) dmath.Vec3 { return dmath.Vec3{X: x, Y: y, Z: z} }

// sample uses every field. It is what testdata/version2.level holds.
func sample() *level.Level {
	l := firstSample()
	l.Spawns[0].Name = "gate"
	l.Regions[0].Enter = []level.Action{{Kind: level.RunCustom, Name: "portal"}}
	l.Regions[0].Properties = level.Properties{{Name: "world", Texts: []string{"town"}}}
	l.Markers = []level.Marker{{
		Name: "wolves", Kind: "camp", Position: at(1, 2, 3), Yaw: 1, Size: at(4, 0, 4),
		Properties: level.Properties{{Name: "patrol", Texts: []string{"a", "b"}}, {Name: "offset", Numbers: []float64{0, 2.5, 0}}},
	}}
	return l
}

// firstSample is what testdata/version1.level holds.
func firstSample() *level.Level {
	teal := level.Color{G: 128, B: 127, Valid: true}
	return &level.Level{
		Vertices:  []dmath.Vec3{at(9000, 0.2, -7000), at(9000, 0.2, -6990.0001), at(9010, 0, -7000)},
		Triangles: [][3]uint32{{0, 1, 2}, {2, 1, 0}},
		Surfaces:  []level.Surface{{Name: "top", Color: teal, Triangles: 1}, {Triangles: 1}},
		Spawns:    []level.Spawn{{Position: at(9001, 0.2, -6999), Yaw: math.Pi}},
		Platforms: []level.Platform{{
			Name: "lift", HalfSize: at(1, 0.2, 2), Position: at(3, 4, 5), Color: teal,
			Waypoints: []dmath.Vec3{at(0, 5, 0), {}}, Speed: 4, TurnRate: 0.5,
		}},
		Regions: []level.Region{
			{Name: "grove", Volume: level.Volume{HalfSize: at(4, 5, 6), Yaw: 1}, Fog: level.Fog{Color: teal, Near: 2, Far: 9}},
			{
				Name: "spring", Parent: "grove", Volume: level.Volume{Kind: level.Sphere, Center: at(1, 2, 3), HalfSize: at(2, 2, 2)},
				Enter: []level.Action{{Kind: level.HoldBonus, Name: "armour", Amount: 5}},
				Stay:  []level.Action{{Kind: level.ChangeResource, Name: "health", Amount: -1.5}},
				Exit:  []level.Action{{Kind: level.ApplyBuff, Name: "wet"}},
			},
		},
		RespawnBelow: -10,
	}
}

func difference(want, got *level.Level) string {
	return cmp.Diff(want, got, cmpopts.IgnoreFields(level.Level{}, "Mesh"))
}

// sealed puts a correct checksum after data.
func sealed(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))
}

func TestEveryVersionStillOpens(t *testing.T) {
	for file, want := range map[string]*level.Level{"version1.level": firstSample(), "version2.level": sample()} {
		data, err := os.ReadFile("testdata/" + file)
		if err != nil {
			t.Fatal(err)
		}
		got, err := level.Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		if diff := difference(want, got); diff != "" || got.Mesh.Len() != 2 {
			t.Errorf("%s: %d triangles in the mesh\n%s", file, got.Mesh.Len(), diff)
		}
	}
}

func TestPropertiesAnswerOnlyInTheirOwnType(t *testing.T) {
	p := sample().Marker("wolves").Properties
	offset, isVector := p.Vec3("offset")
	patrol, isList := p.Texts("patrol")
	_, isText := p.Text("patrol")
	_, isNumbers := p.Numbers("patrol")
	_, isThere := p.Texts("leash")
	if offset != at(0, 2.5, 0) || len(patrol) != 2 || !isVector || !isList || isText || isNumbers || isThere {
		t.Error(offset, patrol, isVector, isList, isText, isNumbers, isThere)
	}
}

func TestBothSidesHoldTheSameVerticesAtAnyDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.Float64Range(-level.MaxCoordinate, level.MaxCoordinate)
		l := sample()
		for i := range l.Vertices {
			l.Vertices[i] = at(coordinate.Draw(t, "x"), coordinate.Draw(t, "y"), coordinate.Draw(t, "z"))
		}
		authored := slices.Clone(l.Vertices)
		if err := l.Compile(); err != nil {
			t.Fatal(err)
		}
		got, err := level.Decode(l.Encode())
		if err != nil {
			t.Fatal(err)
		}
		if diff := difference(l, got); diff != "" {
			t.Fatal(diff)
		}
		for i, v := range got.Vertices {
			if v.Dist(authored[i]) > 1e-4 {
				t.Fatalf("%v became %v", authored[i], v)
			}
		}
	})
}

func TestDecodeNamesTheFault(t *testing.T) {
	good := sample().Encode()
	for want, data := range map[string][]byte{
		"not an encoded level": []byte("v 0 0 0\nv 1 0 0"),
		"format version 3":     sealed([]byte("FTLV\x03")),
		"checksum":             good[:len(good)-1],
		"more than the data":   sealed(binary.AppendUvarint([]byte("FTLV\x01"), 1_000_000)),
		"past its limit":       sealed(binary.AppendUvarint([]byte("FTLV\x01\x00\x00\x01\x00"), 1<<60)),
		"left over":            sealed(good),
	} {
		if _, err := level.Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCompileNamesTheFault(t *testing.T) {
	for want, spoil := range map[string]func(*level.Level){
		"vertex 1: position (NaN":  func(l *level.Level) { l.Vertices[1].X = math.NaN() },
		"triangle 0 uses vertex 3": func(l *level.Level) { l.Triangles[0][2] = 3 },
		"uncovered":                func(l *level.Level) { l.Surfaces = l.Surfaces[:1] },
		"under the respawn height": func(l *level.Level) { l.RespawnBelow = 5 },
		`platform "lift": speed`:   func(l *level.Level) { l.Platforms[0].Speed = -1 },
		"does not come before it":  func(l *level.Level) { slices.Reverse(l.Regions) },
		"cannot be an exit action": func(l *level.Level) { l.Regions[1].Exit = l.Regions[1].Enter },
	} {
		l := sample()
		spoil(l)
		if err := l.Compile(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestVolumeContains(t *testing.T) {
	for _, c := range []struct {
		volume          level.Volume
		inside, outside dmath.Vec3
	}{
		{level.Volume{HalfSize: at(1, 1, 5), Yaw: math.Pi / 4}, at(3, 0, 3), at(-3, 0, 3)},
		{level.Volume{Kind: level.Sphere, HalfSize: at(2, 2, 2)}, at(0, 2, 0), at(1.5, 1.5, 0)},
		{level.Volume{Kind: level.Cylinder, HalfSize: at(2, 2, 2)}, at(1.9, 1.9, 0), at(1.5, 0, 1.5)},
	} {
		if !c.volume.Contains(c.inside) || c.volume.Contains(c.outside) {
			t.Errorf("%+v", c)
		}
	}
}

func FuzzDecode(f *testing.F) {
	good := sample().Encode()
	f.Add(good[:len(good)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := level.Decode(sealed(data))
		if err != nil {
			return
		}
		again, err := level.Decode(l.Encode())
		if err != nil || !slices.Equal(l.Encode(), again.Encode()) {
			t.Fatalf("the level does not survive a second trip: %v", err)
		}
	})
}

func Example() {
	server := &level.Level{
		Vertices:     []dmath.Vec3{{X: -9, Z: -9}, {Z: 9}, {X: 9, Z: -9}},
		Triangles:    [][3]uint32{{0, 1, 2}},
		RespawnBelow: -10,
	}
	if err := server.Compile(); err != nil {
		panic(err)
	}
	client, err := level.Decode(server.Encode())
	if err != nil {
		panic(err)
	}
	hit, _ := client.Mesh.Ray(dmath.Vec3{Y: 2}, dmath.Vec3{Y: -5})
	fmt.Printf("the ground is %.1f m down\n", hit.Distance)
	// Output: the ground is 2.0 m down
}

//go:build e2e

package levelfile_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/dmath"
)

func TestGLTFAgreesWithThreeJS(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/oracle")); err != nil {
		t.Fatal(err)
	}
	for _, command := range [][]string{{"npm", "ci", "--ignore-scripts", "--no-audit"}, {"node", "write.js"}} {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
	}
	for _, name := range []string{"strided.glb", "neighbour.gltf", "embedded-matrices.gltf"} {
		t.Run(name, func(t *testing.T) { compareWithOracle(t, filepath.Join(dir, name)) })
	}
}

func compareWithOracle(t *testing.T, file string) {
	l, _, err := levelfile.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(file + ".json")
	if err != nil {
		t.Fatal(err)
	}
	var want [][3]dmath.Vec3
	if err := json.Unmarshal(data, &want); err != nil {
		t.Fatal(err)
	}
	t.Logf("three.js reads %d triangles", len(want))
	for i := range l.Mesh.Len() {
		got := l.Mesh.Triangle(i)
		match := slices.IndexFunc(want, func(w [3]dmath.Vec3) bool { return sameTriangle(got, w) })
		if match < 0 {
			t.Fatalf("three.js has no triangle %v", got)
		}
		want = slices.Delete(want, match, match+1)
	}
	if len(want) > 0 {
		t.Errorf("%d triangles are missing, such as %v", len(want), want[0])
	}
}

// sameTriangle wants the same winding, starting from any corner.
func sameTriangle(a, b [3]dmath.Vec3) bool {
	for first := range b {
		if max(a[0].Dist(b[first]), a[1].Dist(b[(first+1)%3]), a[2].Dist(b[(first+2)%3])) < 0.001 {
			return true
		}
	}
	return false
}

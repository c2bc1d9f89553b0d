package nav_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav"
)

// sampleSite is the level of testdata/version1.nav.
func sampleSite() *site {
	s := house().box(at(-9, 0, 3), at(-7, 0.7, 6)).door(8, 2)
	s.place(0.3, at(5000, 0, 0))
	return s
}

// cached loads the sample's level through a folder, after putting data, if there is any,
// in the place of its file. It returns the mesh, the file and the log.
func cached(t testing.TB, dir string, data []byte) (*nav.Mesh, []byte, string) {
	file := func() string {
		files, _ := filepath.Glob(filepath.Join(dir, "*.nav"))
		if len(files) != 1 {
			t.Fatalf("the cache holds %q", files)
		}
		return files[0]
	}
	if data != nil {
		if err := os.WriteFile(file(), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	s, cache := sampleSite(), nav.Cache{Dir: dir, Logger: slog.New(slog.NewTextHandler(&log, nil))}
	m, err := cache.Mesh(s.level(t), s.config())
	if err != nil {
		t.Fatal(err)
	}
	if data, err = os.ReadFile(file()); err != nil {
		t.Fatal(err)
	}
	return m, data, log.String()
}

func climb(m *nav.Mesh, each func(dmath.Vec3)) {
	move := new(site).place(0.3, at(5000, 0, 0))
	walk(nav.NewFinder(m, rate), move(at(-8, 0.7, 5)), move(at(4, 3, 3)), each)
}

func pathHash(m *nav.Mesh) string {
	hash := fnv.New64a()
	climb(m, func(p dmath.Vec3) { fmt.Fprintf(hash, "%x", p) })
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func TestSameBitsOnEveryPlatform(t *testing.T) {
	sample, err := os.ReadFile("testdata/version1.nav")
	dir := t.TempDir()
	built, data, _ := cached(t, dir, nil)
	if err != nil || !bytes.Equal(data, sample) {
		t.Errorf("the mesh is not that of the sample (%v): if that is meant, raise the format's version", err)
	}
	read, _, log := cached(t, dir, sample)
	const want = "34c1567eed05db71"
	if a, b := pathHash(built), pathHash(read); a != want || b != want || log != "" {
		t.Errorf("the path is %s on a built mesh and %s on the sample, want %s. %s", a, b, want, log)
	}
}

func TestADamagedFileIsBuiltAgain(t *testing.T) {
	dir := t.TempDir()
	_, whole, _ := cached(t, dir, nil)
	if _, mended, log := cached(t, dir, whole[:len(whole)/2]); !bytes.Equal(mended, whole) || !strings.Contains(log, "damaged") {
		t.Errorf("the file has %d of %d bytes, and the log says %q", len(mended), len(whole), log)
	}
}

func TestACacheTellsLevelsBodiesAndGatesApart(t *testing.T) {
	var cache nav.Cache
	large := nav.Config{Body: person}
	large.Body.Radius = 0.5
	distinct := map[*nav.Mesh]bool{}
	for range 2 {
		for _, c := range []struct {
			*site
			nav.Config
		}{
			{yard(2), nav.Config{Body: person}}, {yard(3), nav.Config{Body: person}}, {yard(2), large},
			{yard(2), yard(2).door(0, 1).config()}, {yard(2), yard(2).door(1, 1).config()},
		} {
			m, err := cache.Mesh(c.level(t), c.Config)
			if err != nil {
				t.Fatal(err)
			}
			distinct[m] = true
		}
	}
	if len(distinct) != 5 {
		t.Errorf("five meshes, each asked for twice, gave %d", len(distinct))
	}
}

func FuzzCachedMesh(f *testing.F) {
	dir := f.TempDir()
	_, whole, _ := cached(f, dir, nil)
	f.Add(whole[:len(whole)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		m, _, _ := cached(t, dir, binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body)))
		climb(m, nil)
	})
}

package native

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	folder := t.TempDir()
	cache := newAssetCache(folder)
	a, b, c := strings.Repeat("a", 64), strings.Repeat("b", 64), strings.Repeat("c", 64)
	for i, name := range []string{"notes.txt", a, b, c} {
		cache.write(name, make([]byte, 10))
		if err := os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Unix(int64(1e9+i), 0)); err != nil {
			t.Fatal(err)
		}
	}
	cache.read(a)
	cache.trim(25)
	for name, want := range map[string]bool{"notes.txt": true, a: true, b: false, c: true} {
		if kept := cache.read(name) != nil; kept != want {
			t.Errorf("%.9s: kept is %t", name, kept)
		}
	}
}

package nav

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/foretick/foretick/collide"
)

// Cache builds each mesh once. The zero value keeps meshes in memory, for as long as it
// lives. It is safe for concurrent use.
type Cache struct {
	// Dir, if set, is a folder in which meshes are kept between runs. A file that is
	// missing or damaged is built again, so any may be deleted.
	Dir string
	// Logger is told of files that cannot be read or written [none].
	Logger *slog.Logger

	mu     sync.Mutex
	meshes map[string]func() (*Mesh, error)
}

// Mesh returns what [Build] would, without building it if the cache has seen the same
// triangles and config.
func (c *Cache) Mesh(level *collide.Mesh, config Config) (*Mesh, error) {
	name := fileName(level, config)
	c.mu.Lock()
	if c.meshes == nil {
		c.meshes = map[string]func() (*Mesh, error){}
	}
	if c.meshes[name] == nil {
		c.meshes[name] = sync.OnceValues(func() (*Mesh, error) { return c.load(name, level, config) })
	}
	mesh := c.meshes[name]
	c.mu.Unlock()
	return mesh()
}

func (c *Cache) load(name string, level *collide.Mesh, config Config) (*Mesh, error) {
	if c.Dir == "" {
		return Build(level, config)
	}
	path := filepath.Join(c.Dir, name)
	m, err := readMesh(path, config)
	if err == nil {
		return m, nil
	}
	if !errors.Is(err, os.ErrNotExist) {
		c.warn("a cached navigation mesh cannot be read, and is built again", path, err)
	}
	if m, err = Build(level, config); err != nil {
		return nil, err
	}
	// A write that is cut short, or races another, fails its checksum and is built again.
	if err := errors.Join(os.MkdirAll(c.Dir, 0o755), os.WriteFile(path, m.encode(), 0o644)); err != nil {
		c.warn("a navigation mesh cannot be cached", path, err)
	}
	return m, nil
}

func (c *Cache) warn(message, path string, err error) {
	if c.Logger != nil {
		c.Logger.Warn(message, "file", path, "error", err)
	}
}

func readMesh(path string, config Config) (*Mesh, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decode(data, config)
}

// fileName is a hash of all that a mesh depends on.
func fileName(level *collide.Mesh, config Config) string {
	hash := sha256.New()
	fmt.Fprint(hash, config)
	var bytes []byte
	for i := range level.Len() {
		bytes = bytes[:0]
		for _, v := range level.Triangle(i) {
			for _, x := range [...]float64{v.X, v.Y, v.Z} {
				bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(x))
			}
		}
		hash.Write(bytes)
	}
	return fmt.Sprintf("%s.v%d.nav", hex.EncodeToString(hash.Sum(nil)[:16]), format.Version)
}

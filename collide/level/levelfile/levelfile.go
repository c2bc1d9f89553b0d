// Package levelfile compiles a level from the files that modelling tools
// export: glTF 2.0 (.gltf and .glb) and Wavefront OBJ.
//
// Every triangle becomes solid, except in objects whose names begin with
// ft_spawn, ft_platform, ft_region or ft_marker, which mark where things are. A
// TOML file with the mesh's name, such as keep.toml beside keep.glb, can place more
// of them and says how they behave:
//
//	[[spawn]]
//	position = [0, 0, -5]
//
//	[[platform]]
//	name = "lift" # placed by the object ft_platform_lift
//	waypoints = [[0, 4, 0], [0, 0, 0]]
//
// A level without spawn points gets a spread of them on open ground. The page
// docs/levels.md lists every key and limit.
//
// Only a server needs this package. Its clients receive the compiled level.
package levelfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/gltf"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/collide/level/internal/obj"
)

// MaxBytes is the most that the files of one level may hold together.
const MaxBytes = model.MaxBytes

// Summary says what was found in a level's files.
type Summary struct {
	Triangles  int // in the level
	Degenerate int // skipped, for having no area
	Spawns     int
	Platforms  int
	Regions    int
	Markers    int // of the game's own

	SpawnsChosen bool   // the files mark no spawn points, so the loader chose them
	Settings     string // the TOML file that was read, if there is one

	// Warnings are faults that do not stop the level from working, such as a
	// missing material file. Show them to the level's author.
	Warnings []string
}

// String returns the counts on one line, and then a line for each warning.
func (s Summary) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "triangles %d, degenerate skipped %d, spawn points %d", s.Triangles, s.Degenerate, s.Spawns)
	if s.SpawnsChosen {
		text.WriteString(" (chosen)")
	}
	fmt.Fprintf(&text, ", platforms %d, regions %d", s.Platforms, s.Regions)
	if s.Markers > 0 {
		fmt.Fprintf(&text, ", markers %d", s.Markers)
	}
	for _, warning := range s.Warnings {
		text.WriteString("\nwarning: " + warning)
	}
	return text.String()
}

// Load compiles the level in an .obj, .gltf or .glb file. Other than that file,
// it reads only from inside the file's folder, symbolic links included.
func Load(file string) (*level.Level, Summary, error) {
	dir, name := filepath.Dir(file), filepath.Base(file)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, Summary{}, fmt.Errorf("%s: %w", file, err)
	}
	defer root.Close() //nolint:errcheck // Nothing is written.
	folder := &model.Folder{FS: root.FS(), Confined: true}
	return load(file, name, os.DirFS(dir), folder)
}

// LoadFS is [Load] for a file system such as an [embed.FS]. It follows no
// symbolic link that the level refers to.
func LoadFS(fsys fs.FS, file string) (*level.Level, Summary, error) {
	dir, err := fs.Sub(fsys, path.Dir(file))
	if err != nil {
		return nil, Summary{}, fmt.Errorf("%s: %w", file, err)
	}
	return load(file, path.Base(file), dir, &model.Folder{FS: dir})
}

// load reads the mesh called name in dir, which messages call file.
func load(file, name string, dir fs.FS, folder *model.Folder) (*level.Level, Summary, error) {
	m, err := readMesh(file, name, dir, folder)
	if err != nil {
		return nil, Summary{}, err
	}
	b := builder{file: file, model: m}
	settingsFile := settingsName(file)
	switch data, err := folder.Neighbour(settingsName(name)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, Summary{}, fmt.Errorf("%s: %w", settingsFile, err)
	default:
		if err := b.readSettings(settingsFile, data); err != nil {
			return nil, Summary{}, err
		}
		b.summary.Settings = settingsFile
	}
	if err := b.build(); err != nil {
		return nil, Summary{}, err
	}
	return b.level, b.summary, nil
}

func readMesh(file, name string, dir fs.FS, folder *model.Folder) (*model.Model, error) {
	read := gltf.Read
	switch strings.ToLower(path.Ext(name)) {
	case ".gltf", ".glb":
	case ".obj":
		read = obj.Read
	default:
		return nil, fmt.Errorf("%s: a level is loaded from its mesh, which must be an .obj, .gltf or .glb file", file)
	}
	data, err := folder.Read(dir, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return read(file, data, folder)
}

func settingsName(mesh string) string { return strings.TrimSuffix(mesh, path.Ext(mesh)) + ".toml" }

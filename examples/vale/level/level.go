// Package level embeds the vale's levels: town, wilds and dungeon. The program in
// internal/survey writes the meshes. Portals, camps, doors and signs are in the TOML files.
package level

import (
	"embed"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/levelfile"
)

//go:generate go run ./internal/survey

//go:embed *.obj *.toml
var files embed.FS

// Load compiles the level of a world type.
func Load(world string) (*level.Level, levelfile.Summary, error) {
	return levelfile.LoadFS(files, world+".obj")
}

// Package content embeds the arena's attributes, buffs, items, abilities and
// creatures. The TOML files beside it are also a sample of the format.
//
// Only the server imports it: clients are sent the compiled content.
package content

import (
	"embed"

	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/content/contentfile"
)

//go:embed *.toml
var files embed.FS

// Load compiles the arena's content.
func Load() (*content.Content, error) { return contentfile.LoadFS(files) }

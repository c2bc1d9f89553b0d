// Package content embeds the vale's heroes, monsters and items. Only the server imports it.
package content

import (
	"embed"

	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/content/contentfile"
)

//go:embed *.toml
var files embed.FS

// Load compiles the vale's content.
func Load() (*content.Content, error) { return contentfile.LoadFS(files) }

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

// LoadWithHeads compiles the arena's content.
func LoadWithHeads() (*content.Content, error) { return contentfile.LoadFS(files) }

// Load compiles it without head shots, as the scripts are measured.
func Load() (*content.Content, error) {
	c, err := LoadWithHeads()
	if err != nil {
		return nil, err
	}
	for _, creature := range c.Creatures.All() {
		creature.Head = 0
	}
	return c, nil
}

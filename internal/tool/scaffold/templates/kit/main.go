//go:build !js

// Mygame is a brawl in a yard. Run it, and open the URL that it prints.
package main

import (
	"embed"
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/sqlite"

	"github.com/foretick/foretick/internal/tool/scaffold/templates/kit/rules"
)

var (
	//go:embed content
	contentFiles embed.FS
	//go:embed level
	levelFiles embed.FS
	// The patterns leave out page/node_modules. Add one for any other sort of file.
	//go:embed page/*.html page/*.json page/*.ts
	page embed.FS
)

func main() {
	host.Main(host.App{
		Name:    "mygame",
		Summary: "A brawl in a yard.",
		Game:    load,
		NPCs:    3,
		Scripts: []host.Script{{Name: "hunt", Summary: "Attack whoever is nearest.", Play: hunt}},
		Page:    page,
		Draw:    kit.DrawPaths,
		Realm:   &host.Realm{Config: worlds(), Stores: []store.Driver{sqlite.Driver}},
	})
}

// worlds lists the types of world, each with the level of its name. New characters start in the first.
func worlds() realm.Config {
	return realm.Config{Types: []realm.Type{{Name: "yard", Mode: realm.Permanent}}}
}

// load reads the files on the server. Clients are sent them compiled.
func load(options host.Options) (*foretick.Game, error) {
	content, contentErr := contentfile.LoadFS(contentFiles)
	level, _, levelErr := levelfile.LoadFS(levelFiles, "level/"+options.World+".obj")
	if err := errors.Join(contentErr, levelErr); err != nil {
		return nil, err
	}
	return rules.New(rules.Config{Content: content, Level: level, Monsters: options.NPCs})
}

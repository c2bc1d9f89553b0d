//go:build !js

// Arena is a small action game that shows the whole character kit. Run it, and
// open the URL that it prints.
//
// Package rules is the game, level and content are its data, and scripts is what
// its bots do. The page draws it, and asks package guide about the level and content.
package main

import (
	"embed"
	"errors"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level/levelfile"
	arenacontent "github.com/foretick/foretick/examples/arena/content"
	arenalevel "github.com/foretick/foretick/examples/arena/level"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/examples/arena/scripts"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/server"
)

// The page's files are listed so that a node_modules beside them is left out.
//
//go:embed page/*.html page/*.css page/*.ts page/package*.json page/hud page/scene
var page embed.FS

func main() { host.Main(app()) }

func app() host.App {
	files := new(files)
	app := host.App{
		Name:    "arena",
		Summary: "A small action game that shows Foretick's character kit.",
		Flags:   files,
		Game:    files.game,
		Check:   files.check,
		Draw:    kit.DrawPaths,
		NPCs:    6,
		Page:    page,
		// With headers, that keeps a player in the thickest crowd under 12 KB a second.
		Server: server.Config{BytesPerSecond: 11_000},
	}
	for _, s := range scripts.All() {
		app.Scripts = append(app.Scripts, host.Script{Name: s.Name, Summary: s.Summary, Play: s.Play, Measure: s.Measure})
	}
	return app
}

// files holds the flags that replace the arena's own level and content, and its settings.
type files struct {
	Level      string `placeholder:"FILE" help:"Play on the level in this .obj, .gltf or .glb file."`
	Content    string `placeholder:"DIR" help:"Take attributes, buffs, items, abilities and creatures from this folder."`
	Teams      bool   `help:"Share the players out between two teams, and keep their score."`
	KillCams   bool   `help:"Show each player how it died, even in a script. Without one that is always so."`
	Spectators bool   `help:"Let clients watch, even in a script or on an address that is not loopback."`
	Verdicts   bool   `help:"Tell each shooter how its shots were judged, even on an address that is not loopback."`

	FavourShooter bool `help:"Let a player who has just been pushed fire from where it saw itself."`
	HeadShots     bool `help:"Give characters heads under a script too. Without one they always have them."`

	Culling bool    `help:"Do not send a player the enemies that it cannot see."`
	Trust   float64 `placeholder:"0" help:"With culling, how far a player is trusted not to swerve or jump, from 0 to 1."`
}

// load reports the faults of the level and of the content together.
func (f *files) load(heads bool) (config rules.Config, summary levelfile.Summary, err error) {
	var levelErr, contentErr error
	if f.Level == "" {
		config.Level, summary, levelErr = arenalevel.Load()
	} else {
		config.Level, summary, levelErr = levelfile.Load(f.Level)
	}
	switch {
	case f.Content != "":
		config.Content, contentErr = contentfile.Load(f.Content)
	case heads:
		config.Content, contentErr = arenacontent.LoadWithHeads()
	default:
		config.Content, contentErr = arenacontent.Load()
	}
	return config, summary, errors.Join(levelErr, contentErr)
}

func (f *files) game(options host.Options) (*foretick.Game, error) {
	config, _, err := f.load(f.HeadShots || options.Script == "")
	if err != nil {
		return nil, err
	}
	config.Monsters, config.Teams, config.FavourShooter = options.NPCs, f.Teams, f.FavourShooter
	config.KillCams = f.KillCams || options.Script == ""
	config.Spectators = f.Spectators || options.Script == "" && !options.Public
	config.Culling, config.Trust = f.Culling, f.Trust
	config.NoVerdicts = options.Public && options.Script == "" && !f.Verdicts
	if script, ok := scripts.Named(options.Script); ok {
		if err := script.Stage(&config, options.Players); err != nil {
			return nil, err
		}
	}
	return rules.New(config)
}

func (f *files) check(*foretick.Game) (map[string]any, error) {
	config, level, err := f.load(true)
	if err != nil {
		return nil, err
	}
	figures := map[string]any{
		"triangles":            level.Triangles,
		"degenerate_triangles": level.Degenerate,
		"spawns":               level.Spawns,
		"platforms":            level.Platforms,
		"regions":              level.Regions,
		"attributes":           config.Content.Attributes.Len(),
		"buffs":                config.Content.Buffs.Len(),
		"items":                config.Content.Items.Len(),
		"abilities":            config.Content.Abilities.Len(),
		"creatures":            config.Content.Creatures.Len(),
	}
	if len(level.Warnings) > 0 {
		figures["level_warnings"] = strings.Join(level.Warnings, "; ")
	}
	return figures, nil
}

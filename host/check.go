package host

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/server"
)

type checkCommand struct {
	NPCs int  `name:"npcs" default:"${npcs}" help:"How many characters the server itself would run."`
	JSON bool `help:"Print one JSON object."`
}

type checkReport struct {
	Game       string `json:"game"`
	Schema     string `json:"schema"`
	TickRate   int    `json:"tick_rate"`
	Kinds      int    `json:"kinds"`
	AssetBytes int    `json:"asset_bytes"`
	Warnings   int    `json:"rule_warnings"`
	WorldTypes int    `json:"world_types,omitempty"`
}

func (c *checkCommand) Run(p *program) error {
	if err := within("--npcs", c.NPCs, 0, maxCharacters); err != nil {
		return err
	}
	options, types := Options{Command: "check", World: defaultWorld, NPCs: c.NPCs}, 0
	var game *foretick.Game
	var err error
	if p.app.Realm == nil {
		game, err = p.game(options)
	} else {
		game, err = p.checkRealm(options)
		types = len(p.app.Realm.Types)
	}
	if err != nil {
		return err
	}
	// Starting a server tries the game's settings and its Start hook too.
	s, err := server.New(game, p.app.Server, 0)
	if err != nil {
		return err
	}
	setup := (*sim.World)(s.World()).Setup()
	report := checkReport{
		Game:       game.Name,
		Schema:     fmt.Sprintf("%016x", setup.Game.Hash),
		TickRate:   int(setup.Rate),
		Kinds:      len(setup.Game.Kinds),
		Warnings:   len(setup.Game.Warnings),
		WorldTypes: types,
	}
	for _, asset := range setup.Game.Assets {
		report.AssetBytes += len(asset.Data)
	}
	for _, warning := range setup.Game.Warnings {
		fmt.Fprintln(p.stderr, "warning:", warning)
	}
	var extra map[string]any
	if p.app.Check != nil {
		if extra, err = p.app.Check(game); err != nil {
			return err
		}
	}
	return printFigures(p.stdout, c.JSON, p.app.Name+" is valid.", report, extra)
}

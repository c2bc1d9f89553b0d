package host

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/server"
)

type checkCommand struct {
	NPCs  int    `name:"npcs" default:"${npcs}" help:"How many characters the server itself would run."`
	JSON  bool   `help:"Print one JSON object."`
	Draw  string `placeholder:"FILE" help:"Write the game's picture of a world, such as an SVG of where monsters can walk."`
	World string `placeholder:"TYPE" help:"The type of world to summarise and draw. The default is the first."`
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
	options, types := Options{Command: "check", World: cmp.Or(c.World, defaultWorld), NPCs: c.NPCs}, 0
	var game *foretick.Game
	var err error
	if p.app.Realm == nil {
		game, err = p.game(options)
	} else {
		game, err = p.checkRealm(options, c.World)
		options.World, _ = p.worldType(c.World) // checkRealm reports one that is missing
		types = len(p.app.Realm.Types)
	}
	if err != nil {
		return err
	}
	// Starting a server tries the game's settings and its Start hook too.
	s, err := server.New(game, p.serverAlone(options.World), 0)
	if err != nil {
		return err
	}
	if err := c.draw(p, s.World()); err != nil {
		return fmt.Errorf("--draw: %w", err)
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

func (c *checkCommand) draw(p *program, w *foretick.World) error {
	if c.Draw == "" {
		return nil
	}
	if p.app.Draw == nil {
		return errors.New("this game has no picture: set App.Draw")
	}
	var picture bytes.Buffer
	if err := p.app.Draw(w, &picture); err != nil {
		return err
	}
	return os.WriteFile(c.Draw, picture.Bytes(), 0o666)
}

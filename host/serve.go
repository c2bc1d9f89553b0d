package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/server"
)

type serveCommand struct {
	Worlds  []string `default:"main" placeholder:"NAME" help:"The worlds to run. Clients join the first unless they name another."`
	NPCs    int      `name:"npcs" default:"${npcs}" help:"How many characters the server itself runs in each world."`
	Players int      `placeholder:"N" help:"How many players the game should size itself for."`
	Script  string   `placeholder:"NAME" help:"Set the game up for bots that will play this script."`
	Seed    uint64   `placeholder:"N" help:"Decides the world's random numbers. The default differs on each run."`
	Record  string   `placeholder:"FILE" help:"Record the game, for the replay command."`

	Listen     listenFlags     `embed:"" group:"Addresses"`
	Admission  admissionFlags  `embed:"" group:"Admission"`
	Simulation simulationFlags `embed:"" group:"Simulation"`
	Limits     limitFlags      `embed:"" group:"Limits"`
	Log        logFlags        `embed:"" group:"Logs"`

	// Plugins holds node, if the game has a realm. Other games may use those flags' names.
	kong.Plugins
	node nodeFlags
}

func (c *serveCommand) Run(ctx context.Context, p *program) error {
	if err := c.check(p); err != nil {
		return err
	}
	logs := newLogQueue(p.stderr)
	defer logs.close()
	log := c.Log.logger(logs)
	c.Log.adoptStandardLog(p)

	admitter, err := newAdmitter(&c.Admission, &c.Listen, p.app)
	if err != nil {
		return err
	}
	sockets, err := listen(&c.Listen, c.Limits.transport(), log)
	if err != nil {
		return err
	}
	defer sockets.close()

	var worlds worldSet
	if p.app.Realm == nil {
		worlds, err = c.openAll(p, sockets, admitter)
	} else {
		worlds, err = c.startNode(ctx, p, sockets, admitter)
	}
	if errors.Is(err, errStopped) {
		return nil
	}
	if err != nil {
		return err
	}
	service := newService(sockets, worlds, admitter.invites)
	service.metrics.count("foretick_log_lines_dropped_total", "Lines that standard error did not take in time.", &logs.dropped)
	if sockets.public() && admitter.localOnly() {
		log.Warn("only this machine can join: pass --token-key, or --guests to admit anyone")
	}
	return service.serve(ctx, p)
}

func (c *serveCommand) check(p *program) error {
	if len(c.Worlds) == 0 {
		return errors.New("--worlds needs at least one name")
	}
	_, err := p.script(c.Script)
	return cmp.Or(
		err,
		within("--npcs", c.NPCs, 0, maxCharacters),
		within("--players", c.Players, 0, maxCharacters),
		c.Simulation.check(),
		c.Limits.check(),
	)
}

// settings returns those of each world.
func (c *serveCommand) settings(p *program) server.Config {
	return c.Limits.apply(c.Simulation.apply(p.app.Server))
}

// options returns what the game of a world, or of a world type, is built with.
func (c *serveCommand) options(world string) Options {
	return Options{Command: "serve", World: world, Script: c.Script, Players: c.Players, NPCs: c.NPCs, Public: c.Listen.public()}
}

// openAll makes the worlds of --worlds, or none.
func (c *serveCommand) openAll(p *program, sockets *sockets, admitter *admitter) (worlds fixedWorlds, err error) {
	for _, name := range c.Worlds {
		config := c.settings(p)
		config.Seed = cmp.Or(c.Seed, config.Seed, rand.Uint64())
		config.Logger, config.Admission, config.DrainOnClose = sockets.log.With("world", name), admitter.admit, true
		w, err := c.open(p, sockets, name, config)
		if err != nil {
			return nil, errors.Join(err, worlds.abandon())
		}
		worlds = append(worlds, w)
	}
	return worlds, nil
}

// open makes one world, ready to run.
func (c *serveCommand) open(p *program, sockets *sockets, name string, config server.Config) (*world, error) {
	endpoint, err := sockets.hub.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--worlds: %w", err)
	}
	options := c.options(name)
	game, err := p.game(options)
	if err != nil {
		return nil, err
	}
	s, err := server.New(game, config, 0)
	if err != nil {
		return nil, err
	}
	w := newWorld(name, s, endpoint, config.Logger)
	if w.stopRecording, err = p.record(c.recordingOf(name), s, options); err != nil {
		return nil, err
	}
	if err := p.setUp(name, s); err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

// recordingOf gives each of several worlds a file of its own.
func (c *serveCommand) recordingOf(world string) string {
	if c.Record == "" || len(c.Worlds) == 1 {
		return c.Record
	}
	return withInfix(c.Record, world)
}

// withInfix puts a word before a path's extension.
func withInfix(path, word string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "." + word + extension
}

// stopPatience is how long a stopping server waits for requests and for its log.
const stopPatience = 2 * time.Second

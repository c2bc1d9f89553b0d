package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/tool/stamp"
	"github.com/foretick/foretick/server"
)

const defaultWorld = "main"

// commands has a field for each command, whose type has a file of its own and a
// Run method.
type commands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Serve  serveCommand  `cmd:"" default:"withargs" help:"Serve the game and print the URL to open. This is the default."`
	Bots   botsCommand   `cmd:"" help:"Play on a server with many real clients."`
	Lab    labCommand    `cmd:"" help:"Measure the game on a simulated clock and network."`
	Replay replayCommand `cmd:"" help:"Run a recording again and check it, or watch it."`
	Check  checkCommand  `cmd:"" help:"Load and validate the game, and print a summary."`
}

// program is one run of an app.
type program struct {
	app            App
	stdout, stderr io.Writer
	// source is the main package's folder when it was built, if known.
	source string
	// stop is closed when the program is asked to stop.
	stop <-chan struct{}
	// running, if set, is told a server's URL once it takes players.
	running func(url string)
}

var errStopped = errors.New("stopped while the game was loading")

func (p *program) run(ctx context.Context, args []string) error {
	if p.app.Name == "" || p.app.Game == nil && p.app.Realm == nil {
		return errors.New("a host.App needs a Name and a Game")
	}
	p.stderr, p.stop = &lockedWriter{out: p.stderr}, ctx.Done()
	answered := false // by --help or --version
	options := []kong.Option{
		kong.Name(p.app.Name),
		kong.Description(p.app.Summary),
		kong.Writers(p.stdout, p.stderr),
		kong.Exit(func(int) { answered = true }),
		kong.Vars{"version": p.app.Name + " " + p.version(), "npcs": strconv.Itoa(p.app.NPCs), "scripts": p.scriptHelp()},
		kong.PostBuild(readEnvironment),
		kong.BindTo(ctx, (*context.Context)(nil)),
	}
	if p.app.Flags != nil {
		options = append(options, kong.Embed(p.app.Flags))
	}
	all := new(commands)
	if p.app.Realm != nil {
		options = append(options, p.addRealm(all)...)
	}
	parser, err := kong.New(all, options...)
	if err != nil {
		return fmt.Errorf("App.Flags: %w", err)
	}
	command, err := parser.Parse(args)
	if answered {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	return command.Run(p)
}

// readEnvironment lets FORETICK_MAX_PLAYERS stand for --max-players, and so on for
// the game's flags and all of serve's. Other commands are left out, so that a
// server's environment cannot change a measurement.
func readEnvironment(parser *kong.Kong) error {
	for _, node := range []*kong.Node{parser.Model.Node, parser.Model.DefaultCmd} {
		for _, flag := range node.Flags {
			if flag.Name != "help" && flag.Name != "version" && len(flag.Envs) == 0 {
				flag.Envs = []string{"FORETICK_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
				flag.Tag.Envs = flag.Envs
			}
		}
	}
	return nil
}

func (p *program) version() string { return cmp.Or(p.app.Version, stamp.Version()) }

// game builds and checks the rules. That can take long, and cannot be interrupted, so
// a program that is asked to stop leaves it behind.
func (p *program) game(options Options) (*foretick.Game, error) {
	var game *foretick.Game
	loaded := make(chan error, 1)
	go func() {
		var err error
		game, err = p.load(options)
		loaded <- err
	}()
	select {
	case err := <-loaded:
		return game, err
	case <-p.stop:
		return nil, errStopped
	}
}

func (p *program) load(options Options) (*foretick.Game, error) {
	build := p.app.Game
	if p.app.Realm != nil {
		build = p.buildType
	}
	game, err := build(options)
	if err != nil {
		return nil, err
	}
	if game == nil {
		return nil, errors.New("App.Game returned no game")
	}
	_, err = game.Check()
	return game, err
}

func (p *program) setUp(world string, s *server.Server) error {
	if p.app.Setup == nil {
		return nil
	}
	return p.app.Setup(world, s)
}

// shutDown runs the game's hook, once every world has closed.
func (p *program) shutDown() error {
	if p.app.Shutdown == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	return p.app.Shutdown(ctx)
}

// shutdownPatience is how long App.Shutdown is given.
const shutdownPatience = 30 * time.Second

// script returns the one with a name, or the default for no name.
func (p *program) script(name string) (Script, error) {
	scripts := p.scripts()
	names := make([]string, len(scripts))
	for i, script := range scripts {
		if name == "" || name == script.Name {
			return script, nil
		}
		names[i] = script.Name
	}
	return Script{}, fmt.Errorf("--script: there is no %q; choose from %s", name, strings.Join(names, ", "))
}

func (p *program) scripts() []Script {
	if len(p.app.Scripts) == 0 {
		return []Script{{Name: "idle"}}
	}
	return p.app.Scripts
}

func (p *program) scriptHelp() string {
	var items []string
	for _, script := range p.scripts() {
		item := script.Name
		if script.Summary != "" {
			item += " (" + strings.TrimSuffix(script.Summary, ".") + ")"
		}
		items = append(items, item)
	}
	return strings.Join(items, "; ")
}

// lockedWriter lets logs and progress share a writer.
type lockedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(text)
}

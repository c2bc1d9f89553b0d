package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/node"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/server"
)

// Realm describes a game's world types, and where it can keep what lasts. A program links
// only the drivers that it lists.
type Realm struct {
	realm.Config
	// Stores are what --store can open, such as sqlite.Driver and postgres.Driver. The default of
	// --store is the file NAME.db. With none, nothing outlasts the process.
	Stores []store.Driver
	// Buses are what --bus can open, such as nats.Driver. One node needs none.
	Buses []bus.Driver
	// Audit gives the game the command audit, which prints its result as JSON.
	Audit func(realm.Contents) (any, error)
}

// addRealm adds the flags and commands that only a game with a realm has.
func (p *program) addRealm(c *commands) []kong.Option {
	c.Serve.Plugins, c.Lab.Plugins = kong.Plugins{&c.Serve.node}, kong.Plugins{&c.Lab.realm}
	defaultStore := inMemory
	if len(p.app.Realm.Stores) > 0 {
		defaultStore = p.app.Name + ".db"
	}
	options := []kong.Option{kong.Vars{"store": defaultStore}}
	add := func(name, help string, command any) {
		options = append(options, kong.DynamicCommand(name, help, "Operators", command))
	}
	if len(p.app.Realm.Stores) == 0 {
		return options
	}
	add("nodes", "Show the nodes, their worlds, players and load.", new(nodesCommand))
	add("worlds", "List, create and end worlds.", new(worldsCommand))
	add("characters", "List, show, export, import, restore and delete characters.", new(charactersCommand))
	add("kick", "Take an account out of its world.", new(kickCommand))
	add("backup", "Copy a SQLite store to a new file, while it is in use.", new(backupCommand))
	add("move", "Copy a realm that is not running to an empty store, such as PostgreSQL.", new(moveCommand))
	if p.app.Realm.Audit != nil {
		add("audit", "Read the store alone, and print what the game finds in it.", new(auditCommand))
	}
	return options
}

// worldType returns the type that a flag names, or the first for no name.
func (p *program) worldType(name string) (string, error) {
	var names []string
	for _, t := range p.app.Realm.Types {
		names = append(names, t.Name)
	}
	if len(names) > 0 && (name == "" || slices.Contains(names, name)) {
		return cmp.Or(name, names[0]), nil
	}
	return "", fmt.Errorf("the realm has no world type %q; choose from %s", name, strings.Join(names, ", "))
}

// serverAlone returns the settings of a world that runs by itself. In a realm's game, the
// rules are still told its type.
func (p *program) serverAlone(world string) server.Config {
	config := p.app.Server
	if p.app.Realm != nil {
		config.Place = world
	}
	return config
}

// buildType builds the game of a world type. Any type's will do for a client, which gets the first.
func (p *program) buildType(options Options) (*foretick.Game, error) {
	t := p.app.Realm.Type(options.World)
	if t == nil {
		name, err := p.worldType("")
		if err != nil {
			return nil, err
		}
		t = p.app.Realm.Type(name)
	}
	if t.Game != nil || p.app.Game == nil {
		return t.Game, nil
	}
	options.World = t.Name
	return p.app.Game(options)
}

// realmConfig builds and checks the game of every type.
func (p *program) realmConfig(options Options) (realm.Config, error) {
	config, err := p.app.Realm.Check()
	if err != nil {
		return config, err
	}
	for i := range config.Types {
		t := &config.Types[i]
		options.World = t.Name
		if t.Game, err = p.game(options); err != nil {
			return config, fmt.Errorf("world type %q: %w", t.Name, err)
		}
	}
	return node.Prepare(config)
}

// checkRealm tries every type but one, whose game it returns. With no name that is the first.
func (p *program) checkRealm(options Options, name string) (*foretick.Game, error) {
	config, err := p.realmConfig(options)
	if err != nil {
		return nil, err
	}
	chosen := config.Type(cmp.Or(name, config.Types[0].Name))
	if chosen == nil {
		return nil, fmt.Errorf("--world: there is no type %q", name)
	}
	for _, t := range config.Types {
		if t.Name == chosen.Name {
			continue
		}
		s, err := server.New(t.Game, p.serverAlone(t.Name), 0)
		if err == nil && p.app.Check != nil {
			_, err = p.app.Check(t.Game)
		}
		if err != nil {
			return nil, fmt.Errorf("world type %q: %w", t.Name, err)
		}
		for _, warning := range (*sim.World)(s.World()).Setup().Game.Warnings {
			fmt.Fprintf(p.stderr, "warning: world type %q: %s\n", t.Name, warning)
		}
	}
	return chosen.Game, nil
}

// inMemory is the value of --store that keeps nothing.
const inMemory = "memory"

// openStore returns a store, and whether other nodes may share it.
func (p *program) openStore(ctx context.Context, url string, options store.Options) (_ store.Store, shared bool, err error) {
	if url == inMemory && options.Serve {
		return new(store.Memory), false, nil
	}
	var names []string
	for _, driver := range p.app.Realm.Stores {
		if names = append(names, driver.Name); driver.Takes(url) {
			s, err := driver.Open(ctx, url, options)
			return s, driver.Shared, err
		}
	}
	return nil, false, errNoDriver("store", names)
}

// errNoDriver does not repeat the URL, which may hold a password.
func errNoDriver(what string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("this game was built with no %s", what)
	}
	return fmt.Errorf("that is not the address of a %s that this game was built with: %s", what, strings.Join(names, ", "))
}

// A node gives up on an answer from the store after storePatience, and rowPatience more
// for each row that it writes.
const storePatience, rowPatience = 5 * time.Second, 5 * time.Millisecond

// impatientStore turns a store that hangs into one that fails.
type impatientStore struct{ store.Store }

func (s impatientStore) Read(ctx context.Context, queries ...store.Query) (store.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	return s.Store.Read(ctx, queries...)
}

func (s impatientStore) Write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	ctx, cancel := context.WithTimeout(ctx, storePatience+time.Duration(len(changes))*rowPatience)
	defer cancel()
	return s.Store.Write(ctx, stamp, changes)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

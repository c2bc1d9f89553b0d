package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// This file has the operators' commands. They work on the store, whether or not nodes are running.

type storeFlag struct {
	Store string `default:"${store}" env:"FORETICK_STORE" placeholder:"FILE|URL" help:"The realm's store (default: ${store})."`
}

// with opens the store for one command.
func (f *storeFlag) with(ctx context.Context, p *program, do func(operator) error) error {
	config, err := p.app.Realm.Check()
	if err != nil {
		return err
	}
	s, _, err := p.openStore(ctx, f.Store, store.Options{})
	if err != nil {
		return fmt.Errorf("--store: %w", err)
	}
	return errors.Join(do(operator{&ledger.Ledger{Store: s, Config: config, Entropy: rand.Reader, Sleep: sleep}}), s.Close())
}

// print is with for a command whose result is JSON.
func (f *storeFlag) print(ctx context.Context, p *program, get func(operator) (any, error)) error {
	return f.with(ctx, p, func(o operator) error {
		result, err := get(o)
		if err != nil {
			return err
		}
		return printJSON(p.stdout, result)
	})
}

// printRows prints a table. Its text has no control characters, since the realm stores none.
func printRows[T any](out io.Writer, heading string, rows []T, cells func(T) []any) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	for _, row := range rows {
		values := cells(row)
		fmt.Fprintf(table, strings.Repeat("%v\t", len(values)-1)+"%v\n", values...)
	}
	return table.Flush()
}

func printWorlds(out io.Writer, worlds []ledger.WorldEntry) error {
	return printRows(out, "WORLD\tNODE\tPLAYERS\tRESERVED\tLOCKED", worlds, func(w ledger.WorldEntry) []any {
		return []any{w.World, w.Node, w.Players, w.Reserved, w.Locked}
	})
}

type nodesCommand struct {
	From storeFlag `embed:""`
	JSON bool      `help:"Print one JSON object."`
}

func (c *nodesCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error {
		survey, err := o.Survey(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			return printJSON(p.stdout, survey)
		}
		err = printRows(p.stdout, "NODE\tSTATE\tURL\tVERSION\tWORLDS\tPLAYERS\tLOAD\tLEASE AGE", survey.Nodes, func(n ledger.NodeEntry) []any {
			return []any{n.Name, n.State, n.URL, n.Version, n.Worlds, n.Players, fmt.Sprintf("%.2f", n.Load), fmt.Sprintf("%.1fs", n.LeaseAge)}
		})
		fmt.Fprintln(p.stdout)
		return errors.Join(err, printWorlds(p.stdout, survey.Worlds))
	})
}

type worldsCommand struct {
	List   listWorldsCommand  `cmd:"" default:"withargs" help:"List the worlds that are running. This is the default."`
	Create createWorldCommand `cmd:"" help:"Have a world run."`
	End    endWorldCommand    `cmd:"" help:"End a world, and send its players to the last that they were in."`
}

type listWorldsCommand nodesCommand

func (c *listWorldsCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error {
		survey, err := o.Survey(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			return printJSON(p.stdout, map[string]any{"worlds": survey.Worlds})
		}
		return printWorlds(p.stdout, survey.Worlds)
	})
}

type createWorldCommand struct {
	From  storeFlag `embed:""`
	World string    `arg:"" help:"TYPE or TYPE/KEY."`
}

func (c *createWorldCommand) Run(ctx context.Context, p *program) error {
	return c.From.print(ctx, p, func(o operator) (any, error) { return o.create(ctx, c.World) })
}

type endWorldCommand createWorldCommand

func (c *endWorldCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error { return o.End(ctx, realm.ParsePlace(c.World)) })
}

type charactersCommand struct {
	List    listCharactersCommand `cmd:"" help:"List the characters of some accounts, or of all."`
	Show    showCommand           `cmd:"" help:"Print a character as JSON, with a list of its earlier versions."`
	Export  exportCommand         `cmd:"" help:"Print a character as JSON, for import."`
	Import  importCommand         `cmd:"" help:"Set a character from an export. Items that others hold are set aside."`
	Restore restoreCommand        `cmd:"" help:"Set a character back to an earlier version. Items that others hold are set aside."`
	Delete  deleteCommand         `cmd:"" help:"Delete a character. Its last data stays as an earlier version."`
}

type listCharactersCommand struct {
	From     storeFlag `embed:""`
	JSON     bool      `help:"Print one JSON object."`
	Accounts []string  `arg:"" optional:""`
}

func (c *listCharactersCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error {
		list, err := o.Characters(ctx, c.Accounts...)
		if err != nil {
			return err
		}
		if c.JSON {
			return printJSON(p.stdout, map[string]any{"characters": list})
		}
		return printRows(p.stdout, "ACCOUNT\tCHARACTER\tNAME\tWORLD\tONLINE\tWRITTEN", list, func(e ledger.CharacterEntry) []any {
			return []any{e.Account, e.Character, e.Name, e.World, e.Online, e.Written.Format(time.RFC3339)}
		})
	})
}

// characterArguments name one character.
type characterArguments struct {
	From      storeFlag `embed:""`
	Account   string    `arg:""`
	Character string    `arg:"" default:"main"`
}

func (a *characterArguments) address() realm.Address {
	return realm.Address{Account: a.Account, Character: a.Character}
}

type showCommand struct {
	Who     characterArguments `embed:""`
	Earlier int                `placeholder:"N" help:"Print this earlier version."`
}

func (c *showCommand) Run(ctx context.Context, p *program) error {
	return c.Who.From.print(ctx, p, func(o operator) (any, error) { return o.show(ctx, c.Who.address(), c.Earlier) })
}

type exportCommand showCommand

func (c *exportCommand) Run(ctx context.Context, p *program) error {
	return c.Who.From.print(ctx, p, func(o operator) (any, error) {
		e, err := o.show(ctx, c.Who.address(), c.Earlier)
		e.Versions = nil
		return e, err
	})
}

type importCommand struct {
	From      storeFlag `embed:""`
	File      string    `arg:""`
	Account   string    `arg:"" optional:"" help:"The default is the account and character in the file."`
	Character string    `arg:"" default:"main"`
}

func (c *importCommand) Run(ctx context.Context, p *program) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	who := realm.Address{Account: c.Account, Character: c.Character}
	return errors.Join(c.From.print(ctx, p, func(o operator) (any, error) { return o.importFrom(ctx, who, file) }), file.Close())
}

type restoreCommand struct {
	Who     characterArguments `embed:""`
	Earlier int                `required:"" placeholder:"N" help:"The number of the version, as show lists it."`
}

func (c *restoreCommand) Run(ctx context.Context, p *program) error {
	return c.Who.From.print(ctx, p, func(o operator) (any, error) { return o.restore(ctx, c.Who.address(), c.Earlier) })
}

type deleteCommand characterArguments

func (c *deleteCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error { return o.Delete(ctx, (*characterArguments)(c).address()) })
}

type kickCommand struct {
	From    storeFlag `embed:""`
	Account string    `arg:""`
	Message string    `help:"What the player is told."`
}

func (c *kickCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error { return o.kick(ctx, c.Account, c.Message) })
}

type backupCommand struct {
	From storeFlag `embed:""`
	File string    `arg:"" help:"The new file."`
}

func (c *backupCommand) Run(ctx context.Context, p *program) error {
	return c.From.with(ctx, p, func(o operator) error {
		if b, ok := o.Store.(store.Backuper); ok {
			return b.Backup(ctx, c.File)
		}
		return errors.New("this store is backed up with its own tools, such as pg_dump")
	})
}

type moveCommand struct {
	From storeFlag `embed:""`
	To   string    `required:"" env:"FORETICK_TO" placeholder:"FILE|URL" help:"The empty store to fill."`
}

func (c *moveCommand) Run(ctx context.Context, p *program) error {
	from, shared, err := p.openStore(ctx, c.From.Store, store.Options{Serve: true}) // which keeps servers off a file
	if err != nil {
		return fmt.Errorf("--store: %w", err)
	}
	return errors.Join(c.copy(ctx, p, from, shared), from.Close())
}

func (c *moveCommand) copy(ctx context.Context, p *program, from store.Store, shared bool) error {
	survey, err := (&ledger.Ledger{Store: from}).Survey(ctx)
	if err != nil {
		return err
	}
	for _, n := range survey.Nodes {
		if shared && n.State != ledger.Lapsed {
			return fmt.Errorf("node %q is running: stop every node first", n.Name)
		}
	}
	to, _, err := p.openStore(ctx, c.To, store.Options{Create: true})
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	rows, err := store.Copy(ctx, to, from)
	if err == nil {
		fmt.Fprintf(p.stdout, "Copied %d rows. The first store is unchanged.\n", rows)
	}
	return errors.Join(err, to.Close())
}

type auditCommand struct {
	From storeFlag `embed:""`
	JSON bool      `hidden:""` // it always is
}

func (c *auditCommand) Run(ctx context.Context, p *program) error {
	return c.From.print(ctx, p, func(o operator) (any, error) {
		contents, err := o.Contents(ctx)
		if err != nil {
			return nil, err
		}
		return p.app.Realm.Audit(contents)
	})
}

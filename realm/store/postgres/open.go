// Package postgres keeps a realm in PostgreSQL, for a game on any number of machines.
//
// The URL is libpq's, as in postgres://user@host/database?sslmode=verify-full, and what it
// leaves out is taken from the environment, such as PGPASSWORD. Add pool_max_conns=N to
// change a node's 8 connections. The tables' names begin with foretick_, and a database
// holds one realm.
//
// The store keeps nothing in a session, so it works through a pooler in transaction mode.
package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/internal/schema"
)

// Driver opens a store by a postgres:// or postgresql:// URL.
var Driver = store.Driver{
	Name: "PostgreSQL",
	Takes: func(url string) bool {
		return strings.HasPrefix(url, "postgres://") || strings.HasPrefix(url, "postgresql://")
	},
	Open:   open,
	Shared: true,
}

//go:embed migrations
var migrations embed.FS

const (
	connections    = 8
	connectTimeout = 5 * time.Second
	// migrationLock is the number of an advisory lock: "foretick" in ASCII.
	migrationLock = 0x666f72657469636b
)

func open(ctx context.Context, address string, options store.Options) (store.Store, error) {
	config, err := parse(address)
	if err != nil {
		return nil, err
	}
	conn := config.ConnConfig
	d := &database{name: fmt.Sprintf("the store %s on %s:%d", conn.Database, conn.Host, conn.Port)}
	if err := migrate(ctx, conn, options); err != nil {
		return nil, d.explain(err)
	}
	if d.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, d.explain(err)
	}
	return d, nil
}

func parse(address string) (*pgxpool.Config, error) {
	// In a URL that is not well formed, nothing says which part is the password. So none of
	// it is quoted, nor sent anywhere as the name of a host or a database.
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(parsed.Path+parsed.Fragment, "@") || parsed.User == nil && strings.Contains(parsed.RawQuery, "@") && parsed.Path == "" {
		return nil, errors.New("the store's URL is not well formed: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with percent escapes in the password")
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		_, reason, _ := strings.Cut(err.Error(), "`: ") // before that it quotes the URL
		return nil, fmt.Errorf("the store's URL: %s", reason)
	}
	if !parsed.Query().Has("pool_max_conns") {
		config.MaxConns = connections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	// This mode prepares no statement by name, which would belong to a session.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return config, nil
}

// migrate holds a lock meanwhile, since nodes start together. The lock belongs to a
// transaction on a second connection, which a pooler keeps whole and a crash ends.
func migrate(ctx context.Context, config *pgx.ConnConfig, options store.Options) error {
	db := stdlib.OpenDB(*config)
	defer func() { _ = db.Close() }() // each migration has committed or failed by then
	var present, standby bool
	const inspect = "SELECT to_regclass($1) IS NOT NULL, current_setting('transaction_read_only')::bool"
	switch err := db.QueryRowContext(ctx, inspect, schema.VersionTable).Scan(&present, &standby); {
	case err != nil:
		return err
	case !present && !options.Create:
		return schema.ErrAbsent
	case standby && options.Serve:
		return errors.New("it is read-only")
	}
	for {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		// Waiting for the lock inside the database could take all of a pooler's connections,
		// and leave none for the node that holds it.
		var locked bool
		err = tx.QueryRowContext(ctx, "SELECT pg_try_advisory_xact_lock($1)", migrationLock).Scan(&locked)
		if locked {
			err = schema.Migrate(ctx, db, goose.DialectPostgres, migrations)
		}
		_ = tx.Rollback() // it has changed nothing, and the lock goes with it either way
		if locked || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

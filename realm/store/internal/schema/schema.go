// Package schema brings the tables of an SQL store up to date.
package schema

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// VersionTable lists the migrations that a database has had.
const VersionTable = "foretick_schema"

// ErrAbsent means that a database has none of a realm's tables.
var ErrAbsent = errors.New("it holds no realm")

// Migrate applies those of the files in the folder "migrations" that the database lacks.
// It changes nothing in a database that a newer release has migrated.
func Migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, files fs.FS) error {
	migrations, err := fs.Sub(files, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, migrations, goose.WithTableName(VersionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, newest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > newest {
		return fmt.Errorf("its schema has version %d, from a newer release, and this build knows up to version %d: update the game", current, newest)
	}
	_, err = provider.Up(ctx)
	return err
}

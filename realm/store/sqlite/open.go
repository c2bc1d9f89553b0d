// Package sqlite keeps a realm in one file, for a game on one machine. It needs no
// set-up and no C compiler.
//
// The file has a write-ahead log, and each write is synced to the disk. Commands can
// read and change it while a server runs, but only one process can serve it. It must be
// on a local disk.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/internal/schema"
)

// Driver opens a store by the path of its file.
var Driver = store.Driver{
	Name:  "SQLite",
	Takes: func(url string) bool { return !strings.Contains(url, "://") },
	Open:  open,
}

//go:embed migrations
var migrations embed.FS

func open(ctx context.Context, path string, options store.Options) (store.Store, error) {
	s := &file{path: path}
	if err := s.open(ctx, options); err != nil {
		_ = s.Close() // nothing has been written that it could lose
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *file) open(ctx context.Context, options store.Options) error {
	target, err := filepath.EvalSymlinks(s.path) // so that every name of the file has one lock
	if errors.Is(err, os.ErrNotExist) && options.Create {
		target, err = s.path, create(s.path)
	}
	if err != nil {
		return err
	}
	if options.Serve {
		s.lock = flock.New(target + ".lock")
		if locked, err := s.lock.TryLock(); err != nil {
			return err
		} else if !locked {
			return errors.New("another process is serving it")
		}
	}
	if s.readers, err = connect(target, "deferred", "query_only(1)"); err != nil {
		return err
	}
	if err := s.inspect(ctx, options); err != nil {
		return err
	}
	if s.writer, err = connect(target, "immediate", "journal_mode(wal)", "synchronous(full)", "fullfsync(1)"); err != nil {
		return err
	}
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	s.writer.SetMaxOpenConns(1)
	if err := schema.Migrate(ctx, s.writer, goose.DialectSQLite3, migrations); err != nil {
		return err
	}
	if options.Serve { // a write that changes nothing finds out now if none can succeed
		_, err = s.writer.ExecContext(ctx, "DELETE FROM realm WHERE false")
	}
	return err
}

// create makes an empty file that only its owner can read, since a store holds the realm's keys.
func create(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

// connect takes the way in which transactions begin, and pragmas.
func connect(path, begin string, pragmas ...string) (*sql.DB, error) {
	settings := url.Values{"mode": {"rw"}, "_txlock": {begin}, "_pragma": append([]string{"busy_timeout(5000)"}, pragmas...)}
	return sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+settings.Encode())
}

// inspect refuses a file that must not be written to, before anything is.
func (s *file) inspect(ctx context.Context, options store.Options) error {
	var tables, ours int
	const count = "SELECT count(*), count(*) FILTER (WHERE name = ?) FROM sqlite_schema"
	switch err := s.readers.QueryRowContext(ctx, count, schema.VersionTable).Scan(&tables, &ours); {
	case err != nil:
		return err
	case ours == 0 && tables > 0:
		return errors.New("it is a database of some other program")
	case ours == 0 && !options.Create:
		return schema.ErrAbsent
	case !options.Serve: // a command may still rescue what is whole
		return nil
	}
	var finding string
	if err := s.readers.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&finding); err != nil {
		return err
	}
	if finding != "ok" {
		return fmt.Errorf("%s (%s)", damaged, strings.Join(strings.Fields(finding), " "))
	}
	return nil
}

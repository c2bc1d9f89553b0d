package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/foretick/foretick/realm/store"
)

// file is an open store. Its clock is the machine's, as SQLite's is.
type file struct {
	path string
	// SQLite has one writer at a time. With one connection, writes queue here and not on its lock.
	writer, readers *sql.DB
	lock            *flock.Flock // nil unless this process serves it
}

func (s *file) Read(ctx context.Context, queries ...store.Query) (store.Snapshot, error) {
	snapshot := store.Snapshot{Rows: make([][]store.Row, len(queries))}
	err := transact(ctx, s.readers, func(tx *sql.Tx) (err error) {
		for i := 0; i < len(queries) && err == nil; i++ {
			snapshot.Rows[i], err = read(ctx, tx, queries[i])
		}
		return err
	})
	snapshot.Now = time.Now()
	return snapshot, s.explain(err)
}

func read(ctx context.Context, tx *sql.Tx, q store.Query) (found []store.Row, err error) {
	if !slices.Contains(store.Tables(), q.Table) {
		return nil, fmt.Errorf("there is no table %q", q.Table)
	}
	data, filter := "data", "true"
	if q.NoData {
		data = "NULL"
	}
	if len(q.Groups) > 0 {
		filter = "grp IN (SELECT value FROM json_each(?2))"
	}
	groups, _ := json.Marshal(q.Groups) // strings cannot fail
	statement := fmt.Sprintf("SELECT grp, key, stamp, written, meta, %s FROM %s WHERE %s AND ?1 IN ('', key) ORDER BY grp, key", data, q.Table, filter)
	rows, err := tx.QueryContext(ctx, statement, q.Key, string(groups))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		row, written := store.Row{Table: q.Table}, int64(0)
		if err := rows.Scan(&row.Group, &row.Key, &row.Stamp, &written, &row.Meta, &row.Data); err != nil {
			return nil, err
		}
		row.Written = time.UnixMilli(written)
		found = append(found, row)
	}
	return found, rows.Err()
}

func (s *file) Write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	return s.explain(transact(ctx, s.writer, func(tx *sql.Tx) (err error) {
		now, prepared := time.Now().UnixMilli(), map[[2]string]*sql.Stmt{}
		for _, c := range changes {
			form := [2]string{statementFor(c), string(c.Table)}
			if prepared[form] == nil {
				if !slices.Contains(store.Tables(), c.Table) {
					return fmt.Errorf("there is no table %q", c.Table)
				}
				if prepared[form], err = tx.PrepareContext(ctx, fmt.Sprintf(form[0], c.Table)); err != nil {
					return err
				}
			}
			// The transaction watches ctx. For a statement to do so would take a goroutine each.
			result, err := prepared[form].Exec(c.Group, c.Key, c.If, stamp, now, string(c.Meta), c.Data)
			if err != nil {
				return err
			}
			if changed, _ := result.RowsAffected(); changed == 0 && !c.Force { // this driver always knows
				return fmt.Errorf("%s %q %q: %w", c.Table, c.Group, c.Key, store.ErrConflict)
			}
		}
		return nil
	}))
}

// statementFor returns a format that takes the table. Its statement changes no row if the
// condition fails.
func statementFor(c store.Change) string {
	switch {
	case c.Delete && c.Force:
		return "DELETE FROM %s WHERE grp = ?1 AND key = ?2"
	case c.Delete:
		return "DELETE FROM %s WHERE grp = ?1 AND key = ?2 AND stamp = ?3"
	case c.Force:
		return "INSERT OR REPLACE INTO %s VALUES (?1, ?2, ?4, ?5, ?6, ?7)"
	case c.If == 0:
		return "INSERT INTO %s VALUES (?1, ?2, ?4, ?5, ?6, ?7) ON CONFLICT DO NOTHING"
	case c.KeepData:
		return "UPDATE %s SET stamp = ?4, written = ?5, meta = ?6 WHERE grp = ?1 AND key = ?2 AND stamp = ?3"
	}
	return "UPDATE %s SET stamp = ?4, written = ?5, meta = ?6, data = ?7 WHERE grp = ?1 AND key = ?2 AND stamp = ?3"
}

func transact(ctx context.Context, db *sql.DB, body func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := body(tx); err != nil {
		_ = tx.Rollback() // SQLite has done so itself after some errors
		return err
	}
	return tx.Commit()
}

// Backup implements [store.Backuper]. The copy has its name only once it is whole and on the disk.
func (s *file) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("back up to %s: %w", path, os.ErrExist)
	}
	partial := fmt.Sprintf("%s.partial-%d", path, time.Now().UnixNano())
	err := create(partial)
	if err == nil {
		err = s.copyInto(ctx, partial)
	}
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // it may not have been made
		return fmt.Errorf("back up to %s: %w", path, s.explain(err))
	}
	return nil
}

// copyInto has a connection of its own, since the writer must not wait and the readers may not write.
func (s *file) copyInto(ctx context.Context, path string) error {
	db, err := connect(s.path, "deferred", "synchronous(full)")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", path)
	return errors.Join(err, db.Close())
}

func (s *file) Close() (err error) {
	for _, db := range []*sql.DB{s.readers, s.writer} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
	return err
}

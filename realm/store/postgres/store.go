package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/foretick/foretick/realm/store"
)

// database is an open store. A read and a write are each one batch: one round trip and one
// transaction. So a node that is paused or cut off never holds a lock while the database
// waits to hear from it.
type database struct {
	name string
	pool *pgxpool.Pool
}

func tableName(table store.Table) (string, error) {
	if !slices.Contains(store.Tables(), table) {
		return "", fmt.Errorf("there is no table %q", table)
	}
	return "foretick_" + string(table), nil
}

// Read is one statement, and so has one snapshot. Its first row holds only the time.
func (d *database) Read(ctx context.Context, queries ...store.Query) (store.Snapshot, error) {
	statement := `SELECT -1, '' COLLATE "C", '' COLLATE "C", 0::bigint, clock_timestamp(), '', NULL::bytea`
	var arguments []any
	for i, q := range queries {
		table, err := tableName(q.Table)
		if err != nil {
			return store.Snapshot{}, err
		}
		data := "data"
		if q.NoData {
			data = "NULL"
		}
		statement += fmt.Sprintf(" UNION ALL SELECT %d, grp, key, stamp, written, meta, %s FROM %s WHERE true", i, data, table)
		if len(q.Groups) > 0 {
			arguments = append(arguments, q.Groups)
			statement += fmt.Sprintf(" AND grp = ANY ($%d)", len(arguments))
		}
		if q.Key != "" {
			arguments = append(arguments, q.Key)
			statement += fmt.Sprintf(" AND key = $%d", len(arguments))
		}
	}
	snapshot := store.Snapshot{Rows: make([][]store.Row, len(queries))}
	var query int
	var row store.Row
	rows, _ := d.pool.Query(ctx, statement+" ORDER BY 1, 2, 3", arguments...) // its error comes with the rows
	_, err := pgx.ForEachRow(rows, []any{&query, &row.Group, &row.Key, &row.Stamp, &row.Written, &row.Meta, &row.Data}, func() error {
		if query < 0 {
			snapshot.Now = row.Written
			return nil
		}
		row.Table = queries[query].Table
		snapshot.Rows[query] = append(snapshot.Rows[query], row)
		return nil
	})
	return snapshot, d.explain(err)
}

func (d *database) Write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	batch, err := batchOf(stamp, changes)
	if err != nil {
		return err
	}
	err = d.pool.SendBatch(ctx, batch).Close()
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok && fault.Code == conflictCode {
		err = fmt.Errorf("%s: %w", fault.Message, store.ErrConflict)
	}
	return d.explain(err)
}

func (d *database) Close() error {
	d.pool.Close()
	return nil
}

// explain names the store in an error, and puts on one line the errors of several addresses.
func (d *database) explain(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		reasons := slices.Compact(strings.Split(failure.Unwrap().Error(), "\n"))
		err = fmt.Errorf("cannot connect as %s: %s", failure.Config.User, strings.Join(reasons, "; "))
	}
	return fmt.Errorf("%s: %w", d.name, err)
}

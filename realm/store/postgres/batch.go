package postgres

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/foretick/foretick/realm/store"
)

// conflictCode is what the function foretick_expect raises.
const conflictCode = "FT001"

// The statements of a write. Each takes a table, and makes all the changes of its sort there.
const (
	given = `WITH c AS (SELECT *, $6::bigint AS stamp FROM unnest($1::text[], $2::text[], $3::bigint[], $4::text[], $5::bytea[]) c (grp, key, was, meta, data))`
	same  = ` t.grp = c.grp AND t.key = c.key`
	added = `INSERT INTO %[1]s SELECT grp, key, stamp, now(), meta, data FROM c ON CONFLICT (grp, key) DO `

	insert      = added + `NOTHING`
	force       = added + `UPDATE SET stamp = excluded.stamp, written = now(), meta = excluded.meta, data = excluded.data`
	update      = `UPDATE %[1]s t SET stamp = c.stamp, written = now(), meta = c.meta, data = c.data FROM c WHERE t.stamp = was AND` + same
	updateMeta  = `UPDATE %[1]s t SET stamp = c.stamp, written = now(), meta = c.meta FROM c WHERE t.stamp = was AND` + same
	remove      = `DELETE FROM %[1]s t USING c WHERE t.stamp = was AND` + same
	forceRemove = `DELETE FROM %[1]s t USING c WHERE` + same
)

// lockRows takes the locks of the rows that exist in the order of their keys. An update alone
// takes them in any order, and two writes could each wait for the other.
const lockRows = `SELECT count(*) FROM (SELECT FROM %s t, unnest($1::text[], $2::text[]) c (grp, key) WHERE` + same + ` ORDER BY t.grp, t.key FOR UPDATE OF t) locked`

// settings make a write wait for the disk even if the database's default is not to.
const settings = `SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`

func statementFor(c store.Change) string {
	switch {
	case c.Delete && c.Force:
		return forceRemove
	case c.Delete:
		return remove
	case c.Force:
		return force
	case c.If == 0:
		return insert
	case c.KeepData:
		return updateMeta
	}
	return update
}

// columns holds changes as the arrays that a statement takes.
type columns struct {
	groups, keys, metas []string
	conditions          []int64
	data                [][]byte
}

func (cs *columns) add(c store.Change) {
	cs.groups, cs.keys, cs.metas = append(cs.groups, c.Group), append(cs.keys, c.Key), append(cs.metas, string(c.Meta))
	cs.conditions, cs.data = append(cs.conditions, int64(c.If)), append(cs.data, c.Data)
}

// batchOf goes through the tables in the order of their names, as every write does.
func batchOf(stamp store.Stamp, changes []store.Change) (*pgx.Batch, error) {
	batch := new(pgx.Batch)
	batch.Queue(settings)
	changes = slices.SortedFunc(slices.Values(changes), func(a, b store.Change) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Group, b.Group), cmp.Compare(a.Key, b.Key))
	})
	for len(changes) > 0 {
		table, err := tableName(changes[0].Table)
		if err != nil {
			return nil, err
		}
		var all columns
		sorts := map[string]*columns{}
		for first := changes[0].Table; len(changes) > 0 && changes[0].Table == first; changes = changes[1:] {
			statement := statementFor(changes[0])
			sorts[statement] = cmp.Or(sorts[statement], new(columns))
			sorts[statement].add(changes[0])
			all.add(changes[0])
		}
		if len(all.keys) > 1 {
			batch.Queue(fmt.Sprintf(lockRows, table), all.groups, all.keys)
		}
		for _, statement := range []string{update, updateMeta, remove, forceRemove, insert, force} {
			cs := sorts[statement]
			if cs == nil {
				continue
			}
			text := given + ", changed AS (" + statement + " RETURNING 1) SELECT foretick_expect(count(*), cardinality($1), '%[1]s') FROM changed"
			if statement == force || statement == forceRemove {
				text = given + " " + statement
			}
			batch.Queue(fmt.Sprintf(text, table), cs.groups, cs.keys, cs.conditions, cs.metas, cs.data, int64(stamp))
		}
	}
	return batch, nil
}

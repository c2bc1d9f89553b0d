package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Memory is a store that lasts as long as the process. The zero value is empty
// and ready.
type Memory struct {
	// Clock is the database's. The default is the real one.
	Clock func() time.Time

	mu     sync.Mutex
	tables map[Table]groups
}

// groups holds the rows of a table by group, each list sorted by key.
type groups map[string][]Row

func (g groups) find(group, key string) (at int, found bool) {
	return slices.BinarySearchFunc(g[group], key, func(r Row, key string) int { return cmp.Compare(r.Key, key) })
}

func (m *Memory) now() time.Time {
	if m.Clock == nil {
		return time.Now()
	}
	return m.Clock()
}

// Read implements [Store].
func (m *Memory) Read(ctx context.Context, queries ...Query) (Snapshot, error) {
	if err := ctx.Err(); err != nil {
		return Snapshot{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	snapshot := Snapshot{Now: m.now(), Rows: make([][]Row, len(queries))}
	for i, q := range queries {
		table, names := m.tables[q.Table], slices.Clone(q.Groups)
		if len(names) == 0 {
			for name := range table {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		for _, name := range names {
			for _, row := range table[name] {
				if q.NoData {
					row.Data = nil
				}
				if q.Key == "" || q.Key == row.Key {
					snapshot.Rows[i] = append(snapshot.Rows[i], row)
				}
			}
		}
	}
	return snapshot, nil
}

// Write implements [Store].
func (m *Memory) Write(ctx context.Context, stamp Stamp, changes []Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range changes {
		var has Stamp
		if at, found := m.tables[c.Table].find(c.Group, c.Key); found {
			has = m.tables[c.Table][c.Group][at].Stamp
		}
		if !c.Force && has != c.If {
			return fmt.Errorf("%s %q %q: %w", c.Table, c.Group, c.Key, ErrConflict)
		}
	}
	now := m.now()
	for _, c := range changes {
		m.apply(c, Row{Table: c.Table, Group: c.Group, Key: c.Key, Stamp: stamp, Written: now, Meta: c.Meta, Data: c.Data})
	}
	return nil
}

func (m *Memory) apply(c Change, row Row) {
	if m.tables == nil {
		m.tables = map[Table]groups{}
	}
	if m.tables[c.Table] == nil {
		m.tables[c.Table] = groups{}
	}
	table := m.tables[c.Table]
	rows := table[c.Group]
	switch at, found := table.find(c.Group, c.Key); {
	case c.Delete && !found:
	case c.Delete && len(rows) == 1:
		delete(table, c.Group)
	case c.Delete:
		table[c.Group] = slices.Delete(rows, at, at+1)
	case !found:
		table[c.Group] = slices.Insert(rows, at, row)
	default:
		if c.KeepData {
			row.Data = rows[at].Data
		}
		rows[at] = row
	}
}

// Close does nothing, so that a test can serve the same store again.
func (m *Memory) Close() error { return nil }

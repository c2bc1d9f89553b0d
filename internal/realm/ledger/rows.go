package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/foretick/foretick/realm/store"
)

// formatVersion is that of every row's Meta, and of a world's Data.
const formatVersion = 1

// ErrUnreadable marks a row that this build cannot read. It is never overwritten.
var ErrUnreadable = errors.New("the record cannot be read")

// row is a store's row with its Meta decoded. With a zero Stamp it does not exist yet.
type row[M any] struct {
	store.Row
	meta M
}

func (r *row[M]) exists() bool { return r.Stamp != 0 }

// put sets the row's Meta, on the condition that it is still as it was read.
func (r *row[M]) put() store.Change {
	return store.Change{Table: r.Table, Group: r.Group, Key: r.Key, If: r.Stamp, Meta: encode(r.meta), KeepData: r.exists()}
}

// putData is put with new Data.
func (r *row[M]) putData(data []byte) store.Change {
	c := r.put()
	c.Data, c.KeepData = data, false
	return c
}

// remove deletes the row, on the condition that it is still as it was read.
func (r *row[M]) remove() store.Change {
	return store.Change{Table: r.Table, Group: r.Group, Key: r.Key, If: r.Stamp, Delete: true}
}

// force sets a row whatever it holds.
func force[M any](table store.Table, group, key string, meta M, data []byte) store.Change {
	return store.Change{Table: table, Group: group, Key: key, Force: true, Meta: encode(meta), Data: data}
}

func forceRemove(table store.Table, group, key string) store.Change {
	return store.Change{Table: table, Group: group, Key: key, Force: true, Delete: true}
}

// encode writes a struct as a JSON object that starts with the format's version.
func encode[M any](meta M) []byte {
	fields, _ := json.Marshal(meta) // the types of this package always marshal
	text := strconv.AppendInt([]byte(`{"format":`), formatVersion, 10)
	if len(fields) > len("{}") {
		text = append(text, ',')
	}
	return append(text, fields[1:]...)
}

// header is embedded in every Meta, to receive the version.
type header struct {
	Format int `json:"format,omitempty"`
}

// version returns the format, and clears it so that encode does not write it twice.
func (h *header) version() int {
	format := h.Format
	h.Format = 0
	return format
}

// versioned is a pointer to a Meta.
type versioned[M any] interface {
	*M
	version() int
}

func decode[M any, P versioned[M]](from store.Row) (*row[M], error) {
	r := &row[M]{Row: from}
	err := json.Unmarshal(from.Meta, &r.meta)
	if format := P(&r.meta).version(); format != formatVersion && (err == nil || format != 0) {
		err = fmt.Errorf("its format is version %d, and this build reads version %d", format, formatVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %q %q: %w: %w", from.Table, from.Group, from.Key, ErrUnreadable, err)
	}
	return r, nil
}

// rows is the answer to a query.
type rows[M any] []*row[M]

func decodeAll[M any, P versioned[M]](from []store.Row) (rows[M], error) {
	list := make(rows[M], len(from))
	for i := range from {
		var err error
		if list[i], err = decode[M, P](from[i]); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// get returns a row of the list, or one that does not exist yet.
func (list rows[M]) get(table store.Table, group, key string) *row[M] {
	for _, r := range list {
		if r.Group == group && r.Key == key {
			return r
		}
	}
	return &row[M]{Row: store.Row{Table: table, Group: group, Key: key}}
}

// selection is a query, and where its answer goes.
type selection struct {
	query store.Query
	take  func([]store.Row) error
}

// all selects the rows of a query.
func all[M any, P versioned[M]](into *rows[M], query store.Query) selection {
	return selection{query, func(from []store.Row) (err error) {
		*into, err = decodeAll[M, P](from)
		return err
	}}
}

// one selects a row without its Data.
func one[M any, P versioned[M]](into **row[M], table store.Table, group, key string) selection {
	return selection{store.Query{Table: table, Groups: []string{group}, Key: key, NoData: true}, func(from []store.Row) error {
		list, err := decodeAll[M, P](from)
		*into = list.get(table, group, key)
		return err
	}}
}

func (s selection) withData() selection {
	s.query.NoData = false
	return s
}

// in is the query for the rows of some groups, or of the whole table, without their Data.
func in(table store.Table, groups ...string) store.Query {
	return store.Query{Table: table, Groups: groups, NoData: true}
}

// read fills selections from one snapshot, and returns the database's time.
func (l *Ledger) read(ctx context.Context, selections ...selection) (time.Time, error) {
	queries := make([]store.Query, len(selections))
	for i, s := range selections {
		queries[i] = s.query
	}
	snapshot, err := l.Store.Read(ctx, queries...)
	for i := 0; err == nil && i < len(selections); i++ {
		err = selections[i].take(snapshot.Rows[i])
	}
	return snapshot.Now.UTC(), err
}

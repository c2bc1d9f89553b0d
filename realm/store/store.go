// Package store is what a realm asks of a database: tables of rows that are read
// in snapshots and written by compare-and-swap.
//
// A store knows nothing of characters, epochs or leases. The realm builds those
// on [Store.Read] and [Store.Write], once for all databases. The subpackages
// sqlite and postgres are real stores, and storetest checks any other.
package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Table names one of a store's tables, which all have the columns of a [Row].
type Table string

// The tables, with what a row's group and key hold.
const (
	Accounts   Table = "accounts"   // account
	Characters Table = "characters" // account, character
	Versions   Table = "versions"   // account, character and slot
	Letters    Table = "letters"    // account, id
	Worlds     Table = "worlds"     // type, key
	Directory  Table = "directory"  // type, key
	Nodes      Table = "nodes"      // node
	Requests   Table = "requests"   // node, subject
	Tokens     Table = "tokens"     // id
	Visitors   Table = "visitors"   // account
	Realm      Table = "realm"      // subject
)

// Tables returns every table.
func Tables() []Table {
	return []Table{Accounts, Characters, Versions, Letters, Worlds, Directory, Nodes, Requests, Tokens, Visitors, Realm}
}

// Stamp identifies the write that last set a row. Zero stands for no row.
type Stamp int64

// Row is one entry of a table.
type Row struct {
	Table Table
	// Group and Key together identify the row. Both are UTF-8 with no zero byte,
	// and Key may be empty.
	Group, Key string
	Stamp      Stamp
	// Written is the time of the write by the database's clock, to the millisecond
	// or better.
	Written time.Time
	// Meta is a JSON object, and Data is the game's. Both are kept byte for byte,
	// though empty Data may come back as nil.
	Meta, Data []byte
}

// Query selects rows of one table.
type Query struct {
	Table Table
	// Groups, if there are any, limits it to those groups. None is named twice.
	Groups []string
	// Key, if not empty, limits it to the rows with that key.
	Key string
	// NoData leaves Data out.
	NoData bool
}

// Snapshot is what a store held at one moment.
type Snapshot struct {
	// Now is that moment by the database's clock.
	Now time.Time
	// Rows has a list for each query, in the order of the bytes of group and key.
	Rows [][]Row
}

// Change sets or deletes one row.
type Change struct {
	Table      Table
	Group, Key string
	// If is the stamp that the row must have, or zero if it must not exist.
	If Stamp
	// Force sets or deletes the row whatever its stamp, and whether or not it exists.
	Force bool

	Meta, Data []byte
	// KeepData leaves the row's Data as it is. It needs an If that is not zero.
	KeepData bool
	// Delete removes the row. It needs Force or an If that is not zero.
	Delete bool
}

// ErrConflict means that a write changed nothing, because a row was not as a change
// required.
var ErrConflict = errors.New("a row was changed by someone else")

// Store is a database. It is safe for concurrent use, and neither side changes
// the bytes that it has handed to the other.
type Store interface {
	// Read answers all the queries from one snapshot, which holds every write that
	// has returned.
	Read(ctx context.Context, queries ...Query) (Snapshot, error)

	// Write makes all of the changes or none, and gives each row that it sets the
	// stamp, which is not zero. No row is named twice. When it returns nil, the
	// changes survive a loss of power.
	//
	// An error that wraps [ErrConflict] means that a condition did not hold. After any
	// other error the write may have happened, or may yet.
	Write(ctx context.Context, stamp Stamp, changes []Change) error

	Close() error
}

// Backuper is a store that can copy itself to a new file while it is in use.
type Backuper interface {
	Backup(ctx context.Context, path string) error
}

// Driver opens one sort of store.
type Driver struct {
	// Name appears in messages, such as "SQLite".
	Name string
	// Takes reports whether a value of --store is for this driver.
	Takes func(url string) bool
	// Open checks the database and brings its schema up to date. Its errors are one
	// line, and hold no password.
	Open func(ctx context.Context, url string, options Options) (Store, error)
	// Shared stores may be served by several nodes at once.
	Shared bool
}

// Options says what a store is opened for.
type Options struct {
	// Serve is set by a node. If the driver is not Shared, it must refuse while another
	// process has the store open to serve, so that a restart need not wait for a lease.
	Serve bool
	// Create allows a store that does not exist to be made.
	Create bool
}

// copyBatch is how many rows [Copy] writes at a time.
const copyBatch = 1000

// Copy writes what lasts in one store to another that is empty, and returns the
// number of rows. No node may be serving either. If it fails, empty the target
// before trying again.
func Copy(ctx context.Context, to, from Store) (rows int, err error) {
	var lasting, all []Query
	for _, table := range Tables() {
		all = append(all, Query{Table: table, NoData: true})
		if table != Nodes && table != Requests {
			lasting = append(lasting, Query{Table: table})
		}
	}
	target, err := to.Read(ctx, all...)
	if err != nil {
		return 0, fmt.Errorf("read the target: %w", err)
	}
	if held := len(slices.Concat(target.Rows...)); held > 0 {
		return 0, fmt.Errorf("the target is not empty: it holds %d rows", held)
	}
	source, err := from.Read(ctx, lasting...)
	if err != nil {
		return 0, fmt.Errorf("read the source: %w", err)
	}
	for batch := range slices.Chunk(slices.Concat(source.Rows...), copyBatch) {
		changes := make([]Change, len(batch))
		for i, row := range batch {
			changes[i] = Change{Table: row.Table, Group: row.Group, Key: row.Key, Meta: row.Meta, Data: row.Data}
		}
		if err := to.Write(ctx, 1, changes); err != nil {
			return rows, fmt.Errorf("write the target: %w", err)
		}
		rows += len(batch)
	}
	return rows, nil
}

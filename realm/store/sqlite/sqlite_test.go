package sqlite_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/sqlite"
	"github.com/foretick/foretick/realm/store/storetest"
)

var serve = store.Options{Serve: true, Create: true}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string, options store.Options) store.Store {
	t.Helper()
	s, err := sqlite.Driver.Open(t.Context(), path, options)
	must(t, err)
	return s
}

func heroes(n int) (changes []store.Change) {
	for i := range n {
		changes = append(changes, store.Change{Table: store.Characters, Group: fmt.Sprint("account ", i), Meta: []byte("{}"), Data: bytes.Repeat([]byte{1}, 500)})
	}
	return changes
}

func count(t *testing.T, s store.Store) int {
	t.Helper()
	snapshot, err := s.Read(t.Context(), store.Query{Table: store.Characters})
	must(t, err)
	return len(snapshot.Rows[0])
}

// filled returns the path of a closed store.
func filled(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "realm.db")
	s := open(t, path, serve)
	must(t, s.Write(t.Context(), 1, heroes(200)))
	must(t, s.Close())
	return path
}

func execute(t *testing.T, path, statement string) {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec(statement)
	must(t, err)
	must(t, db.Close())
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store {
		return open(t, filepath.Join(t.TempDir(), "the 100% réalm #1.db"), serve)
	})
}

func TestOneProcessServesAndCommandsShare(t *testing.T) {
	path := filled(t)
	server := open(t, path, serve)
	if _, err := sqlite.Driver.Open(t.Context(), path, serve); err == nil || !strings.Contains(err.Error(), "another process is serving it") {
		t.Errorf("a second server got %v", err)
	}
	command, backup := open(t, path, store.Options{}), filepath.Join(t.TempDir(), "backup.db")
	must(t, server.Write(t.Context(), 2, heroes(201)[200:]))
	must(t, command.(store.Backuper).Backup(t.Context(), backup))
	if err := command.(store.Backuper).Backup(t.Context(), path); err == nil {
		t.Error("a backup took the place of a file")
	}
	must(t, command.Close())
	must(t, server.Close())
	for _, path := range []string{path, backup} {
		s := open(t, path, serve)
		if got := count(t, s); got != 201 {
			t.Errorf("%s holds %d characters, want 201", path, got)
		}
		must(t, s.Close())
	}
}

func TestABadFileIsNamedAndLeftAsItIs(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, change(data), 0o600))
		}
	}
	for name, c := range map[string]struct {
		spoil func(*testing.T, string)
		want  string
	}{
		"text":      {rewrite(func([]byte) []byte { return []byte("Dear diary,\n") }), "not a realm's file"},
		"cut short": {rewrite(func(b []byte) []byte { return b[:len(b)/2] }), "damaged"},
		"scribbled": {rewrite(func(b []byte) []byte { clear(b[len(b)-8192:]); return b }), "damaged"},
		"read-only": {rewrite(func(b []byte) []byte { b[18] = 3; return b }), "read-only"}, // the version needed to write
		"newer": {func(t *testing.T, path string) {
			execute(t, path, "INSERT INTO foretick_schema (version_id, is_applied) VALUES (99, 1)")
		}, "version 99, from a newer release"},
		"foreign": {func(t *testing.T, path string) {
			must(t, os.Remove(path))
			execute(t, path, "CREATE TABLE recipes (name)")
		}, "some other program"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filled(t)
			c.spoil(t, path)
			before, _ := os.ReadFile(path)
			_, err := sqlite.Driver.Open(t.Context(), path, serve)
			if got := fmt.Sprint(err); !strings.Contains(got, c.want) || !strings.Contains(got, path) || strings.Contains(got, "\n") {
				t.Errorf("got %q, want one line with the path and %q", got, c.want)
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestACommandMakesNoFile(t *testing.T) {
	dir := t.TempDir()
	_, err := sqlite.Driver.Open(t.Context(), filepath.Join(dir, "mistyped.db"), store.Options{})
	if made, _ := os.ReadDir(dir); !strings.Contains(fmt.Sprint(err), "mistyped.db") || len(made) > 0 {
		t.Errorf("got %v, and the folder holds %v", err, made)
	}
}

func TestTheFirstVersionOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/version1.db")
	must(t, err)
	path := filepath.Join(t.TempDir(), "realm.db")
	must(t, os.WriteFile(path, sample, 0o600))
	s := open(t, path, serve)
	for _, table := range store.Tables()[:11] {
		snapshot, err := s.Read(t.Context(), store.Query{Table: table})
		must(t, err)
		want := store.Row{Table: table, Group: "ann", Key: "main", Stamp: 7, Meta: []byte(`{"a":1}`), Data: []byte{0, 255}}
		got := snapshot.Rows[0][0]
		if want.Written = got.Written; fmt.Sprint(got) != fmt.Sprint(want) || got.Written.UnixMilli() != 1_798_000_000_000 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	must(t, s.Close())
}

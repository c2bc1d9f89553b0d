package sqlite

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/realm/store"
)

// SQLite reports a database at its max_page_count as it does a full disk.
func TestAFullDiskLosesNothingAndIsRiddenOut(t *testing.T) {
	s, err := open(t.Context(), filepath.Join(t.TempDir(), "realm.db"), store.Options{Serve: true, Create: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	limit := func(pages string) {
		if _, err := s.(*file).writer.Exec("PRAGMA max_page_count = " + pages); err != nil {
			t.Fatal(err)
		}
	}
	commit := []store.Change{{Table: store.Characters, Group: "small"}, {Table: store.Characters, Group: "large", Data: make([]byte, 1<<20)}}
	limit("40")
	if err := s.Write(t.Context(), 1, commit); err == nil || errors.Is(err, store.ErrConflict) || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("got %v", err)
	}
	limit("1000")
	if err := s.Write(t.Context(), 1, commit); err != nil {
		t.Errorf("with room again, the same commit gave %v", err)
	}
}

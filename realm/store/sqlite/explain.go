package sqlite

import (
	"errors"
	"fmt"
	"os"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const damaged = "it is damaged: restore a backup"

var remedies = map[int]string{
	codes.SQLITE_BUSY:     "another process has kept it locked",
	codes.SQLITE_CANTOPEN: "it, or a file beside it, cannot be opened: check the path and its permissions",
	codes.SQLITE_CORRUPT:  damaged,
	codes.SQLITE_FULL:     "the disk is full",
	codes.SQLITE_IOERR:    "the disk is full or failing",
	codes.SQLITE_NOTADB:   "it is not a realm's file, or is damaged",
	codes.SQLITE_READONLY: "it, or its folder, is read-only",
}

// explain names the store in an error, and says what SQLite's code means for its operator.
func (s *file) explain(err error) error {
	if err == nil {
		return nil
	}
	if system, ok := errors.AsType[*os.PathError](err); ok {
		err = system.Err
	}
	const primary = 0xff // the rest of a code refines it
	if fault, ok := errors.AsType[*sqlite.Error](err); ok && remedies[fault.Code()&primary] != "" {
		err = fmt.Errorf("%s (%w)", remedies[fault.Code()&primary], fault)
	}
	return fmt.Errorf("the store %s: %w", s.path, err)
}

package local

import (
	"errors"
	"time"

	"github.com/foretick/foretick"
)

// A page runs no node, so it links none of the coding in coding.go.

type rest struct{}

var errPage = errors.New("a browser's build saves nothing")

// Check accepts anything.
func Check(any) error { return nil }

// Encode fails.
func Encode(*foretick.World, any, time.Time) ([]byte, error) { return nil, errPage }

// Decode fails.
func Decode(*foretick.World, any, []byte, time.Time, bool) error { return errPage }

// Load fails.
func (*Kept) Load(*foretick.World, []byte, time.Time) ([]string, error) { return nil, errPage }

// Save fails.
func (*Kept) Save(*foretick.World, time.Time) ([]byte, error) { return nil, errPage }

// CheckGenerated accepts anything.
func CheckGenerated(any) error { return nil }

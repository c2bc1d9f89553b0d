// Package enginetest tests server and client together, through the lab.
package enginetest

import (
	"time"

	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
)

const (
	ms     = time.Millisecond
	second = time.Second
	tick   = second / 30
)

type (
	walker = testgame.Walker
	input  = testgame.Input
)

var must = labtest.Must

func never(uint32) bool { return false }

// Package enginetest tests what belongs to server and client together: frames, and what
// each makes of datagrams that no honest peer would send.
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

package foretick_test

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

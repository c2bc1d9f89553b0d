package interest_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/testgame"
)

const (
	second = time.Second
	milli  = time.Millisecond
)

type (
	id     = foretick.EntityID
	walker = testgame.Walker
)

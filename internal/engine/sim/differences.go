package sim

import (
	"fmt"

	"github.com/foretick/foretick/wire"
)

// Differences lists how two snapshots of one kind differ in a form. The names of
// the header's fields are in brackets.
func Differences(a, b *Snapshot, form wire.Audience) []wire.Difference {
	d := a.State.Diff(nil, b.State, form)
	d = differ(d, "(exists)", a.Alive, b.Alive)
	d = differ(d, "(owner)", a.Owner, b.Owner)
	d = differ(d, "(driver)", a.Driver, b.Driver)
	d = differ(d, "(team)", a.Team, b.Team)
	d = differ(d, "(policy)", a.Policy, b.Policy)
	d = differ(d, "(teleports)", a.Teleports, b.Teleports)
	d = differ(d, "(mortal)", a.Mortal, b.Mortal)
	d = differ(d, "(expiry)", a.Expiry, b.Expiry)
	if form == wire.Server {
		d = differ(d, "(sleep)", a.Sleep, b.Sleep)
	}
	return differ(d, "(random)", a.Rand, b.Rand)
}

func differ[T comparable](dst []wire.Difference, field string, a, b T) []wire.Difference {
	if a == b {
		return dst
	}
	return append(dst, wire.Difference{Field: field, A: fmt.Sprint(a), B: fmt.Sprint(b)})
}

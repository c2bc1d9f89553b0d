// Package cooldown keeps the waits between uses of abilities and consumables.
package cooldown

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
)

// Cooldown is the wait of one ability, or of one sort of consumable.
type Cooldown struct {
	Of     content.Index
	Start  foretick.Tick
	Length foretick.Ticks
}

// Key orders a list.
func (c Cooldown) Key() content.Index { return c.Of }

// Remaining returns the ticks until it is ready.
func (c Cooldown) Remaining(now foretick.Tick) foretick.Ticks {
	return max(c.Length-now.Sub(c.Start), 0)
}

// Start returns a list with a cooldown begun, or begun again. One without a
// positive length is none.
func Start(list []Cooldown, of content.Index, now foretick.Tick, length foretick.Ticks) []Cooldown {
	if length <= 0 {
		return keyed.Delete(list, of)
	}
	return keyed.Put(list, Cooldown{Of: of, Start: now, Length: length})
}

// Left returns the ticks for which something must still wait.
func Left(list []Cooldown, of content.Index, now foretick.Tick) foretick.Ticks {
	if c, waiting := keyed.Get(list, of); waiting {
		return c.Remaining(now)
	}
	return 0
}

// Ready reports whether something has no wait left.
func Ready(list []Cooldown, of content.Index, now foretick.Tick) bool {
	return Left(list, of, now) == 0
}

// Prune returns a list without the cooldowns that are over, which would seem to
// start again when the tick wraps.
func Prune(list []Cooldown, now foretick.Tick) []Cooldown {
	for _, c := range list {
		if c.Remaining(now) == 0 {
			list = keyed.Delete(list, c.Of)
		}
	}
	return list
}

// Package report merges the hits that one victim takes in one tick.
package report

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/content"
)

// MaxSources is the number of entries after which hits lose their source.
const MaxSources = 8

// Key is what hits must share to be merged.
type Key struct {
	Source     foretick.EntityID
	Kind       uint8
	DamageType content.Index
}

// Entry is the sum of some hits.
type Entry struct {
	Key
	Amount float64
	Hits   int
}

// Add merges a hit into a victim's entries. It ignores one of no amount.
func Add(entries []Entry, key Key, amount float64) []Entry {
	if !(amount > 0) {
		return entries
	}
	i := find(entries, key)
	if i == len(entries) && i >= MaxSources {
		key = Key{Kind: key.Kind}
		i = find(entries, key)
	}
	if i == len(entries) {
		entries = append(entries, Entry{Key: key})
	}
	entries[i].Amount += amount
	entries[i].Hits++
	return entries
}

func find(entries []Entry, key Key) int {
	for i := range entries {
		if entries[i].Key == key {
			return i
		}
	}
	return len(entries)
}

// Whole returns the number to show for a positive amount: at least 1, and no more
// than fits.
func Whole(amount float64) uint32 { return uint32(min(max(math.Round(amount), 1), math.MaxUint32)) }

// Package keyed edits the lists in a game's state.
//
// A list is a plain slice of structs, sorted by the integer that their Key
// method returns, with no key twice. Saved states share their lists, so a list
// is never changed in place: [Put] and [Delete] return a changed copy, to be
// assigned to the field. When nothing changes they return the same slice, and
// Foretick then compares, saves and skips it in constant time.
//
// To read a list, range over it or call [Get].
package keyed

import "slices"

// Key is the type of a key: any integer.
type Key interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Entry is an element of a list.
type Entry[K Key] interface {
	Key() K
}

// Get returns the entry with a key, and whether there is one.
func Get[S ~[]E, E Entry[K], K Key](list S, key K) (entry E, ok bool) {
	i, ok := search(list, key)
	if ok {
		entry = list[i]
	}
	return entry, ok
}

// Put returns list with entry added, or in place of the entry with its key.
// Entries that cannot be compared with == need [PutFunc].
func Put[S ~[]E, E interface {
	Entry[K]
	comparable
}, K Key](list S, entry E) S {
	return PutFunc(list, entry, func(a, b E) bool { return a == b })
}

// PutFunc is like [Put] for entries that hold slices. It returns list itself
// if equal says that the entry is already there.
func PutFunc[S ~[]E, E Entry[K], K Key](list S, entry E, equal func(a, b E) bool) S {
	i, found := search(list, entry.Key())
	if !found {
		return slices.Concat(list[:i], S{entry}, list[i:])
	}
	if equal(list[i], entry) {
		return list
	}
	list = slices.Clone(list)
	list[i] = entry
	return list
}

// Delete returns list without the entry that has a key. An emptied list is nil.
func Delete[S ~[]E, E Entry[K], K Key](list S, key K) S {
	i, found := search(list, key)
	if !found {
		return list
	}
	return slices.Concat(list[:i], list[i+1:])
}

// search returns where key is, or else where it belongs.
func search[S ~[]E, E Entry[K], K Key](list S, key K) (int, bool) {
	low, high := 0, len(list)
	for low < high {
		if middle := (low + high) / 2; list[middle].Key() < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(list) && list[low].Key() == key
}

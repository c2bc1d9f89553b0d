package lasting

import "maps"

// Rest is the part of some data that [Decode] had no place for: fields that this
// build does not know, and entries of lists that were set aside. It never changes.
// A nil Rest is an empty one.
type Rest struct {
	fields  Record
	entries List
	// inside holds the rest of each field by its name, of each element of an array by
	// its index, and of each entry of a list by its key.
	inside map[any]*Rest
	notes  []string
}

// Notes says what was set aside, and why.
func (r *Rest) Notes() []string {
	if r == nil {
		return nil
	}
	return r.notes
}

// prune drops the branches that hold nothing, and reports whether r is one.
func (r *Rest) prune() (empty bool) {
	maps.DeleteFunc(r.inside, func(_ any, inner *Rest) bool { return inner.prune() })
	return len(r.fields)+len(r.entries)+len(r.inside)+len(r.notes) == 0
}

// within returns the rest under a key. While reading it makes one.
func within[K comparable](c *Coder, r *Rest, key K) *Rest {
	if c.reading {
		inner := new(Rest)
		r.attach(key, inner)
		return inner
	}
	if r == nil {
		return nil
	}
	return r.inside[key]
}

func (r *Rest) attach(key any, inner *Rest) {
	if r.inside == nil {
		r.inside = map[any]*Rest{}
	}
	r.inside[key] = inner
}

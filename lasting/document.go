package lasting

import (
	"maps"
	"slices"

	"github.com/foretick/foretick"
)

// Document is lasting data without the game's types, for migrations and tools. Its
// JSON form is for operators, and converts back without loss.
type Document struct {
	// Version counts the game's migrations that the data has been through.
	Version int
	Fields  Record
}

// Data is a [Record], [List], [Bool], [Int], [Uint], [Float], [Text], [Bytes] or [ID].
type Data interface {
	appendTo(out []byte) []byte
}

type (
	// Record holds the fields of a struct, by the names under which they are stored.
	Record map[string]Data
	// List holds the entries of a slice or an array.
	List []Data
	// Bool is a truth value.
	Bool bool
	// Int is an integer of any type.
	Int int64
	// Uint is an integer that is too large for an [Int].
	Uint uint64
	// Float is a finite number.
	Float float64
	// Text is a string, a duration or a deadline.
	Text string
	// Bytes is a slice of bytes, or a string that is not UTF-8.
	Bytes []byte
	// ID is the id of a thing that the data holds.
	ID foretick.UniqueID
)

func describe(d Data) string {
	switch d.(type) {
	case Record:
		return "a struct"
	case List:
		return "a list"
	case Bool:
		return "true or false"
	case Int, Uint, Float:
		return "a number"
	case Text:
		return "text"
	case Bytes:
		return "bytes"
	case ID:
		return "an id"
	}
	return "nothing"
}

// IDs returns the ids of the things that the data holds, such as a character's items.
func (d Document) IDs() []foretick.UniqueID { return appendIDs(nil, d.Fields) }

func appendIDs(ids []foretick.UniqueID, d Data) []foretick.UniqueID {
	switch d := d.(type) {
	case Record:
		for _, name := range slices.Sorted(maps.Keys(d)) {
			ids = appendIDs(ids, d[name])
		}
	case List:
		for _, entry := range d {
			ids = appendIDs(ids, entry)
		}
	case ID:
		if d != (ID{}) {
			ids = append(ids, foretick.UniqueID(d))
		}
	}
	return ids
}

// withheld is the field that [Document.Withhold] fills. No Go field has its name, so
// every build carries it along.
const withheld = "(withheld)"

// Withhold takes out the things that are held elsewhere, and returns their ids. A
// thing is the struct that has the id as a field. It moves to the field "(withheld)",
// where its id is plain text and an operator can still read it.
func (d Document) Withhold(heldElsewhere func(foretick.UniqueID) bool) []foretick.UniqueID {
	w := withholder{heldElsewhere: heldElsewhere}
	w.sift(d.Fields)
	if len(w.things) > 0 {
		earlier, _ := d.Fields[withheld].(List)
		d.Fields[withheld] = append(earlier, w.things...)
	}
	return w.ids
}

type withholder struct {
	heldElsewhere func(foretick.UniqueID) bool
	ids           []foretick.UniqueID
	things        List
}

// sift returns d without the things that are held elsewhere.
func (w *withholder) sift(d Data) Data {
	switch d := d.(type) {
	case Record:
		for _, name := range slices.Sorted(maps.Keys(d)) {
			if w.take(d[name]) {
				delete(d, name)
			} else {
				d[name] = w.sift(d[name])
			}
		}
	case List:
		kept := List{}
		for _, entry := range d {
			if !w.take(entry) {
				kept = append(kept, w.sift(entry))
			}
		}
		return kept
	}
	return d
}

// take withholds d if it is an id that is held elsewhere, or a struct that has one.
func (w *withholder) take(d Data) bool {
	taken := func(d Data) bool {
		id, ok := d.(ID)
		return ok && id != ID{} && w.heldElsewhere(foretick.UniqueID(id))
	}
	record, _ := d.(Record)
	if !taken(d) && !slices.ContainsFunc(slices.Collect(maps.Values(record)), taken) {
		return false
	}
	w.ids, w.things = appendIDs(w.ids, d), append(w.things, withIDsAsText(d))
	return true
}

func withIDsAsText(d Data) Data {
	switch d := d.(type) {
	case Record:
		for name, field := range d {
			d[name] = withIDsAsText(field)
		}
	case List:
		for i, entry := range d {
			d[i] = withIDsAsText(entry)
		}
	case ID:
		return Text(foretick.UniqueID(d).String())
	}
	return d
}

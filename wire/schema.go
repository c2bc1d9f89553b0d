package wire

import (
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"strings"
)

// formatVersion is part of every schema hash. It changes whenever the same
// schema would be coded in other bits, so that such peers refuse each other.
// Nothing that is stored depends on it.
const formatVersion = 1

// Kind says what a Schema describes, and so which numbers Flatten makes of it.
type Kind uint8

// The kinds, each with its flattened form.
const (
	KindStruct   Kind = iota // each field in turn
	KindBool                 // 0 or 1
	KindInt                  // one number: an integer of up to 32 bits, or an entity id
	KindInt64                // the high 32 bits with their sign, then the low 32
	KindFloat                // one number
	KindAngle                // radians
	KindVector               // Len numbers
	KindRotation             // x, y, z, w
	KindAim                  // yaw and pitch in radians
	KindAxis                 // one number from -1 to 1
	KindText                 // a length, then each byte
	KindBytes                // a length, then each byte
	KindArray                // each of Len elements
	KindList                 // a length, then each entry
)

// Scope is the audience that a field's tag declares.
type Scope uint8

// The scopes. The Server audience covers all of them.
const (
	Everyone      Scope = iota // no audience in the tag
	OwnerOnly                  // tagged owner
	ServerOnly                 // tagged server
	ObserversOnly              // tagged observers
	TeamOnly                   // tagged team
)

// Covers reports whether a field of this scope is coded for an audience,
// given that the struct around it is. One tagged team always is: see Codec.Conceal.
func (s Scope) Covers(to Audience) bool {
	return s == Everyone || s == TeamOnly || to == Server ||
		s == OwnerOnly && to == Owner || s == ObserversOnly && to == Observers
}

// Precision is what a tag says about a number, or about each number of a vector.
type Precision struct {
	// Step and Coarse are the spacing of values in the simulation and for
	// observers. Step 0 keeps every bit, and Coarse 0 means the same as Step.
	Step, Coarse float64
	// Bits and CoarseBits play the same parts for angles, rotations and aims.
	// For an integer, Bits is a fixed width.
	Bits, CoarseBits int
	// Min and Max bound the value, each only if its flag is set.
	Min, Max       float64
	HasMin, HasMax bool
	// Tolerance is the largest difference that Codec.Near accepts.
	Tolerance float64
	// Blend says whether the value moves smoothly between ticks.
	Blend bool
}

// Schema describes a struct or one of its fields.
type Schema struct {
	// Name is the field's name. It is empty at the root and for an element.
	Name string
	// Type is the name of a struct type, or else the underlying Go type.
	Type string
	// Tag is the field's foretick tag, as written.
	Tag   string
	Kind  Kind
	Scope Scope
	Precision
	// Len is the length of a vector or array, or the cap of a list, text or bytes.
	Len int
	// Fields holds a struct's fields, or the one element of an array or list.
	Fields []Schema

	// Keys orders two flattened entries of a list by key, and is nil for a plain slice.
	// Custom runs the game's own coding of a field on flattened values: Write codes one
	// whole, and Read appends one that was coded against last. Package field sets them,
	// for recordings and state hashes.
	Keys   interface{ Compare(a, b []float64) int } `json:"-"`
	Custom interface {
		Write(w *Writer, value []float64)
		Read(r *Reader, dst, last []float64) []float64
	} `json:"-"`
}

// Holds reports whether s, or any field within it, has a scope.
func (s Schema) Holds(scope Scope) bool {
	return s.Scope == scope || slices.ContainsFunc(s.Fields, func(f Schema) bool { return f.Holds(scope) })
}

// Option returns an option of the field's tag as it is written, such as "step=0.01"
// for "step". It is empty if the tag has no option of that name.
func (s Schema) Option(name string) string { return option(s.Tag, name) }

func option(tag, name string) string {
	for option := range strings.FieldsFuncSeq(tag, func(r rune) bool { return r == ',' || r == ' ' }) {
		if before, _, _ := strings.Cut(option, "="); before == name {
			return option
		}
	}
	return ""
}

// Hash identifies the schema and the version of the wire format. It covers
// nested codecs as they are in the running program, whichever package has them.
func (s Schema) Hash() uint64 {
	h := fnv.New64a()
	fmt.Fprintln(h, formatVersion)
	s.describe(h)
	return h.Sum64()
}

func (s Schema) describe(w io.Writer) {
	fmt.Fprintf(w, "%q %q %q %d %d %d %d\n", s.Name, s.Type, s.Tag, s.Kind, s.Scope, s.Len, len(s.Fields))
	fmt.Fprintln(w, s.Step, s.Coarse, s.Bits, s.CoarseBits, s.Min, s.Max, s.HasMin, s.HasMax, s.Tolerance, s.Blend)
	for _, f := range s.Fields {
		f.describe(w)
	}
}

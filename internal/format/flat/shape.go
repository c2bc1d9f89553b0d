// Package flat works on a game's structs without their Go types: as the numbers that
// wire.Codec.Flatten makes of them, with a schema to say what each number is.
//
// All that is stored or hashed goes through this form, so it depends neither on how
// the wire codes a struct nor on the struct still being what it was.
package flat

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/wire"
)

// Shape is a schema with what is needed to find one's way in its numbers. Methods
// trust that the numbers fit it, as those from Flatten and from this package do.
type Shape struct {
	*wire.Schema
	// GoType is Schema.Type, which a schema leaves out for the elements of an array or slice.
	GoType string
	// Parts holds a struct's fields, or the one element of an array or list.
	Parts []*Shape
	// Zero is the flattened zero value, which is all zeros. No value is shorter.
	Zero []float64
	// Fixed means that every value is as long as Zero.
	Fixed bool
	// Added means that the field is tagged added, and HoldsAdded that one within it is.
	Added, HoldsAdded bool

	// growing holds those of a struct's fields that are not Fixed.
	growing []placed
}

// placed is a field, with where it starts in its struct's zero value.
type placed struct {
	*Shape
	offset int
}

// ShapeOf describes a schema.
func ShapeOf(schema *wire.Schema) *Shape { return shapeOf(schema, schema.Type) }

func shapeOf(schema *wire.Schema, goType string) *Shape {
	s := &Shape{Schema: schema, GoType: goType, Fixed: true, Added: schema.Option("added") != ""}
	size := 0
	for i := range schema.Fields {
		partType := schema.Fields[i].Type
		if schema.Kind == wire.KindArray || schema.Kind == wire.KindList && schema.Fields[i].Kind != wire.KindStruct {
			_, partType, _ = strings.Cut(goType, "]")
		}
		part := shapeOf(&schema.Fields[i], partType)
		if !part.Fixed {
			s.growing = append(s.growing, placed{part, size})
		}
		s.Parts, s.Fixed, size = append(s.Parts, part), s.Fixed && part.Fixed, size+len(part.Zero)
		s.HoldsAdded = s.HoldsAdded || part.Added || part.HoldsAdded
	}
	switch schema.Kind {
	case wire.KindStruct:
	case wire.KindArray:
		size *= schema.Len
	case wire.KindList, wire.KindText, wire.KindBytes:
		size, s.Fixed = 1, false
	case wire.KindInt64:
		size = 2
	case wire.KindVector, wire.KindRotation, wire.KindAim:
		size = schema.Len
	default:
		size = 1
	}
	s.Zero = make([]float64, size)
	return s
}

// Cut returns the value at the start of some numbers, and those after it.
func (s *Shape) Cut(numbers []float64) (value, rest []float64) {
	size := len(s.Zero)
	if !s.Fixed {
		size = s.size(numbers)
	}
	return numbers[:size:size], numbers[size:]
}

func (s *Shape) size(numbers []float64) int {
	switch {
	case s.Fixed:
		return len(s.Zero)
	case s.Kind == wire.KindStruct:
		grown := 0
		for _, field := range s.growing {
			grown += field.size(numbers[field.offset+grown:]) - len(field.Zero)
		}
		return len(s.Zero) + grown
	case s.Kind == wire.KindText || s.Kind == wire.KindBytes:
		return 1 + int(numbers[0])
	case s.Kind == wire.KindList && s.Parts[0].Fixed:
		return 1 + int(numbers[0])*len(s.Parts[0].Zero)
	}
	count, rest := s.Open(numbers)
	for i := range count {
		rest = rest[s.Part(i).size(rest):]
	}
	return len(numbers) - len(rest)
}

// Open returns how many parts a struct, array or list has, and the numbers from its
// first part on.
func (s *Shape) Open(value []float64) (count int, parts []float64) {
	switch s.Kind {
	case wire.KindList:
		return int(value[0]), value[1:]
	case wire.KindArray:
		return s.Len, value
	default:
		return len(s.Parts), value
	}
}

// Part returns the shape of a struct's field, or of any element of an array or list.
func (s *Shape) Part(i int) *Shape {
	if s.Kind == wire.KindStruct {
		return s.Parts[i]
	}
	return s.Parts[0]
}

// Compound reports whether s is a struct, an array or a list.
func (s *Shape) Compound() bool {
	return s.Kind == wire.KindStruct || s.Kind == wire.KindArray || s.Kind == wire.KindList
}

// Integer returns the width and signedness of an integer's Go type.
func (s *Shape) Integer() (width int, signed bool) {
	name, unsigned := strings.CutPrefix(s.GoType, "u")
	width, err := strconv.Atoi(strings.TrimPrefix(name, "int"))
	if err != nil || width < 8 || width > 64 {
		width = 64
	}
	return width, !unsigned
}

// Equal compares two values bit for bit.
func Equal(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

package flat

import (
	"fmt"
	"reflect"

	"github.com/foretick/foretick/wire"
)

// The engine's own structs, such as an entity's header, are stored as a game's are, so
// that they too can gain fields. They have no generated codec, so this file reflects on
// them. It takes exported fields that are numbers, booleans, strings, arrays or structs.

// SchemaOf describes one of the engine's structs. It panics on a field of another type.
func SchemaOf[T any]() *wire.Schema {
	s := plainSchema(reflect.TypeFor[T]())
	return &s
}

func plainSchema(t reflect.Type) wire.Schema {
	s, zero := wire.Schema{Type: t.Kind().String()}, reflect.Zero(t)
	switch {
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if f.IsExported() {
				field := plainSchema(f.Type)
				field.Name = f.Name
				s.Fields = append(s.Fields, field)
			}
		}
	case t.Kind() == reflect.Array:
		element := plainSchema(t.Elem())
		s.Kind, s.Len, s.Fields = wire.KindArray, t.Len(), []wire.Schema{element}
		s.Type = fmt.Sprintf("[%d]%s", t.Len(), element.Type)
	case t.Kind() == reflect.Bool:
		s.Kind = wire.KindBool
	case t.Kind() == reflect.String:
		s.Kind = wire.KindText
	case zero.CanFloat():
		s.Kind = wire.KindFloat
	case (zero.CanInt() || zero.CanUint()) && wide(t):
		s.Kind = wire.KindInt64
	case zero.CanInt() || zero.CanUint():
		s.Kind = wire.KindInt
	default:
		panic(fmt.Sprintf("a field of type %v cannot be recorded", t))
	}
	return s
}

func wide(t reflect.Type) bool { return t.Bits() == 64 }

// Flatten appends one of the engine's structs as numbers.
func Flatten[T any](dst []float64, v *T) []float64 { return flatten(dst, reflect.ValueOf(v).Elem()) }

func flatten(dst []float64, v reflect.Value) []float64 {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				dst = flatten(dst, field)
			}
		}
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			dst = flatten(dst, v.Index(i))
		}
	case v.Kind() == reflect.String:
		dst = append(dst, float64(v.Len()))
		for _, b := range []byte(v.String()) {
			dst = append(dst, float64(b))
		}
	case v.Kind() == reflect.Bool && v.Bool():
		dst = append(dst, 1)
	case v.Kind() == reflect.Bool:
		dst = append(dst, 0)
	case v.CanFloat():
		dst = append(dst, v.Float())
	case v.CanInt() && wide(v.Type()):
		dst = append(dst, float64(v.Int()>>32), float64(uint32(v.Int())))
	case v.CanInt():
		dst = append(dst, float64(v.Int()))
	case wide(v.Type()):
		dst = append(dst, float64(v.Uint()>>32), float64(uint32(v.Uint())))
	default:
		dst = append(dst, float64(v.Uint()))
	}
	return dst
}

// Unflatten reverses [Flatten], from numbers that fit the shape of T.
func Unflatten[T any](numbers []float64) (v T) {
	unflatten(reflect.ValueOf(&v).Elem(), numbers)
	return v
}

func unflatten(v reflect.Value, src []float64) (rest []float64) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				src = unflatten(field, src)
			}
		}
		return src
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			src = unflatten(v.Index(i), src)
		}
		return src
	case v.Kind() == reflect.String:
		text := make([]byte, int(src[0]))
		for i := range text {
			text[i] = byte(src[1+i])
		}
		v.SetString(string(text))
		return src[1+len(text):]
	case v.Kind() == reflect.Bool:
		v.SetBool(src[0] != 0)
		return src[1:]
	case v.CanFloat():
		v.SetFloat(src[0])
		return src[1:]
	}
	n := int64(src[0])
	if wide(v.Type()) {
		n, src = n<<32|int64(src[1]), src[1:]
	}
	if v.CanInt() {
		v.SetInt(n)
	} else {
		v.SetUint(uint64(n))
	}
	return src[1:]
}

package gen

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// builtinKind recognises the types that have a codec of their own in wire/field.
func builtinKind(t types.Type) (kind, bool) {
	for _, b := range []struct {
		path, name string
		kind       kind
	}{
		{dmathPath, "Vec2", kindVec2},
		{dmathPath, "Vec3", kindVec3},
		{dmathPath, "Quat", kindRotation},
		{wirePath, "Aim", kindAim},
		{wirePath, "Axis", kindAxis},
		{simPath, "EntityID", kindID},
	} {
		if isNamed(t, b.path, b.name) {
			return b.kind, true
		}
	}
	return "", false
}

func basicKind(b *types.Basic) (kind, bool) {
	switch info := b.Info(); {
	case info&types.IsBoolean != 0:
		return kindBool, true
	case isInteger(b):
		return kindInt, true
	case info&types.IsFloat != 0:
		return kindFloat, true
	case info&types.IsString != 0:
		return kindText, true
	}
	return "", false
}

func isNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func isInteger(t types.Type) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&types.IsInteger != 0 && b.Kind() != types.Uintptr
}

func isSigned(t types.Type) bool { return t.Underlying().(*types.Basic).Info()&types.IsUnsigned == 0 }

// widthOf returns the bits of a number on the 64-bit platforms that Foretick runs on.
func widthOf(t types.Type) int { return 8 * int(types.SizesFor("gc", "wasm").Sizeof(t)) }

// method returns an exported method that can be called on a value of type t, or nil.
func method(t types.Type, name string) *types.Func {
	object, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	f, _ := object.(*types.Func)
	return f
}

// soleResult returns T for a func() T, and otherwise the invalid type.
func soleResult(f *types.Func) types.Type {
	if s := f.Signature(); s.Params().Len() == 0 && s.Results().Len() == 1 {
		return s.Results().At(0).Type()
	}
	return types.Typ[types.Invalid]
}

// returnsCodecOf reports whether f is a func() *wire.Codec[t]. A method that is
// promoted from an embedded struct returns the codec of that struct instead.
func returnsCodecOf(f *types.Func, t types.Type) bool {
	pointer, ok := types.Unalias(soleResult(f)).(*types.Pointer)
	return ok && isNamed(pointer.Elem(), wirePath, "Codec") &&
		types.Identical(types.Unalias(pointer.Elem()).(*types.Named).TypeArgs().At(0), t)
}

// canImport applies the go command's rule for internal packages.
func canImport(from, path string) bool {
	i := strings.LastIndex(path+"/", "/internal/")
	return i < 0 || strings.HasPrefix(strings.TrimSuffix(from, "_test")+"/", path[:i+1])
}

// schemaType spells t for wire.Schema.Type, as wire.Check spells it by reflection.
func schemaType(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return "[]" + schemaType(u.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", u.Len(), schemaType(u.Elem()))
	case *types.Struct:
		if named, ok := types.Unalias(t).(*types.Named); ok {
			return named.Obj().Name()
		}
		return ""
	case *types.Basic:
		return types.Typ[u.Kind()].Name() // uint8 for byte
	default:
		return "reference"
	}
}

// holdsTeamFields reports whether a struct within t has a field tagged team.
func holdsTeamFields(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Array:
		return holdsTeamFields(u.Elem(), seen)
	case *types.Slice:
		return holdsTeamFields(u.Elem(), seen)
	case *types.Struct:
		for i := range u.NumFields() {
			options := splitTag(reflect.StructTag(u.Tag(i)).Get("foretick"))
			if slices.Contains(options, "team") || !slices.Contains(options, "-") && holdsTeamFields(u.Field(i).Type(), seen) {
				return true
			}
		}
	}
	return false
}

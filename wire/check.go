package wire

import (
	"fmt"
	"reflect"
	"strings"
)

// Check reports whether T still has the fields and tags that c was generated
// from. It uses reflection, so call it once, at start-up.
func Check[T any](c *Codec[T]) error {
	t := reflect.TypeFor[T]()
	change := findChange(t, &c.Schema, "")
	if change == "" && c.Conceal == nil && c.Schema.Holds(TeamOnly) {
		change = "a struct within it has gained a field tagged team"
	}
	if change != "" {
		return fmt.Errorf("%s has changed since foretick gen ran: run go generate (%s)", t, change)
	}
	return nil
}

// findChange describes the first way in which t differs from s, if there is one.
func findChange(t reflect.Type, s *Schema, path string) string {
	switch s.Kind {
	case KindArray, KindList:
		return findChange(t.Elem(), &s.Fields[0], path)
	case KindStruct:
		return findFieldChange(t, s.Fields, path)
	default:
		return ""
	}
}

func findFieldChange(t reflect.Type, known []Schema, path string) string {
	for i := range t.NumField() {
		f := t.Field(i)
		name, tag := joinPath(path, f.Name), f.Tag.Get("foretick")
		switch {
		case tag == "-" || f.Name == "_":
			continue
		case len(known) == 0 || known[0].Name != f.Name:
			if addedToLibrary(t, tag) {
				continue
			}
			return name + " is new or has moved"
		case known[0].Tag != tag:
			return name + " has another tag"
		case known[0].Type != typeName(f.Type):
			return name + " has another type"
		}
		if change := findChange(f.Type, &known[0], name); change != "" {
			return change
		}
		known = known[1:]
	}
	if len(known) > 0 {
		return joinPath(path, known[0].Name) + " is gone"
	}
	return ""
}

// addedToLibrary reports a field that one of Foretick's own structs has gained. Code
// that an earlier release generated for that struct stays good, and leaves it out.
func addedToLibrary(t reflect.Type, tag string) bool {
	module := strings.TrimSuffix(reflect.TypeFor[Schema]().PkgPath(), "/wire")
	inLibrary := t.PkgPath() == module || strings.HasPrefix(t.PkgPath(), module+"/")
	return inLibrary && option(tag, "added") != ""
}

// typeName spells t as the generator spells Schema.Type.
func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "[]" + typeName(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), typeName(t.Elem()))
	case reflect.Struct:
		name, _, _ := strings.Cut(t.Name(), "[")
		return name
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface, reflect.UnsafePointer:
		return "reference"
	default:
		return t.Kind().String()
	}
}

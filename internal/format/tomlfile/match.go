package tomlfile

import (
	"encoding"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// match checks that what the file holds here, under key, fits the type t. The
// decoder alone would ignore the case of keys, drop the surplus of an array
// and speak of Go types in its errors.
func (p Place) match(key string, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	want, found := kindFor(t), p.node.kind
	switch {
	case want == unstable.Invalid, want == unstable.Float && found == unstable.Integer:
		return nil
	case want == unstable.Array && found == unstable.Table:
		return p.Errorf("%s must be a list, not a table; a list of tables is written [[%[1]s]] or [{...}]", key)
	case want != found:
		return p.Errorf("%s must be %s, not %s", key, describe(want), describe(found))
	case want == unstable.Array:
		return p.matchElements(key, t)
	case want == unstable.Table:
		return p.matchKeys(t)
	}
	return nil
}

func (p Place) matchElements(key string, t reflect.Type) error {
	if t.Kind() == reflect.Array && t.Len() != len(p.node.elements) {
		return p.Errorf("%s must have %d values, not %d", key, t.Len(), len(p.node.elements))
	}
	for _, element := range p.node.elements {
		if err := p.at(element).match("an element of "+key, t.Elem()); err != nil {
			return err
		}
	}
	return nil
}

func (p Place) matchKeys(t reflect.Type) error {
	names, types := fields(t)
	for _, key := range p.Keys() {
		valueType := types[key]
		if t.Kind() == reflect.Map {
			valueType = t.Elem()
		}
		if valueType == nil {
			return p.Key(key).Errorf("unknown key %q%s", key, Hint(key, names))
		}
		if err := p.Key(key).match(key, valueType); err != nil {
			return err
		}
	}
	return nil
}

// fields returns the keys that a struct accepts, and their types.
func fields(t reflect.Type) (names []string, types map[string]reflect.Type) {
	if t.Kind() != reflect.Struct {
		return nil, nil
	}
	types = make(map[string]reflect.Type)
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if !field.IsExported() || name == "-" || field.Anonymous && name == "" {
			continue
		}
		if name == "" {
			name = strings.ToLower(field.Name)
		}
		names = append(names, name)
		types[name] = field.Type
	}
	return names, types
}

// kindFor returns the kind of value that t holds, or Invalid if it holds any.
func kindFor(t reflect.Type) unstable.Kind {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return unstable.Integer
	case zero.CanFloat():
		return unstable.Float
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return unstable.Table
	case reflect.Slice, reflect.Array:
		return unstable.Array
	case reflect.String:
		return unstable.String
	case reflect.Bool:
		return unstable.Bool
	}
	return unstable.Invalid
}

func describe(kind unstable.Kind) string {
	switch kind {
	case unstable.Table:
		return "a table"
	case unstable.Array:
		return "a list"
	case unstable.String:
		return "text in quotes"
	case unstable.Bool:
		return "true or false"
	case unstable.Integer:
		return "a whole number"
	case unstable.Float:
		return "a decimal number"
	}
	return "a date or time"
}

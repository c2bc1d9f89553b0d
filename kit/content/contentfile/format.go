package contentfile

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
)

// format maps the structs of package content to the tables of a file. The
// loader and the schema both read it, so they cannot disagree.
type format struct {
	notes map[string]note
	known map[reflect.Type][]key
}

func newFormat() format { return format{notes(), map[reflect.Type][]key{}} }

// key is a field of a struct, as a file has it.
type key struct {
	name  string
	index int
	holds reflect.Type
	note
}

func (f format) sections() []key { return f.keys(reflect.TypeFor[content.Definitions]()) }

func (f format) keys(t reflect.Type) []key {
	if f.known[t] == nil {
		for field := range t.Fields() {
			name := snakeCase(field.Name)
			if t == reflect.TypeFor[content.Definitions]() {
				name = singular(name)
			}
			f.known[t] = append(f.known[t], key{name, field.Index[0], field.Type, f.notes[t.Name()+"."+field.Name]})
		}
	}
	return f.known[t]
}

func findKey(keys []key, name string) (key, bool) {
	if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
		return keys[i], true
	}
	return key{}, false
}

func keyNames(keys []key) []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

func singular(plural string) string {
	if stem, ok := strings.CutSuffix(plural, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(plural, "s")
}

// form is the way in which a type is written.
type form int

const (
	noForm       form = iota
	textForm          // "fire"
	switchForm        // true
	wholeForm         // 3
	numberForm        // 2.5
	durationForm      // "1.5s"
	vectorForm        // [2, 1, 2]
	listForm          // [a, b]
	tableForm         // { key = value }
	pairsForm         // { mana = 20 }, for a list of structs of a name and a number
	paramsForm        // { gold = 5, sound = "coin" }
)

func formOf(t reflect.Type) form {
	switch t {
	case reflect.TypeFor[time.Duration]():
		return durationForm
	case reflect.TypeFor[dmath.Vec3]():
		return vectorForm
	case reflect.TypeFor[content.Params]():
		return paramsForm
	case reflect.TypeFor[[]content.Cost](), reflect.TypeFor[[]content.Bonus](),
		reflect.TypeFor[[]content.Base](), reflect.TypeFor[[]content.Scaling]():
		return pairsForm
	}
	switch t.Kind() {
	case reflect.String:
		return textForm
	case reflect.Bool:
		return switchForm
	case reflect.Int:
		return wholeForm
	case reflect.Float64:
		return numberForm
	case reflect.Slice:
		return listForm
	case reflect.Struct, reflect.Pointer:
		return tableForm
	}
	return noForm
}

// hasShortForm reports whether a name alone may stand for a struct that has it
// as its first field.
func hasShortForm(t reflect.Type) bool {
	return t == reflect.TypeFor[content.Known]() || t == reflect.TypeFor[content.Stack]()
}

// choicesOf returns the words of a type that has a fixed list of them.
func choicesOf(t reflect.Type) []string {
	method := reflect.Zero(t).MethodByName("Choices")
	if !method.IsValid() {
		return nil
	}
	var words []string
	for _, choice := range method.Call(nil)[0].Seq2() {
		words = append(words, choice.String())
	}
	return words
}

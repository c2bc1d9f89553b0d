package contentfile

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/tomlfile"
	"github.com/foretick/foretick/kit/content"
)

// value is one part of a definition, on its way from a file into a field.
type value struct {
	*loader
	source *source
	data   any // as the TOML parser gives it
	place  tomlfile.Place
	// field is its path as the compiler spells it, and path as the file does.
	field, path string
	// around holds the keys of the tables that enclose it.
	around []key
}

// key returns a value of this table.
func (v value) key(name string) value {
	table, _ := v.data.(map[string]any)
	v.data, v.place = table[name], v.place.Key(name)
	v.field, v.path = dotted(v.field, name), dotted(v.path, name)
	return v
}

// element returns a value of this list.
func (v value) element(i int) value {
	v.data, v.place = v.data.([]any)[i], v.place.Index(i)
	v.field, v.path = fmt.Sprintf("%s[%d]", v.field, i), fmt.Sprintf("%s[%d]", v.path, i)
	return v
}

// as returns the value as the source of another field.
func (v value) as(field string) value {
	v.field = field
	return v
}

func dotted(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func (v value) spot() spot { return spot{v.place.Line(), v.path} }

// record lets the compiler's faults in the field find this value's line.
func (v value) record() { v.source.spots[v.field] = v.spot() }

func (v value) fail(format string, args ...any) {
	v.source.faulty[v.field] = true
	v.faults = append(v.faults, v.source.fault(v.spot(), fmt.Sprintf(format, args...)))
}

// expect reports a value of the wrong type.
func (v value) expect(wanted string) { v.fail("must be %s, not %s", wanted, describe(v.data)) }

func describe(data any) string {
	switch data := data.(type) {
	case map[string]any:
		return "a table"
	case []any:
		return "a list"
	case string:
		return fmt.Sprintf("the text %.40q", data)
	case bool, int64, float64:
		return fmt.Sprint(data)
	}
	return "a date or time"
}

func (v value) decode(target reflect.Value) {
	v.record()
	switch t := target.Type(); formOf(t) {
	case durationForm:
		v.duration(target)
	case vectorForm:
		v.vector(target)
	case paramsForm:
		v.params(target)
	case pairsForm:
		v.pairs(target)
	case listForm:
		v.list(target)
	case tableForm:
		if t.Kind() == reflect.Pointer {
			target.Set(reflect.New(t.Elem()))
		}
		v.table(reflect.Indirect(target))
	case textForm:
		v.text(target)
	case switchForm:
		on, ok := v.data.(bool)
		if !ok {
			v.expect("true or false, without quotes")
		}
		target.SetBool(on)
	case wholeForm:
		target.SetInt(v.whole())
	case numberForm:
		target.SetFloat(v.number())
	}
}

func (v value) text(target reflect.Value) {
	text, ok := v.data.(string)
	switch {
	case !ok:
		v.expect("text in quotes")
	case strings.TrimSpace(text) != text || hasInvisible(text):
		v.fail("%+.70q has a space at one end or an invisible character: remove it", text)
	}
	target.SetString(strings.TrimSpace(text))
}

// hasInvisible reports whether text could pass for another. It allows the characters
// that join emoji or shape the letters of a script, where they follow one outside ASCII.
func hasInvisible(text string) bool {
	var before rune
	for _, r := range text {
		const firstTag, lastTag = 0xE0020, 0xE007F // these spell the region of a flag
		joins := unicode.Is(unicode.Join_Control, r) || r >= firstTag && r <= lastTag
		if !unicode.IsPrint(r) && (!joins || before <= unicode.MaxASCII) {
			return true
		}
		before = r
	}
	return false
}

func (v value) number() float64 {
	switch number := v.data.(type) {
	case int64:
		return float64(number)
	case float64:
		return number
	case string:
		if _, err := strconv.ParseFloat(strings.TrimSuffix(number, "%"), 64); err == nil {
			v.expect("a number without quotes or units")
			return 0
		}
	}
	v.expect("a number")
	return 0
}

func (v value) whole() int64 {
	number := v.number()
	switch {
	case number != math.Trunc(number):
		v.expect("a whole number")
	case math.Abs(number) > content.MaxNumber:
		v.fail("is %v, and no number may be further from zero than %d", v.data, content.MaxNumber)
	default:
		return int64(number)
	}
	return 0
}

func (v value) duration(target reflect.Value) {
	switch data := v.data.(type) {
	case int64, float64:
		v.fail("%s", needsUnit(fmt.Sprint(data)))
	case string:
		d, err := parseDuration(data)
		if err != nil {
			v.fail("%v", err)
		}
		target.Set(reflect.ValueOf(d))
	default:
		v.expect(`a duration such as "1.5s"`)
	}
}

func (v value) vector(target reflect.Value) {
	if list, _ := v.data.([]any); len(list) != 3 {
		v.fail("must be a list of three numbers, as in [2, 1, 2]")
		return
	}
	at := func(i int) float64 { return v.element(i).as(v.field).number() }
	target.Set(reflect.ValueOf(dmath.Vec3{X: at(0), Y: at(1), Z: at(2)}))
}

func (v value) list(target reflect.Value) {
	switch data := v.data.(type) {
	case []any:
		target.Set(reflect.MakeSlice(target.Type(), len(data), len(data)))
		for i := range data {
			v.element(i).decode(target.Index(i))
		}
	case map[string]any:
		v.expect("a list, written [{ ... }] or under [[double brackets]]")
	default:
		v.expect("a list in [brackets]")
	}
}

// pairs reads { mana = 20 } into a list of structs of a name and a number.
func (v value) pairs(target reflect.Value) {
	keys := v.format.keys(target.Type().Elem())
	if _, ok := v.data.(map[string]any); !ok {
		v.expect(fmt.Sprintf("a table written { %s = %s }", strings.ToUpper(keys[0].name), strings.ToUpper(keys[1].name)))
		return
	}
	for i, name := range v.place.Keys() {
		target.Set(reflect.Append(target, reflect.Zero(target.Type().Elem())))
		pair, field := target.Index(i), fmt.Sprintf("%s[%d].", v.field, i)
		pair.Field(0).SetString(name)
		v.key(name).as(field + keys[0].name).record()
		v.key(name).as(field + keys[1].name).decode(pair.Field(1))
	}
}

func (v value) params(target reflect.Value) {
	if _, ok := v.data.(map[string]any); !ok {
		v.expect("a table written { NAME = VALUE }")
		return
	}
	var params content.Params
	for _, name := range v.place.Keys() {
		param, entry := content.Param{Name: name}, v.key(name)
		entry.record()
		switch data := entry.data.(type) {
		case string:
			param.Text = data
		case int64, float64:
			param.Number = entry.number()
		default:
			entry.expect("a number or text")
		}
		params = append(params, param)
	}
	target.Set(reflect.ValueOf(params))
}

func (v value) table(target reflect.Value) {
	keys := v.format.keys(target.Type())
	if _, ok := v.data.(string); ok && hasShortForm(target.Type()) {
		v.as(dotted(v.field, keys[0].name)).decode(target.Field(0))
		return
	}
	if _, ok := v.data.(map[string]any); !ok {
		v.expect(fmt.Sprintf("a table such as { %s = ... }", keys[0].name))
		return
	}
	for _, name := range v.place.Keys() {
		k, known := findKey(keys, name)
		if !known {
			v.unknown(name, keys)
			continue
		}
		entry := v.key(name)
		entry.around = slices.Concat(v.around, keys)
		entry.decode(target.Field(k.index))
		if k.zero != "" && target.Field(k.index).IsZero() && !v.source.faulty[entry.field] {
			entry.fail("cannot be 0; leave it out for %s", k.zero)
		}
	}
	v.require(keys)
}

// require reports the missing keys that the compiler would take for zero. It
// reports a missing name itself, with the choices.
func (v value) require(keys []key) {
	for _, k := range keys {
		entry := v.key(k.name)
		switch excuse := v.key(k.unless).data; {
		case !k.required, formOf(k.holds) == textForm, entry.data != nil, v.source.faulty[entry.field]:
		case k.unless == "":
			entry.fail("is missing")
		case (excuse == nil || excuse == false) && !v.source.faulty[dotted(v.field, k.unless)]:
			entry.fail("is missing: give it, or set %s = true", k.unless)
		}
	}
}

func (v value) unknown(name string, keys []key) {
	hint := tomlfile.Hint(name, keyNames(keys))
	for _, k := range keys {
		if strings.Contains(hint, strconv.Quote(k.name)) && v.key(k.name).data == nil {
			v.source.faulty[dotted(v.field, k.name)] = true // misspelt, and so not missing too
		}
	}
	if _, misplaced := findKey(v.around, name); misplaced {
		hint = "; if it belongs to an enclosing table, move it above this one's header" + hint
	}
	if name == versionKey {
		hint = "; move it to the top of the file"
	}
	hint = cmp.Or(hint, "; docs/content.md lists the keys")
	at := spot{v.place.Key(name).Line(), v.path}
	v.faults = append(v.faults, v.source.fault(at, fmt.Sprintf("unknown key %q%s", name, hint)))
}

package contentfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/foretick/foretick/internal/format/tomlfile"
	"github.com/foretick/foretick/kit/content"
)

// loader gathers the definitions of many files, and remembers where each came from.
type loader struct {
	format      format
	definitions content.Definitions
	sources     map[definitionKey]*source
	faults      Faults
	// incomplete is set once a definition could not be read at all, after which
	// a reference that finds nothing proves nothing.
	incomplete bool
}

type definitionKey struct {
	section  content.Section
	position int
}

// source is where one definition was written. Its maps are keyed by the paths
// that [content.Fault] uses, and the empty path is the whole definition.
type source struct {
	file    string
	section content.Section
	name    string
	spots   map[string]spot
	faulty  map[string]bool
}

// spot is the line of a field, and its path as the file spells it.
type spot struct {
	line int
	path string
}

func newLoader(inGo []content.Definitions) *loader {
	l := &loader{format: newFormat(), sources: map[definitionKey]*source{}}
	for _, given := range inGo {
		add(&l.definitions, given)
	}
	return l
}

// add names each section, because reflect.AppendSlice hides from the compiler
// that the lists inside a definition outlive the caller's stack frame.
func add(d *content.Definitions, more content.Definitions) {
	d.Attributes = append(d.Attributes, more.Attributes...)
	d.DamageTypes = append(d.DamageTypes, more.DamageTypes...)
	d.Buffs = append(d.Buffs, more.Buffs...)
	d.Items = append(d.Items, more.Items...)
	d.Abilities = append(d.Abilities, more.Abilities...)
	d.Modules = append(d.Modules, more.Modules...)
	d.Creatures = append(d.Creatures, more.Creatures...)
	d.DropTables = append(d.DropTables, more.DropTables...)
	d.EquipmentSlots = append(d.EquipmentSlots, more.EquipmentSlots...)
	d.CustomKeys = append(d.CustomKeys, more.CustomKeys...)
	d.CustomActions = append(d.CustomActions, more.CustomActions...)
	d.CustomConditions = append(d.CustomConditions, more.CustomConditions...)
}

func (l *loader) list(section key) reflect.Value {
	return reflect.ValueOf(&l.definitions).Elem().Field(section.index)
}

// lose reports a file or folder that cannot be read.
func (l *loader) lose(file string, err error) { l.loseAt(file, 0, "%v", err) }

func (l *loader) loseAt(file string, line int, format string, args ...any) {
	l.incomplete = true
	l.faults = append(l.faults, Fault{file, line, fmt.Sprintf(format, args...)})
}

func (l *loader) parse(file string, data []byte) {
	text, err := tomlfile.Text(data)
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = errors.New("the file is empty, perhaps from a failed save: restore or delete it")
	}
	if err != nil {
		l.lose(file, err)
		return
	}
	text = norm.NFC.Bytes(text) // names that look alike must get the same id
	var document map[string]any
	root, err := tomlfile.Decode("", text, &document)
	if err != nil {
		line, message := explainSyntax(err, text)
		l.loseAt(file, line, "%s", message)
		return
	}
	if problem := checkVersion(document[versionKey]); problem != "" {
		l.loseAt(file, root.Key(versionKey).Line(), "%s", problem)
		return
	}
	sections := l.format.sections()
	for _, name := range root.Keys() {
		if name == versionKey {
			continue
		}
		if section, ok := findKey(sections, name); ok {
			l.readSection(file, section, document[name], root.Key(name))
			continue
		}
		l.loseAt(file, root.Key(name).Line(), "unknown section %q%s", name, hintSection(name, document[name], sections))
	}
}

const versionKey = "version"

func checkVersion(stated any) (problem string) {
	switch version, whole := stated.(int64); {
	case stated == nil:
	case !whole || version < 1:
		return fmt.Sprintf("version is that of the file format, a whole number without quotes: write version = %d", formatVersion)
	case version > formatVersion:
		return fmt.Sprintf("the file is in format version %d, and this build reads up to version %d: update Foretick", version, formatVersion)
	}
	return ""
}

func hintSection(name string, data any, sections []key) string {
	if singular, ok := strings.CutSuffix(name, "ies"); ok {
		name = singular + "y"
	}
	switch data.(type) {
	case []any, map[string]any:
		return tomlfile.Hint(name, keyNames(sections))
	}
	return "; a key other than version goes under a header such as [[ability]]"
}

func (l *loader) readSection(file string, section key, data any, place tomlfile.Place) {
	entries, ok := data.([]any)
	if !ok {
		l.loseAt(file, place.Line(), `start each %s with [[%[1]s]], in double brackets, and give it a line name = "..."`, section.name)
		return
	}
	list := l.list(section)
	for i, entry := range entries {
		table, _ := entry.(map[string]any)
		name, _ := table["name"].(string)
		l.incomplete = l.incomplete || name == ""
		from := &source{file: file, section: content.Section(section.name), name: name, spots: map[string]spot{}, faulty: map[string]bool{}}
		l.sources[definitionKey{from.section, list.Len()}] = from

		target := reflect.New(list.Type().Elem())
		if attribute, ok := target.Interface().(*content.Attribute); ok {
			*attribute = standardAttribute(name)
		}
		value{loader: l, source: from, data: entry, place: place.Index(i)}.decode(target.Elem())
		list.Set(reflect.Append(list, target.Elem()))
	}
}

// standardAttribute returns what a definition starts as, so that a file can
// change one key of a standard attribute without zeroing the rest.
func standardAttribute(name string) content.Attribute {
	for _, standard := range content.StandardAttributes() {
		if standard.Name == name {
			return standard
		}
	}
	return content.Attribute{}
}

func (l *loader) compile() (*content.Content, error) {
	compiled, err := content.Compile(l.definitions)
	faults, ok := errors.AsType[content.Faults](err)
	if err != nil && !ok {
		return nil, err
	}
	for _, fault := range faults {
		l.locate(fault)
	}
	if len(l.faults) > 0 {
		return nil, l.faults.sorted()
	}
	return compiled, nil
}

// locate reports a fault of the compiler at its line, unless it may only be the
// echo of one that has been reported.
func (l *loader) locate(f content.Fault) {
	if l.incomplete && l.isUnknownReference(f) {
		return
	}
	from := l.sources[definitionKey{f.Section, f.Position}]
	if from == nil {
		l.faults = append(l.faults, Fault{Message: f.Error()})
		return
	}
	if slices.ContainsFunc(lineage(f.Field), func(path string) bool { return from.faulty[path] }) {
		return
	}
	message := f.Message
	if f.Suggestion != "" {
		message += fmt.Sprintf("; did you mean %q?", f.Suggestion)
	}
	if f.Field == "name" {
		message += l.namesake(f)
	}
	l.faults = append(l.faults, from.fault(from.find(f.Field), message))
}

func (l *loader) isUnknownReference(f content.Fault) bool {
	return slices.ContainsFunc(l.format.sections(), func(section key) bool {
		what := strings.ReplaceAll(strings.TrimPrefix(section.name, "custom_"), "_", " ")
		return strings.HasPrefix(f.Message, "there is no "+what+" ")
	})
}

// namesake says where the name of a definition was first used, if it was.
func (l *loader) namesake(f content.Fault) string {
	for position := range f.Position {
		if first := l.sources[definitionKey{f.Section, position}]; first != nil && first.name == f.Name && f.Name != "" {
			return fmt.Sprintf("; the first is at %s:%d", first.file, first.find("name").line)
		}
	}
	return ""
}

// find returns the spot of a field. One that the file leaves out gets the line
// of whatever would hold it.
func (s *source) find(field string) spot {
	for _, path := range lineage(field) {
		if at, ok := s.spots[path]; ok {
			return spot{at.line, at.path + field[len(path):]}
		}
	}
	return spot{path: field}
}

// lineage returns a path and all that hold it: "a[0].b", "a[0]", "a" and "".
func lineage(path string) []string {
	paths := []string{path}
	for path != "" {
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
		paths = append(paths, path)
	}
	return paths
}

func (s *source) fault(at spot, message string) Fault {
	subject := string(s.section)
	if s.name != "" {
		subject += fmt.Sprintf(" %q", s.name)
	}
	if at.path != "" {
		subject += ": " + at.path
	}
	return Fault{s.file, at.line, subject + ": " + message}
}

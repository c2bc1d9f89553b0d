package contentfile

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/kit/content"
)

var update = flag.Bool("update", false, "rewrite schema.json and the keys in docs/content.md")

const manual = "../../../docs/content.md"

// tables returns every struct that is written as a table, the sections first.
func tables(f format) []reflect.Type {
	all := []reflect.Type{reflect.TypeFor[content.Definitions]()}
	for done := 0; done < len(all); {
		for _, k := range f.keys(all[done]) {
			if t := innermost(k.holds); formOf(t) == tableForm && !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
		done++
	}
	return all
}

func innermost(t reflect.Type) reflect.Type {
	for formOf(t) == listForm || t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func TestEveryFieldHasAFormAndANote(t *testing.T) {
	f, unused := newFormat(), notes()
	for _, table := range tables(f) {
		for _, k := range f.keys(table) {
			name := table.Name() + "." + table.Field(k.index).Name
			if k.description == "" || formOf(innermost(k.holds)) == noForm {
				t.Errorf("%s needs a line in notes.go, and a type that formOf knows", name)
			}
			if formOf(k.holds) == pairsForm && k.holds.Elem().NumField() != 2 {
				t.Errorf("%s is no longer a list of pairs", name)
			}
			delete(unused, name)
		}
	}
	for name := range unused {
		t.Errorf("notes.go describes %s, which does not exist", name)
	}
}

func TestSchemaIsCurrent(t *testing.T) { checkCurrent(t, "schema.json", string(Schema())) }

func TestManualIsCurrent(t *testing.T) {
	const marker = "<!-- The rest is written by: go test ./kit/content/contentfile -update -->\n"
	prose, _, _ := strings.Cut(readText(t, manual), marker)
	checkCurrent(t, manual, prose+marker+reference())
}

func TestManualsExamplesLoad(t *testing.T) {
	files := fstest.MapFS{}
	for i, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(readText(t, manual), -1) {
		files[fmt.Sprintf("example%d.toml", i+1)] = &fstest.MapFile{Data: []byte(block[1])}
	}
	if _, err := LoadFS(files); err != nil {
		t.Error(err)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func checkCurrent(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if readText(t, path) != want {
		t.Errorf("%s is out of date: run go test ./kit/content/contentfile -update", path)
	}
}

// reference returns the manual's tables of keys.
func reference() string {
	var text strings.Builder
	f := newFormat()
	for _, table := range tables(f) {
		fmt.Fprintf(&text, "\n### %s\n\n| Key | Value | Meaning |\n|---|---|---|\n", snakeCase(table.Name()))
		for _, k := range f.keys(table) {
			name := "`" + k.name + "`"
			if k.required && k.unless == "" {
				name = "**" + name + "**"
			}
			fmt.Fprintf(&text, "| %s | %s | %s |\n", name, valueText(f, k.holds), k.description)
		}
	}
	text.WriteString("\n### Keys that each action and condition reads\n\n| Word | Keys |\n|---|---|\n")
	for _, verb := range content.Verb("").Choices() {
		fmt.Fprintf(&text, "| `do = %q` | %s |\n", verb, codeList(verb.Fields()))
	}
	for _, test := range content.Test("").Choices() {
		fmt.Fprintf(&text, "| `is = %q` | %s |\n", test, codeList(test.Fields()))
	}
	return text.String()
}

func valueText(f format, t reflect.Type) string {
	switch formOf(t) {
	case listForm:
		return "list of " + valueText(f, t.Elem())
	case tableForm:
		return fmt.Sprintf("[%s](#%[1]s)", snakeCase(innermost(t).Name()))
	case pairsForm:
		return fmt.Sprintf("`{ %s = %s }`", f.keys(t.Elem())[0].name, valueText(f, t.Elem().Field(1).Type))
	}
	if choices := choicesOf(t); choices != nil {
		return codeList(choices)
	}
	return map[form]string{
		textForm: "name", switchForm: "true or false", wholeForm: "integer", numberForm: "number",
		durationForm: "duration", vectorForm: "`[x, y, z]`", paramsForm: "`{ name = number or text }`",
	}[formOf(t)]
}

func codeList(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

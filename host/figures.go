package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// figure is one field of what a command prints.
type figure struct {
	name  string
	value json.RawMessage
}

// yielding names the figures that a game's own of the same name replace. Games were
// free to use these names before Foretick did.
var yielding = []string{
	"updates_delivered", "bytes_per_update", "missed_states",
	"client_us_p99", "rollback_us_p99", "drawn_jump_p99_m", "drawn_error_p99_m",
}

// printFigures prints a struct's JSON fields in order and then the game's own, as
// one JSON object or as a table under a title.
func printFigures[T any](out io.Writer, asJSON bool, title string, report any, extra map[string]T) error {
	figures, err := fieldsOf(report)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		taken := func(f figure) bool { return f.name == name }
		if slices.Contains(yielding, name) {
			figures = slices.DeleteFunc(figures, taken)
		} else if slices.ContainsFunc(figures, taken) {
			return fmt.Errorf("the game's figure %q has the name of one of Foretick's", name)
		}
		value, err := json.Marshal(extra[name])
		if err != nil {
			return fmt.Errorf("the game's figure %q: %w", name, err)
		}
		figures = append(figures, figure{name, value})
	}
	if asJSON {
		return printObject(out, figures)
	}
	return printTable(out, title, figures)
}

func fieldsOf(report any) ([]figure, error) {
	text, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	var figures []figure
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		f := figure{name: fmt.Sprint(name)}
		if err := decoder.Decode(&f.value); err != nil {
			return nil, err
		}
		figures = append(figures, f)
	}
	return figures, nil
}

func printObject(out io.Writer, figures []figure) error {
	lines := make([]string, len(figures))
	for i, f := range figures {
		name, err := json.Marshal(f.name)
		if err != nil {
			return err
		}
		lines[i] = fmt.Sprintf("  %s: %s", name, f.value)
	}
	_, err := fmt.Fprintf(out, "{\n%s\n}\n", strings.Join(lines, ",\n"))
	return err
}

func printTable(out io.Writer, title string, figures []figure) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\n\n", title)
	for _, f := range figures {
		label, unit := f.label()
		fmt.Fprintf(table, "  %s\t%s%s\n", label, f.text(), unit)
	}
	return table.Flush()
}

// label turns a name such as "input_wait_ticks" into words and a unit.
func (f figure) label() (label, unit string) {
	label = f.name
	for _, u := range []struct{ suffix, unit string }{
		{"_bytes_per_client_s", " bytes a second for each client"},
		{"_us_per_client_tick", " µs for each client and tick"},
		{"_us_p99", " µs at the 99th percentile"},
		{"_ms", " ms"},
		{"_m", " m"},
	} {
		if stem, ok := strings.CutSuffix(f.name, u.suffix); ok {
			label, unit = stem, u.unit
		}
	}
	return strings.ReplaceAll(label, "_", " "), unit
}

// text shows a value without quotes, and a fraction to a few digits.
func (f figure) text() string {
	var text string
	if json.Unmarshal(f.value, &text) == nil {
		return text
	}
	number, err := strconv.ParseFloat(string(f.value), 64)
	switch {
	case err != nil || !bytes.ContainsAny(f.value, ".e"):
		return string(f.value)
	case number >= 100:
		return strconv.FormatFloat(number, 'f', 0, 64)
	}
	return strconv.FormatFloat(number, 'g', 3, 64)
}

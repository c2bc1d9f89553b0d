package obj

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// statement is one line of an OBJ or MTL file, with the lines that continue it.
type statement struct {
	line    int
	keyword string
	rest    string
}

// statements yields all but the comments and blank lines of a text.
func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		var joined bytes.Buffer
		number, first := 0, 1
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(withoutComment(line))
			if head, continues := strings.CutSuffix(line, `\`); continues {
				joined.WriteString(head + " ")
				continue
			}
			if joined.Len() > 0 {
				line = strings.TrimSpace(joined.String() + line)
				joined.Reset()
			}
			if line != "" && !yield(split(first, line)) {
				return
			}
			first = number + 1
		}
		if last := strings.TrimSpace(joined.String()); last != "" {
			yield(split(first, last))
		}
	}
}

func split(number int, line string) statement {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		end = len(line)
	}
	return statement{line: number, keyword: line[:end], rest: strings.TrimSpace(line[end:])}
}

// withoutComment cuts a line at "#". In a line that gives a name only " # "
// begins a comment, because 3ds Max calls its materials "Material #25".
func withoutComment(line string) string {
	code, _, found := strings.Cut(line, "#")
	if found {
		switch split(0, strings.TrimSpace(code)).keyword {
		case "o", "g", "usemtl", "newmtl", "mtllib":
			code, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " # ")
		}
	}
	return code
}

// numbers parses the statement's arguments into a buffer and returns them.
func (s statement) numbers(buffer []float64) ([]float64, error) {
	values := buffer[:0]
	for field := range strings.FieldsSeq(s.rest) {
		x, err := strconv.ParseFloat(field, 64)
		switch {
		case strings.Contains(field, ","):
			return nil, fmt.Errorf("%.40q is not a number; write decimals with a point, and only spaces between numbers", field)
		case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
			return nil, fmt.Errorf("%.40q is not a finite number", field)
		case len(values) == len(buffer):
			return nil, fmt.Errorf("%s has more than %d numbers", s.keyword, len(buffer))
		}
		values = append(values, x)
	}
	return values, nil
}

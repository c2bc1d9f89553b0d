package contentfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// explainSyntax takes the error of a nameless file apart, and adds the remedy
// if the line holds one of the usual slips.
func explainSyntax(err error, text []byte) (line int, message string) {
	place, message, _ := strings.Cut(err.Error(), ": ")
	line, _ = strconv.Atoi(strings.TrimPrefix(place, ":"))
	if lines := strings.Split(string(text), "\n"); line > 0 && line <= len(lines) {
		message = "not valid TOML: " + message + syntaxRemedy(lines[line-1])
	}
	return line, message
}

func syntaxRemedy(line string) string {
	if !utf8.ValidString(line) {
		return "; save the file as UTF-8"
	}
	code := regexp.MustCompile(`"[^"]*"|'[^']*'|#.*`).ReplaceAllString(line, `""`)
	for _, slip := range []struct{ pattern, remedy string }{
		{`[“”‘’„]`, `use straight quotes (")`},
		{`[^\x00-\x7F]`, "the line has a character outside ASCII, perhaps an invisible one: type it again"},
		{"^```", "remove the Markdown fence around the text"},
		{`^(<<<<<<<|=======|>>>>>>>)`, "finish the merge, and remove its markers"},
		{`^\s*(//|;)`, "a comment starts with #"},
		{`=\s*-?\d+,\d`, "write a number with a decimal point and no separators, as in 1234.5"},
		{`=\s*-?\.\d+\s*($|[,}"])`, "write a 0 before the decimal point"},
		{`=\s*-?[\d.]+\s*%`, "leave out the % sign"},
		{`=\s*(True|TRUE|False|FALSE|(?i:yes|no))\b`, "write true or false, in lower case"},
		{`^\s*\w+\s*:`, "write = after a key"},
	} {
		if regexp.MustCompile(slip.pattern).MatchString(code) {
			return "; " + slip.remedy
		}
	}
	for _, bare := range regexp.MustCompile(`=\s*(-?[\d.]+ ?[a-z][a-z\d.]*|[A-Za-z][\w-]*)`).FindAllStringSubmatch(code, -1) {
		if word := bare[1]; word != "true" && word != "false" {
			return fmt.Sprintf("; names and durations go in quotes: write %.40q", word)
		}
	}
	return ""
}

package tomlfile

import (
	"fmt"
	"strings"

	"github.com/foretick/foretick/internal/format/suggest"
)

// Hint returns the end of a message about an unknown name: the known name that
// it most resembles, as in `; did you mean "speed"?`, or else the choices.
func Hint(unknown string, known []string) string {
	const mostChoices = 20
	switch best := suggest.Nearest(unknown, known); {
	case best != "":
		return fmt.Sprintf("; did you mean %q?", best)
	case len(known) == 0 || len(known) > mostChoices:
		return ""
	}
	return "; the choices are " + strings.Join(known, ", ")
}

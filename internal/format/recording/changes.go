package recording

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/foretick/foretick/wire"
)

// fact is one thing that a game declares. A header of version 1 is a list of them.
type fact struct{ subject, value string }

func (h *Header) facts() (facts []fact) {
	for _, k := range h.Kinds {
		kind := fmt.Sprintf("kind %q", k.Name)
		facts = append(facts, fact{subject: kind})
		for _, c := range k.Controllers {
			facts = append(facts, fact{subject: fmt.Sprintf("%s, controller %q", kind, c)})
		}
		facts = appendFields(facts, kind+", field ", k.State)
		facts = appendFields(facts, kind+", input field ", k.Input)
	}
	for _, m := range h.Messages {
		message := fmt.Sprintf("message %q", m.Name)
		facts = appendFields(append(facts, fact{subject: message}), message+", field ", m.Schema)
	}
	for _, a := range h.Assets {
		facts = append(facts, fact{subject: fmt.Sprintf("asset %q", a.Name)})
	}
	return facts
}

func appendFields(facts []fact, prefix string, s *wire.Schema) []fact {
	for i := range s.Fields {
		f := &s.Fields[i]
		if f.Name == "" { // the element of a list or array
			facts = appendFields(facts, prefix, f)
			continue
		}
		value := f.Type
		if f.Tag != "" {
			value += fmt.Sprintf(" tagged %q", f.Tag)
		}
		facts = appendFields(append(facts, fact{prefix + f.Name, value}), prefix+f.Name+".", f)
	}
	return facts
}

// Changes names what a game declares otherwise than the one that was recorded.
func (h *Header) Changes(now *Header) []string { return compare(h.facts(), now.facts()) }

func compare(recorded, here []fact) (differences []string) {
	values := func(facts []fact) map[string]string {
		m := map[string]string{}
		for _, f := range facts {
			m[f.subject] = f.value
		}
		return m
	}
	then, now := values(recorded), values(here)
	for _, f := range recorded {
		if value, ok := now[f.subject]; !ok {
			differences = append(differences, f.subject+" is only in the recording")
		} else if value != f.value {
			differences = append(differences, fmt.Sprintf("%s was %s and is now %s", f.subject, f.value, value))
		}
	}
	for _, f := range here {
		if _, ok := then[f.subject]; !ok {
			differences = append(differences, f.subject+" is not in the recording")
		}
	}
	for i := range differences {
		differences[i] = Printable(differences[i])
	}
	return differences
}

// Summary joins the first few of some differences.
func Summary(differences []string) string {
	const shown = 8
	if more := len(differences) - shown; more > 0 {
		differences = append(slices.Clip(differences[:shown]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(differences, "; ")
}

// Printable keeps text from a file from writing control codes to a terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, s)
}

package record

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// anyLength leaves a count bounded only by the data that remains.
const anyLength = math.MaxInt32

// Header describes the world that was recorded.
type Header struct {
	// Label is whatever the program needs to build the same game again.
	Label              string
	Rate               sim.Rate
	Start              sim.Tick
	Seed               uint64
	History, MaxRewind time.Duration
	// Facts spell out the game's declarations, so that a difference can be named.
	Facts  []Fact
	Assets [][]byte
}

// Fact is one thing that a game declares.
type Fact struct{ Subject, Value string }

func (h *Header) Write(w *wire.Writer) {
	w.Text(h.Label)
	w.Bits(uint64(h.Rate), 8)
	w.Bits(uint64(h.Start), 32)
	w.Bits(h.Seed, 64)
	w.Bits(uint64(h.History), 64)
	w.Bits(uint64(h.MaxRewind), 64)
	w.Uint(uint64(len(h.Facts)))
	for _, f := range h.Facts {
		w.Text(f.Subject)
		w.Text(f.Value)
	}
	w.Uint(uint64(len(h.Assets)))
	for _, data := range h.Assets {
		w.Blob(data)
	}
}

func (h *Header) Read(r *wire.Reader) error {
	*h = Header{
		Label: r.Text(anyLength), Rate: sim.Rate(r.Bits(8)), Start: sim.Tick(r.Bits(32)), Seed: r.Bits(64),
		History: time.Duration(r.Bits(64)), MaxRewind: time.Duration(r.Bits(64)),
	}
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		h.Facts = append(h.Facts, Fact{r.Text(anyLength), r.Text(anyLength)})
	}
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		h.Assets = append(h.Assets, r.Blob(anyLength))
	}
	if r.Err() != nil {
		return r.Err()
	}
	return sim.CheckRate(h.Rate)
}

// FactsOf describes all of a game that the layout of a recording depends on.
func FactsOf(d *sim.Definition) []Fact {
	facts := []Fact{{"the game's name", d.Name}, {"the coding of fields", fmt.Sprintf("%016x", wire.Schema{}.Hash())}}
	for _, k := range d.Kinds {
		kind := fmt.Sprintf("kind %q", k.Name)
		facts = append(facts, Fact{kind, fmt.Sprintf("priority %d, policy %v, forward %t", k.Priority, k.Policy, k.Forward)})
		for _, c := range k.Controllers {
			facts = append(facts, Fact{fmt.Sprintf("%s, controller %q", kind, c.Name), fmt.Sprint("order ", c.Order)})
		}
		facts = appendFields(facts, kind+", field ", k.State.Schema)
		facts = appendFields(facts, kind+", input field ", k.Input.Schema)
	}
	for _, m := range d.Messages {
		message := fmt.Sprintf("message %q", m.Name)
		facts = appendFields(append(facts, Fact{message, "declared"}), message+", field ", m.Type.Schema)
	}
	for _, a := range d.Assets {
		facts = append(facts, Fact{fmt.Sprintf("asset %q", a.Name), "declared"})
	}
	return facts
}

func appendFields(facts []Fact, prefix string, s *wire.Schema) []Fact {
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
		facts = appendFields(append(facts, Fact{prefix + f.Name, value}), prefix+f.Name+".", f)
	}
	return facts
}

// Fit returns the game with which to play the recording, or names how it differs
// from the one recorded. It may have gained fields, and it gets the recording's assets.
func (h *Header) Fit(d *sim.Definition) (*sim.Definition, error) {
	if differences := compare(h.Facts, FactsOf(d)); len(differences) > 0 {
		const shown = 8
		if more := len(differences) - shown; more > 0 {
			differences = append(differences[:shown], fmt.Sprintf("and %d more", more))
		}
		return nil, errors.New("it was recorded with other rules: " + strings.Join(differences, "; "))
	}
	fitted := *d
	fitted.Kinds, fitted.Messages = nil, nil
	for _, k := range d.Kinds {
		kind, name := *k, fmt.Sprintf("kind %q", k.Name)
		kind.State, kind.Input = h.asRecorded(k.State, name+", field "), h.asRecorded(k.Input, name+", input field ")
		fitted.Kinds = append(fitted.Kinds, &kind)
	}
	for _, m := range d.Messages {
		message := *m
		message.Type = h.asRecorded(m.Type, fmt.Sprintf("message %q, field ", m.Name))
		fitted.Messages = append(fitted.Messages, &message)
	}
	return fitted.WithAssets(h.Assets)
}

func compare(recorded, here []Fact) (differences []string) {
	find := func(facts []Fact, subject string) int {
		return slices.IndexFunc(facts, func(f Fact) bool { return f.Subject == subject })
	}
	for _, f := range recorded {
		if at := find(here, f.Subject); at < 0 {
			differences = append(differences, printable(f.Subject)+" is only in the recording")
		} else if here[at] != f && !slices.Contains(here, f) {
			differences = append(differences, fmt.Sprintf("%s was %s and is now %s", f.Subject, printable(f.Value), here[at].Value))
		}
	}
	return differences
}

// printable keeps a file from writing control codes to a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, s)
}

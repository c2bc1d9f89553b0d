package recording

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/internal/format/version1"
	"github.com/foretick/foretick/wire"
)

// anyLength leaves a count bounded only by the data that remains.
const anyLength = math.MaxInt32

// each reads a count of version 1, and calls visit that many times or until there is an error.
func each(r *wire.Reader, visit func()) {
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		visit()
	}
}

// openVersion1 fills in all of a header but its schemas.
func openVersion1(h *Header, payload []byte) (*version1Reader, error) {
	var r wire.Reader
	r.Reset(payload)
	h.Settings = Settings{
		Label: r.Text(anyLength), Rate: sim.Rate(r.Bits(8)), Start: sim.Tick(r.Bits(32)), Seed: r.Bits(64),
		History: time.Duration(r.Bits(64)), MaxRewind: time.Duration(r.Bits(64)),
	}
	old := &version1Reader{lastInputs: map[sim.EntityID]Input{}}
	each(&r, func() { old.addFact(h, fact{r.Text(anyLength), r.Text(anyLength)}) })
	assets := 0
	each(&r, func() {
		if data := r.Blob(anyLength); assets < len(h.Assets) {
			h.Assets[assets].Data = data
		}
		assets++
	})
	return old, r.Err()
}

// addFact takes a fact such as `kind "ship"`, or `kind "ship", field Position`.
func (v *version1Reader) addFact(h *Header, f fact) {
	if f.subject == "the game's name" {
		h.Game = f.value
	}
	what, name, rest := cutNamed(f.subject)
	part, partName, _ := cutNamed(strings.TrimPrefix(rest, ", "))
	switch {
	case name == "":
		return
	case part == "controller" && len(h.Kinds) > 0:
		k := &h.Kinds[len(h.Kinds)-1]
		k.Controllers = append(k.Controllers, partName)
	case rest != "":
		v.fields = append(v.fields, f)
	case what == "kind":
		h.Kinds = append(h.Kinds, Kind{Name: name})
	case what == "message":
		h.Messages = append(h.Messages, Struct{Name: name})
	case what == "asset":
		h.Assets = append(h.Assets, Asset{Name: name})
	}
}

// cutNamed takes a word and a quoted name from the start of s.
func cutNamed(s string) (word, name, rest string) {
	word, rest, _ = strings.Cut(s, " ")
	quoted, _ := strconv.QuotedPrefix(rest)
	name, _ = strconv.Unquote(quoted) // without quotes it is empty
	return word, name, rest[len(quoted):]
}

// complete gives a header its schemas. The file only names its fields, so they are the
// game's schemas without the fields that have been added since.
func (v *version1Reader) complete(h, game *Header) error {
	recorded := map[string]bool{}
	for _, f := range v.fields {
		recorded[f.subject] = true
	}
	var found []fact
	prune := func(now *wire.Schema, prefix string) (*wire.Schema, *version1.Coder) {
		then := flat.Prune(now, func(path string, _ *wire.Schema) bool { return recorded[prefix+path] })
		found = appendFields(found, prefix, then)
		return then, version1.New(flat.ShapeOf(then))
	}
	var differences []string
	for i := range h.Kinds {
		k, name := &h.Kinds[i], fmt.Sprintf("kind %q", h.Kinds[i].Name)
		at := slices.IndexFunc(game.Kinds, func(now Kind) bool { return now.Name == k.Name })
		if at < 0 {
			differences = append(differences, name+" is only in the recording")
			continue
		}
		coders := version1Kind{controllers: len(k.Controllers)}
		k.State, coders.state = prune(game.Kinds[at].State, name+", field ")
		k.Input, coders.input = prune(game.Kinds[at].Input, name+", input field ")
		v.kinds = append(v.kinds, coders)
	}
	v.messages = make([]*version1.Coder, len(h.Messages))
	for i := range h.Messages {
		m, name := &h.Messages[i], fmt.Sprintf("message %q", h.Messages[i].Name)
		if at := slices.IndexFunc(game.Messages, func(now Struct) bool { return now.Name == m.Name }); at >= 0 {
			m.Schema, v.messages[i] = prune(game.Messages[at].Schema, name+", field ")
		} else {
			differences = append(differences, name+" is only in the recording")
		}
	}
	differences = append(differences, compare(v.fields, found)...)
	for i := 0; len(differences) == 0 && i < len(found); i++ {
		if i == len(v.fields) || found[i] != v.fields[i] {
			differences = append(differences, found[i].subject+" has moved")
		}
	}
	if len(differences) > 0 {
		return errors.New("it was recorded with other rules, in a version that cannot be read without them: " + Summary(differences))
	}
	return nil
}

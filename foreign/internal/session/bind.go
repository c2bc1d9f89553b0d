package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// The groups in which a name is looked for.
const (
	groupState = iota
	groupInput
	groupEvent
	groupMessage
)

// bind returns the index of a declaration, if the engine's type for it has the same layout.
func bind(rules *sim.Definition, group int, name, layout string) (int, error) {
	var names []string
	var types []*sim.Type
	noun := "kind"
	switch group {
	case groupState:
		for _, k := range rules.Kinds {
			names, types = append(names, k.Name), append(types, k.State)
		}
	case groupInput:
		for _, k := range rules.Kinds {
			names, types = append(names, k.Name), append(types, k.Input)
		}
	case groupEvent:
		noun = "event"
		for _, e := range rules.Events {
			names, types = append(names, e.Name), append(types, e.Type)
		}
	case groupMessage:
		noun = "message"
		for _, m := range rules.Messages {
			names, types = append(names, m.Name), append(types, m.Type)
		}
	default:
		return 0, fail(BadArgument, "there is no group %d", group)
	}
	index := slices.Index(names, name)
	if index < 0 {
		return 0, fail(Mismatch, "the game has no %s %q; it has: %s", noun, name, strings.Join(names, ", "))
	}
	const end = "no more fields"
	ours, theirs := append(appendLayout(nil, "", types[index].Schema), end), append(strings.Fields(layout), end)
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return 0, fail(Mismatch, "the %s %q is a %s, which has %s where the engine's type has %s: run foretick gen, and build both again",
				noun, name, types[index].Name, ours[i], theirs[i])
		}
	}
	return index, nil
}

// appendLayout lists the values that a struct is flattened to, as in
//
//	Position:vec3 Items:[ Count:int ] Score:[2 :int ]
//
// foretick gen writes the same words for the engine's types.
func appendLayout(words []string, name string, s *wire.Schema) []string {
	form := ""
	switch s.Kind {
	case wire.KindStruct:
		for i := range s.Fields {
			words = appendLayout(words, s.Fields[i].Name, &s.Fields[i])
		}
		return words
	case wire.KindArray:
		return append(appendLayout(append(words, fmt.Sprintf("%s:[%d", name, s.Len)), "", &s.Fields[0]), "]")
	case wire.KindList:
		return append(appendLayout(append(words, name+":["), "", &s.Fields[0]), "]")
	case wire.KindVector:
		form = fmt.Sprint("vec", s.Len)
	default:
		form = forms[s.Kind]
	}
	return append(words, name+":"+form)
}

var forms = map[wire.Kind]string{
	wire.KindBool: "bool", wire.KindInt: "int", wire.KindInt64: "int64",
	wire.KindFloat: "float", wire.KindAngle: "float", wire.KindAxis: "float",
	wire.KindRotation: "quat", wire.KindAim: "aim", wire.KindText: "text", wire.KindBytes: "bytes",
}

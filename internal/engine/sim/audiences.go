package sim

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/wire"
)

// Secretive reports whether the kind's state has fields tagged team.
func (k *Kind) Secretive() bool { return k.State.Schema.Holds(wire.TeamOnly) }

// checkFields reports the fields that a kind cannot have.
func (k *Kind) checkFields() error {
	var faults []error
	for _, t := range [...]*Type{k.State, k.Input} {
		if path := findField(t.Schema, plainSlice); path != "" {
			faults = append(faults, fmt.Errorf("kind %q: %s%s is a plain slice, which only messages and events may have: "+
				"use a fixed array, or a slice of structs with a Key method on a value receiver", k.Name, t.Name, path))
		}
		if path := findField(t.Schema, teamOnly); path != "" && k.Forward {
			faults = append(faults, fmt.Errorf("kind %q: %s%s is tagged team, but Forward sends it to everyone: "+
				"remove one, or move the field to another entity", k.Name, t.Name, path))
		}
	}
	return errors.Join(faults...)
}

// checkWhole reports a field tagged team in an event or a message, which is sent whole.
func checkWhole(t *Type, remedy string) error {
	if path := findField(t.Schema, teamOnly); path != "" {
		return fmt.Errorf("%s%s is tagged team, which only a state's fields can be: remove the tag, and %s", t.Name, path, remedy)
	}
	return nil
}

func teamOnly(s *wire.Schema) bool   { return s.Scope == wire.TeamOnly }
func plainSlice(s *wire.Schema) bool { return s.Kind == wire.KindList && s.Keys == nil }

// findField returns the path of the first field that matches, such as ".Bag.Items", or "".
func findField(s *wire.Schema, matches func(*wire.Schema) bool) string {
	for i := range s.Fields {
		f, name := &s.Fields[i], "[]"
		if s.Kind == wire.KindStruct {
			name = "." + f.Name
		}
		if matches(f) {
			return name
		}
		if rest := findField(f, matches); rest != "" {
			return name + rest
		}
	}
	return ""
}

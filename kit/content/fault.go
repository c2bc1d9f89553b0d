package content

import (
	"fmt"
	"strings"
)

// Section names one of the lists of [Definitions].
type Section string

// The sections.
const (
	AttributeSection       Section = "attribute"
	DamageTypeSection      Section = "damage_type"
	BuffSection            Section = "buff"
	ItemSection            Section = "item"
	AbilitySection         Section = "ability"
	ModuleSection          Section = "module"
	CreatureSection        Section = "creature"
	DropTableSection       Section = "drop_table"
	EquipmentSlotSection   Section = "equipment_slot"
	CustomKeySection       Section = "custom_key"
	CustomActionSection    Section = "custom_action"
	CustomConditionSection Section = "custom_condition"
)

// Fault is one mistake in a definition.
type Fault struct {
	Section Section
	// Name is that of the definition, and Position its place in its list, from 0.
	Name     string
	Position int
	// Field is the path within the definition: Go's field names in snake case, with
	// places in lists from 0, as in "on.hit[1].damage_type". A parameter is
	// "params.NAME".
	Field   string
	Message string
	// Suggestion is the known name that was probably meant, if there is one.
	Suggestion string
}

// Error returns the fault as one line, with its suggestion.
func (f Fault) Error() string {
	text := fmt.Sprintf("%s %q: %s: %s", f.Section, f.Name, f.Field, f.Message)
	if f.Suggestion != "" {
		text += fmt.Sprintf("; did you mean %q?", f.Suggestion)
	}
	return text
}

// Faults is the error that [Compile] returns.
type Faults []Fault

// Error returns one line for each fault.
func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fault.Error()
	}
	return strings.Join(lines, "\n")
}

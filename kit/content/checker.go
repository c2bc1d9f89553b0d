package content

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/suggest"
)

const (
	maxName = 64
	// maxSuggestions bounds the work of guessing, which grows with the square of
	// the content's size.
	maxSuggestions = 200
)

// site is a field of a definition, at which faults can be reported.
type site struct {
	*checker
	path Fault
}

type checker struct {
	*Content
	faults Faults
	keysOn map[Holder][]string
}

func check(d *Definitions, content *Content) Faults {
	c := &checker{Content: content, keysOn: keysByHolder(content)}
	checkSection(c, AttributeSection, d.Attributes, site.attribute)
	checkSection(c, DamageTypeSection, d.DamageTypes, site.damageType)
	checkSection(c, BuffSection, d.Buffs, site.buff)
	checkSection(c, ItemSection, d.Items, site.item)
	checkSection(c, AbilitySection, d.Abilities, site.ability)
	checkSection(c, ModuleSection, d.Modules, site.module)
	checkSection(c, CreatureSection, d.Creatures, site.creature)
	checkSection(c, DropTableSection, d.DropTables, site.dropTable)
	checkSection(c, EquipmentSlotSection, d.EquipmentSlots, site.equipmentSlot)
	checkSection(c, CustomKeySection, d.CustomKeys, site.customKey)
	checkSection(c, CustomActionSection, d.CustomActions, site.customAction)
	checkSection(c, CustomConditionSection, d.CustomConditions, site.customCondition)
	c.resourceCount(d.Attributes)
	c.cycles(d.Attributes)
	return c.faults
}

func (c *checker) definition(section Section, name string, position int) site {
	return site{c, Fault{Section: section, Name: name, Position: position}}
}

func checkSection[T named](c *checker, section Section, list []T, check func(site, *T)) {
	taken := map[ID]string{}
	for i := range list {
		name := list[i].name()
		s := c.definition(section, name, i)
		other, clash := taken[IDOf(name)]
		switch at := s.at("name"); {
		case i == maxDefinitions:
			at.fail("a section holds at most %d definitions", maxDefinitions)
			return
		case name == "":
			at.fail("is missing")
		case len(name) > maxName:
			at.fail("is longer than %d bytes", maxName)
		case clash && other == name:
			at.fail("is defined twice: rename or remove one")
		case clash:
			at.fail("has the same id as %q: rename the newer of the two", other)
		}
		taken[IDOf(name)] = name
		check(s, &list[i])
	}
}

func (s site) at(field string) site {
	if s.path.Field != "" {
		field = s.path.Field + "." + field
	}
	s.path.Field = field
	return s
}

func (s site) fail(format string, args ...any) {
	s.path.Message = fmt.Sprintf(format, args...)
	s.faults = append(s.faults, s.path)
}

// unknown reports a name that is not among the known ones.
func (s site) unknown(what, name string, known []string) {
	const mostChoices = 20
	if len(s.faults) < maxSuggestions && len(name) <= maxName {
		s.path.Suggestion = suggest.Nearest(name, known)
	}
	choices := ""
	if s.path.Suggestion == "" && len(known) > 0 && len(known) <= mostChoices {
		choices = "; the choices are " + strings.Join(slices.Sorted(slices.Values(known)), ", ")
	}
	if name == "" {
		s.fail("is missing%s", choices)
		return
	}
	s.fail("there is no %s %q%s", what, name, choices)
}

func each[T any](s site, list []T, check func(site, *T)) {
	if len(list) > maxEntries {
		s.fail("has %d entries, and the most is %d", len(list), maxEntries)
		return
	}
	for i := range list {
		entry := s
		entry.path.Field = fmt.Sprintf("%s[%d]", s.path.Field, i)
		check(entry, &list[i])
	}
}

// refer checks a reference, and returns what it names or nil.
func refer[T any](s site, section Section, table *Table[T], name string) *T {
	found := table.Named(name)
	if found == nil {
		s.unknown(strings.ReplaceAll(string(section), "_", " "), name, table.names)
	}
	return found
}

type word[T any] interface {
	~string
	Choices() []T
}

func words[T word[T]]() []string {
	var all []string
	for _, choice := range T("").Choices() {
		all = append(all, string(choice))
	}
	return all
}

// choose checks a word that may be left empty.
func choose[T word[T]](s site, value T) {
	if value != "" && !slices.Contains(value.Choices(), value) {
		s.unknown("choice", string(value), words[T]())
	}
}

// insist checks a word that must be given.
func insist[T word[T]](s site, what string, value T) {
	if !slices.Contains(value.Choices(), value) {
		s.unknown(what, string(value), words[T]())
	}
}

// distinct reports a name that a list has had before.
func (s site) distinct(seen map[string]bool, name string) {
	if seen[name] {
		s.fail("%q is listed twice: keep one", name)
	}
	seen[name] = true
}

func (s site) between(x, low, high float64) {
	if math.IsNaN(x) || x < low || x > high {
		s.fail("is %.10g, and must be from %.10g to %.10g", x, low, high)
	}
}

func (s site) number(x float64)  { s.between(x, -MaxNumber, MaxNumber) }
func (s site) size(x float64)    { s.between(x, 0, MaxNumber) }
func (s site) whole(n int)       { s.number(float64(n)) }
func (s site) count(n, most int) { s.between(float64(n), 0, float64(most)) }

func (s site) sizes(v dmath.Vec3) {
	s.size(min(v.X, v.Y, v.Z))
	if longest := max(v.X, v.Y, v.Z); longest > MaxNumber {
		s.size(longest)
	}
}

func (s site) duration(d time.Duration) {
	if d < 0 {
		s.fail("is %v, and must not be negative", d)
		return
	}
	s.signedDuration(d)
}

func (s site) signedDuration(d time.Duration) {
	if d.Abs() > maxDuration {
		s.fail("is %v, and the longest is %v", d, maxDuration)
	}
}

func (s site) missing(absent bool) {
	if absent {
		s.fail("is missing")
	}
}

// refuse reports a field that is set where it would do nothing.
func (s site) refuse(set bool, why string) {
	if set {
		s.fail("would do nothing: %s", why)
	}
}

package item

import (
	"strconv"
	"strings"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
)

// MaxRolls is the most bytes that an item's rolls may take. It is the cap in their tags.
const MaxRolls = 16384

// Roll returns the amount of one of the item's lines.
func (i Item) Roll(d *content.Item, line int) int {
	if amount, ok := kept(i.Rolls, d, line); ok {
		return amount
	}
	l, rand := d.Lines[line], dmath.NewRand(uint64(i.Seed)<<16|uint64(line))
	return l.Min + int(rand.Uint64()%uint64(l.Max-l.Min+1))
}

// rolled reports whether a line's amount is left to chance. The others follow the content.
func rolled(l content.Line) bool { return l.Min < l.Max }

// label is the name of a line's attribute among rolls, which commas separate.
func label(l content.Line) string { return strings.ReplaceAll(l.Attribute, ",", " ") }

// kept finds a line's amount in rolls such as "attack=74,armour=5". The nth rolled line
// of an attribute has the nth amount under that name.
func kept(rolls string, d *content.Item, line int) (int, bool) {
	l, earlier := d.Lines[line], 0
	if rolls == "" || !rolled(l) {
		return 0, false
	}
	for _, other := range d.Lines[:line] {
		if rolled(other) && other.Attribute == l.Attribute {
			earlier++
		}
	}
	for roll := range strings.SplitSeq(rolls, ",") {
		at := strings.LastIndexByte(roll, '=')
		amount, err := strconv.ParseInt(roll[at+1:], 10, 32)
		if at < 0 || err != nil || roll[:at] != label(l) {
			continue
		}
		if earlier == 0 {
			return int(amount), true
		}
		earlier--
	}
	return 0, false
}

// RollsOf returns all of an item's rolls by value. Those for which today's content has no
// line stay among them.
func RollsOf(i Item, d *content.Item) string {
	rolls := i.Rolls
	for n, l := range d.Lines {
		if _, ok := kept(i.Rolls, d, n); rolled(l) && !ok {
			if more := rolls + "," + label(l) + "=" + strconv.Itoa(i.Roll(d, n)); len(more) <= MaxRolls {
				rolls = strings.TrimPrefix(more, ",")
			}
		}
	}
	return rolls
}

// WithRolls returns an item that keeps rolls. It stores them only if its seed gives others.
func WithRolls(i Item, d *content.Item, rolls string) Item {
	if i.Rolls = ""; rolls != RollsOf(i, d) {
		i.Rolls = rolls
	}
	return i
}

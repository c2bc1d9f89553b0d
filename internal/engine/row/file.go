package row

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// What was learnt of a game is text. After a heading, each line has the name of a code, a tab,
// and how often each symbol came, as in "0:700 1:260 5:64". A favourite value stands after an
// equals sign, as in "=1500:90". Names that a game no longer has are passed over.
//
// The file only decides how long codes are, so any file is safe with any game. If symbols come to
// mean something else, give their codes new names.
const heading = "foretick codes 1"

// countedOutOf is about the most that a line's counts sum to.
const countedOutOf = 1000

// Open returns the book of a game, given what was learnt of it, if anything.
func Open(learnt string) (*Book, error) {
	b, number := &Book{learnt: map[string]string{}}, 0
	for line := range strings.Lines(strings.TrimPrefix(learnt, "\ufeff")) {
		line, number = strings.TrimRight(line, "\r\n"), number+1
		name, counts, found := strings.Cut(line, "\t")
		_, sound := parseLine(counts)
		switch {
		case number == 1 && line != heading:
			return b, fmt.Errorf("the first line is %.40q, and this version reads only %q", line, heading)
		case number == 1 || line == "":
		case !found || !sound:
			return b, fmt.Errorf("line %d is not a name, a tab and pairs of symbol:count", number)
		default:
			b.learnt[name] = counts
		}
	}
	return b, nil
}

// count is how often a symbol came, or a favourite value.
type count struct {
	favourite bool
	of        int64
	count     uint64
}

func parseLine(line string) (counts []count, sound bool) {
	for pair := range strings.FieldsSeq(line) {
		pair, favourite := strings.CutPrefix(pair, "=")
		before, after, _ := strings.Cut(pair, ":")
		of, badSymbol := strconv.ParseInt(before, 10, 64)
		n, badCount := strconv.ParseUint(after, 10, 16)
		if badSymbol != nil || badCount != nil {
			return nil, false
		}
		counts = append(counts, count{favourite, of, n})
	}
	return counts, true
}

// Hash identifies what was learnt, whatever the order and the ends of its lines.
func (b *Book) Hash() (sum uint64) {
	for name, counts := range b.learnt {
		line := fnv.New64a()
		fmt.Fprint(line, name, "\t", counts)
		sum += line.Sum64()
	}
	return sum
}

// Learnt returns the file of what a learner's layouts have written.
func (b *Book) Learnt() string {
	var file strings.Builder
	file.WriteString(heading + "\n")
	for _, name := range slices.Sorted(maps.Keys(b.learning)) {
		var pairs []string
		for _, c := range b.learning[name].counts() {
			pair := fmt.Sprintf("%d:%d", c.of, c.count)
			if c.favourite {
				pair = "=" + pair
			}
			pairs = append(pairs, pair)
		}
		if len(pairs) > 0 {
			fmt.Fprintf(&file, "%s\t%s\n", name, strings.Join(pairs, " "))
		}
	}
	return file.String()
}

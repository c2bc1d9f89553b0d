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
// and how often each symbol came, as in "0:700 1:260 5:64". Names that a game no longer has
// are passed over.
//
// The file only decides how long codes are, so any file is safe with any game. If symbols come to
// mean something else, give their codes new names.
const heading = "foretick codes 1"

const (
	// leastSeen is the fewest symbols from which a code is learnt.
	leastSeen = 200
	// countedOutOf is about the sum of a line's counts.
	countedOutOf = 1000
)

// Open returns the book of a game, given what was learnt of it, if anything.
func Open(learnt string) (*Book, error) {
	b, number := &Book{learnt: map[string]string{}}, 0
	for line := range strings.Lines(learnt) {
		line, number = strings.TrimRight(line, "\r\n"), number+1
		name, counts, found := strings.Cut(line, "\t")
		switch {
		case number == 1 && line != heading:
			return b, fmt.Errorf("the first line is %.40q, and this version reads only %q", line, heading)
		case number == 1 || line == "":
		case !found || !parseCounts(counts, nil):
			return b, fmt.Errorf("line %d is not a name, a tab and pairs of symbol:count", number)
		default:
			b.learnt[name] = counts
		}
	}
	return b, nil
}

// parseCounts fills counts with those of a line that it has room for, and reports whether the
// line is sound.
func parseCounts(line string, counts []uint64) bool {
	for line != "" {
		var pair string
		pair, line, _ = strings.Cut(line, " ")
		before, after, _ := strings.Cut(pair, ":")
		symbol, badSymbol := strconv.ParseUint(before, 10, 8)
		count, badCount := strconv.ParseUint(after, 10, 16)
		if badSymbol != nil || badCount != nil {
			return false
		}
		if symbol < uint64(len(counts)) {
			counts[symbol] = count
		}
	}
	return true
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
		var sum uint64
		for _, count := range b.learning[name].seen {
			sum += count
		}
		if sum < leastSeen {
			continue
		}
		var pairs []string
		for symbol, count := range b.learning[name].seen {
			if share := (count*countedOutOf + sum/2) / sum; share > 0 {
				pairs = append(pairs, fmt.Sprintf("%d:%d", symbol, share))
			}
		}
		fmt.Fprintf(&file, "%s\t%s\n", name, strings.Join(pairs, " "))
	}
	return file.String()
}

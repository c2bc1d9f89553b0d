package row

import (
	"fmt"
	"hash/fnv"
	"math/bits"
	"slices"
	"strconv"
	"sync"
)

// Book makes the layouts of one game, and gives each of their symbols a code: one fitted to what
// was learnt of the game, or else one that suits any game. It is for one goroutine, and its
// layouts are for any number.
type Book struct {
	// learnt holds, by the name of a code, the rest of its line in the game's file.
	learnt map[string]string
	// learning holds what has been written with each code, by its name. It is nil unless the
	// book is a learner.
	learning map[string]*tally
}

// NewLearner returns a book whose layouts count what they write, for [Book.Learnt]. They are
// for one goroutine too.
func NewLearner() *Book { return &Book{learning: map[string]*tally{}} }

// Number returns the code of a number that has some width in most games.
func (b *Book) Number(name string, width int) Number {
	return Number{b.table(name, 0, prior{family: number, size: width})}
}

// equip gives a leaf its codes.
func (b *Book) equip(f *leaf, name string) {
	switch f.sort {
	case sortFlag, sortBool, sortExact, sortText:
		return
	case sortList:
		f.edits = b.table(name+"/edit", 0, prior{family: number, size: 2})
		return
	}
	usual := 3
	if f.sort >= sortStepped {
		usual = 8
	}
	for i := range 2 * f.n {
		f.values = append(f.values, b.table(name+"/value", i, prior{family: value, size: usual, whole: i%2 == 0, ticks: f.ticks}))
	}
	if !f.moves {
		return
	}
	for moving := range 1 << f.n {
		f.shapes = append(f.shapes, b.table(name+"/shape", moving, prior{family: shapeOfMove, size: f.n, moving: moving}))
	}
	for i := range f.n * missClasses {
		f.misses = append(f.misses, b.table(name+"/miss", i, usualMiss(i%missClasses)))
	}
}

// usualMiss returns the prior of one of a cell's codes for a miss.
func usualMiss(class int) prior {
	if class < noiseClasses {
		return prior{family: number, size: bits.Len(uint(class + 1))}
	}
	if reach := (class - noiseClasses) % reachWidths; reach > 0 {
		return prior{family: miss, size: max(reach-2, 2), moving: 1}
	}
	return prior{family: miss, size: 4}
}

// maskCode returns the codes of one symbol of a mask. Moves has a bit for each of its leaves
// that moves, and first is the bit of the first leaf.
func (b *Book) maskCode(name string, leaves []leaf, odds prior, moves uint64, first int) maskCode {
	// The name covers the leaves, so that what was learnt of other fields is not used.
	paths := fnv.New32a()
	for i := range leaves {
		fmt.Fprintln(paths, leaves[i].path)
	}
	name = fmt.Sprintf("%s/%08x", name, paths.Sum32())

	m := maskCode{cues: moves}
	for bits.OnesCount64(m.cues) > mostCues {
		m.cues &^= 1 << (bits.Len64(m.cues) - 1)
	}
	cues := bits.OnesCount64(m.cues)
	for at := range 1 << cues {
		odds := odds
		for rest, cue := m.cues, cues-1; rest != 0; rest, cue = rest&(rest-1), cue-1 {
			bit := bits.TrailingZeros64(rest) - first
			if odds.family == maskOfGroups {
				bit /= groupLeaves
			}
			odds.moving |= at >> cue & 1 << bit
		}
		m.deltas = append(m.deltas, b.table(name+"/mask", at, odds))
	}
	odds.whole = true
	m.whole = b.table(name+"/whole", 0, odds)
	return m
}

// recipe is all that decides a code.
type recipe struct {
	prior
	learnt string
}

// tables holds the codes that have been made, since most are those of many fields and games.
var tables struct {
	sync.Mutex
	byRecipe map[recipe]*table
}

func (b *Book) table(name string, variant int, odds prior) *table {
	r := recipe{prior: odds}
	if len(b.learnt) > 0 || b.learning != nil {
		name += strconv.Itoa(variant)
		r.learnt = b.learnt[name]
	}
	tables.Lock()
	defer tables.Unlock()
	t := tables.byRecipe[r]
	if t == nil {
		if tables.byRecipe == nil {
			tables.byRecipe = map[recipe]*table{}
		}
		t = r.table()
		tables.byRecipe[r] = t
	}
	if b.learning != nil {
		counting := *t
		counting.seen = &tally{symbols: make([]uint64, len(t.symbols))}
		t, b.learning[name] = &counting, counting.seen
	}
	return t
}

// totalWeight is about the sum of a code's weights. See [longest].
const totalWeight = 1 << 18

// priorCount is how many symbols the prior is worth. Beside a line of full counts it has about
// a 64th of the code, so that nothing costs much over six bits more than without learning.
const priorCount = 16

// table makes the code, from a mix of what was learnt and what is usual.
func (r recipe) table() *table {
	usual := r.weights()
	learnt, _ := parseLine(r.learnt) // checked by Open
	seen, favourites := make([]uint64, len(usual)), []int64(nil)
	for _, c := range learnt {
		switch {
		case c.favourite && r.family == value && len(favourites) < mostFavourites:
			seen, favourites = append(seen, c.count), append(favourites, c.of)
		case !c.favourite && uint64(c.of) < uint64(len(usual)):
			seen[c.of] = c.count
		}
	}
	weights := slices.Repeat([]uint32{1}, len(seen))
	forPrior := totalWeight * priorCount / (priorCount + min(sum(seen), countedOutOf))
	spread(weights, seen, totalWeight-forPrior)
	spread(weights, usual, forPrior)
	t := newTable(weights)
	t.favourites = favourites
	return t
}

// spread adds a total to some weights in proportion to counts, unless those are all zero.
func spread(weights []uint32, counts []uint64, total uint64) {
	all := max(sum(counts), 1)
	for i, count := range counts {
		weights[i] += uint32(count * total / all)
	}
}

func sum(counts []uint64) (all uint64) {
	for _, count := range counts {
		all += count
	}
	return all
}

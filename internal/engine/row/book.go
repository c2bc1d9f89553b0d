package row

import (
	"fmt"
	"hash/fnv"
	"math/bits"
	"strconv"
	"sync"
)

// Book makes the layouts of one game, and gives each of their symbols a code: one fitted to what
// was learnt of the game, or else one that suits any game. It is for one goroutine, and its
// layouts are for any number.
type Book struct {
	// learnt holds, by the name of a code, the rest of its line in the game's file.
	learnt map[string]string
	// learning holds the codes of a book that counts what is written, by name.
	learning map[string]*table
}

// NewLearner returns a book whose layouts count what they write, for [Book.Learnt]. They are
// for one goroutine too.
func NewLearner() *Book { return &Book{learning: map[string]*table{}} }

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
		f.misses = append(f.misses, b.table(name+"/miss", i, prior{family: number, size: usualMiss(i % missClasses)}))
	}
}

// usualMiss returns the usual width of a miss of a [course.class].
func usualMiss(class int) int {
	if class < noiseClasses {
		return bits.Len(uint(class + 1))
	}
	if reach := (class - noiseClasses) % reachClasses; reach > 0 {
		return max(reach-1, 3)
	}
	return 5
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
		t = newTable(r.mix())
		tables.byRecipe[r] = t
	}
	if b.learning != nil {
		t = &table{codes: t.codes, seen: make([]uint64, len(t.codes))}
		b.learning[name] = t
	}
	return t
}

// totalWeight is about the sum of a code's weights. See [longest].
const totalWeight = 1 << 18

// mix returns the weights of a code. The prior keeps a 32nd of one that was learnt, so that
// nothing costs much over five bits more than it would have without learning.
func (r recipe) mix() []uint32 {
	usual := r.weights()
	weights, seen := make([]uint32, len(usual)), make([]uint64, len(usual))
	_ = parseCounts(r.learnt, seen) // checked by Open
	left := uint64(totalWeight)
	if spread(weights, seen, left-left/32) {
		left /= 32
	}
	spread(weights, usual, left)
	for i := range weights {
		weights[i]++
	}
	return weights
}

// spread adds a total to some weights in proportion to counts, unless those are all zero.
func spread(weights []uint32, counts []uint64, total uint64) bool {
	var sum uint64
	for _, count := range counts {
		sum += count
	}
	for i := 0; i < len(counts) && sum > 0; i++ {
		weights[i] += uint32(counts[i] * total / sum)
	}
	return sum > 0
}

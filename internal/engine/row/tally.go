package row

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// leastSeen is the fewest symbols from which a code is learnt.
	leastSeen = 32
	// A favourite has come leastFavoured times, and is one in favouredOneIn of its code's values.
	leastFavoured, favouredOneIn = 8, 50
	// mostValues bounds the memory of a code whose values seldom come twice.
	mostValues = 1 << 13
)

// tally is what a learner has written with one code.
type tally struct {
	symbols []uint64
	values  map[spelling]uint64
}

// spelling is a value, and the symbol that it was written with.
type spelling struct {
	value  int64
	symbol int
}

func (t *tally) addValue(v int64, symbol int) {
	if t.values == nil {
		t.values = map[spelling]uint64{}
	}
	if s := (spelling{v, symbol}); len(t.values) < mostValues || t.values[s] > 0 {
		t.values[s]++
	}
}

// counts returns what goes in the file: the favourites, and how often each symbol would have come
// beside them.
func (t *tally) counts() []count {
	all := sum(t.symbols)
	if all < leastSeen {
		return nil
	}
	symbols, counts := slices.Clone(t.symbols), t.favourites(all)
	for s, n := range t.values {
		if slices.ContainsFunc(counts, func(c count) bool { return c.of == s.value }) {
			symbols[s.symbol] -= n
		}
	}
	for symbol, n := range symbols {
		counts = append(counts, count{of: int64(symbol), count: n})
	}
	for i := range counts {
		counts[i].count = (counts[i].count*min(all, countedOutOf) + all/2) / all
	}
	return slices.DeleteFunc(counts, func(c count) bool { return c.count == 0 })
}

// favourites returns the values that came most often, the commonest first.
func (t *tally) favourites(all uint64) (counts []count) {
	byValue := map[int64]uint64{}
	for s, n := range t.values {
		byValue[s.value] += n
	}
	for _, v := range slices.Sorted(maps.Keys(byValue)) {
		if n := byValue[v]; n >= max(leastFavoured, all/favouredOneIn) {
			counts = append(counts, count{true, v, n})
		}
	}
	slices.SortStableFunc(counts, func(a, b count) int { return cmp.Compare(b.count, a.count) })
	return counts[:min(len(counts), mostFavourites)]
}

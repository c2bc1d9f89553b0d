package physics

import (
	"cmp"
	"iter"
	"slices"

	"github.com/foretick/foretick/collide"
)

const (
	indexBits = 16
	// pairsPerBody bounds the work when thousands of bodies are put in one place. A dense
	// pile has about 13.
	pairsPerBody = 64
)

// pair names two bodies that may touch on this tick, under the first body of their
// group. A body that is paired with itself stands for its contact with the level.
type pair uint64

func pairOf(group, a, b int32) pair { return pair(group)<<(2*indexBits) | pair(a)<<indexBits | pair(b) }

func (p pair) group() int32 { return int32(p >> (2 * indexBits)) }

func (p pair) bodies() (a, b int32) { return int32(p >> indexBits & maxBodies), int32(p & maxBodies) }

// group is free bodies that may reach each other on this tick, and no other free body.
// What becomes of them depends on nothing else, so each group is solved by itself.
type group struct {
	pairs []pair
	// members are the bodies of the pairs, which include the fixed ones within reach.
	members []int32
	// firstContact is where the group's contacts begin among those of the step.
	firstContact int
}

// pairing is the memory of the search for pairs.
type pairing struct {
	extents []extent
	pairs   []pair
	linked  sets
	stirred []bool // by the first body of a group
	group   group
}

type extent struct {
	collide.Bounds
	body int32
}

// findPairs lists the pairs of each group in which something moves, in order.
func (st *stepper) findPairs() {
	st.pairs = st.pairs[:0]
	if !slices.ContainsFunc(st.bodies, func(b body) bool { return b.moving() }) {
		return
	}
	st.linked.reset(len(st.bodies))
	st.sortExtents()
	st.sweepExtents()

	st.stirred = append(st.stirred[:0], make([]bool, len(st.bodies))...)
	for i, p := range st.pairs {
		a, b := p.bodies()
		first := st.linked.find(a)
		if !st.bodies[a].free {
			first = st.linked.find(b)
		}
		st.pairs[i] = pairOf(first, a, b)
		st.stirred[first] = st.stirred[first] || st.bodies[a].moving() || st.bodies[b].moving()
	}
	st.pairs = slices.DeleteFunc(st.pairs, func(p pair) bool { return !st.stirred[p.group()] })
	slices.Sort(st.pairs)
}

// sortExtents orders the bodies' bounds along x. It starts from the last step's order,
// which is nearly right.
func (st *stepper) sortExtents() {
	if len(st.extents) != len(st.bodies) {
		st.extents = st.extents[:0]
		for i := range st.bodies {
			st.extents = append(st.extents, extent{body: int32(i)})
		}
	}
	for i := range st.extents {
		st.extents[i].Bounds = st.bodies[st.extents[i].body].bounds
	}
	slices.SortFunc(st.extents, func(a, b extent) int {
		if a.Min.X != b.Min.X {
			return cmp.Compare(a.Min.X, b.Min.X)
		}
		return int(a.body - b.body)
	})
}

func (st *stepper) sweepExtents() {
	room := pairsPerBody * len(st.bodies)
	for i := range st.extents {
		e := &st.extents[i]
		if st.bodies[e.body].free {
			st.pairs = append(st.pairs, pairOf(0, e.body, e.body))
		}
		later := st.extents[i+1:]
		for j := 0; j < len(later) && later[j].Min.X <= e.Max.X && len(st.pairs) < room; j++ {
			if f := &later[j]; f.Min.Z <= e.Max.Z && e.Min.Z <= f.Max.Z && f.Min.Y <= e.Max.Y && e.Min.Y <= f.Max.Y {
				st.pair(min(e.body, f.body), max(e.body, f.body))
			}
		}
	}
}

func (st *stepper) pair(i, j int32) {
	a, b := &st.bodies[i], &st.bodies[j]
	if !a.free && !b.free || a.sensor != nil || b.sensor != nil || !a.model.meets(b.model) {
		return
	}
	st.pairs = append(st.pairs, pairOf(0, i, j))
	if a.free && b.free {
		st.linked.join(i, j)
	}
}

// groups yields each group in turn. While it does, its members' slots count from 1.
func (st *stepper) groups() iter.Seq[*group] {
	return func(yield func(*group) bool) {
		g := &st.group
		for rest := st.pairs; len(rest) > 0; rest = rest[len(g.pairs):] {
			g.members, g.firstContact = g.members[:0], len(st.contacts)
			n := 0
			for ; n < len(rest) && rest[n].group() == rest[0].group(); n++ {
				a, b := rest[n].bodies()
				st.enrol(g, a)
				st.enrol(g, b)
			}
			g.pairs = rest[:n]
			more := yield(g)
			for _, i := range g.members {
				st.bodies[i].slot = 0
			}
			if !more {
				return
			}
		}
	}
}

func (st *stepper) enrol(g *group, i int32) {
	if b := &st.bodies[i]; b.slot == 0 {
		g.members = append(g.members, i)
		b.slot = int32(len(g.members))
	}
}

// sets is a partition of numbers. Each set is named by its lowest.
type sets []int32

func (s *sets) reset(n int) {
	*s = (*s)[:0]
	for i := range int32(n) {
		*s = append(*s, i)
	}
}

func (s sets) find(i int32) int32 {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

func (s sets) join(i, j int32) {
	i, j = s.find(i), s.find(j)
	s[max(i, j)] = min(i, j)
}

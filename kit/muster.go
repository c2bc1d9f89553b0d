package kit

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// muster lists a server's waking characters where the last tick left them, by team and then
// from west to east. A monster searches only the other teams, so a crowd of its allies
// costs it nothing.
type muster struct {
	taken bool
	at    foretick.Tick
	all   []entrant
	// players holds the feet of those that players drive.
	players []dmath.Vec3
	// near and batch are room for one search.
	near  []entrant
	batch []foretick.EntityID
}

type entrant struct {
	id   foretick.EntityID
	side side
	feet dmath.Vec3
	// distance is that from the searcher, over the ground.
	distance float64
}

func (e entrant) compare(other entrant) int {
	return cmp.Or(cmp.Compare(e.side.team, other.side.team), cmp.Compare(e.feet.X, other.feet.X))
}

// muster returns this tick's muster, which the first to ask takes.
func (t turn) muster() *muster {
	m := foretick.Local[muster](t.w)
	if m.taken && m.at == t.w.Tick() {
		return m
	}
	m.taken, m.at, m.all, m.players = true, t.w.Tick(), m.all[:0], m.players[:0]
	view := t.step.Rewind(t.ID)
	for id, state := range foretick.Awake[StateHolder](t.w) {
		if pose, ok := view.PoseOf(id); ok {
			m.all = append(m.all, entrant{id: id, side: Character{ID: id, State: state.KitState()}.side(), feet: pose.Position})
			if t.rules.config.SleepDistance > 0 && t.w.DriverOf(id) != 0 {
				m.players = append(m.players, pose.Position)
			}
		}
	}
	slices.SortFunc(m.all, entrant.compare)
	return m
}

// enemies returns the characters of other sides within a distance over the ground,
// nearest first. The list is good until the next call.
func (m *muster) enemies(of side, from dmath.Vec3, within float64) []entrant {
	m.near = m.near[:0]
	for rest := m.all; len(rest) > 0; {
		team := rest[0].side.team
		after := func(x float64) int {
			i, _ := slices.BinarySearchFunc(rest, entrant{side: side{team: team}, feet: dmath.Vec3{X: x}}, entrant.compare)
			return i
		}
		if team == 0 || team != of.team {
			for _, e := range rest[after(from.X-within):after(from.X+within)] {
				e.distance = flat(e.feet.Sub(from)).Len()
				if e.distance <= within && !of.allied(e.side) {
					m.near = append(m.near, e)
				}
			}
		}
		rest = rest[after(math.Inf(1)):]
	}
	slices.SortFunc(m.near, func(a, b entrant) int { return cmp.Compare(a.distance, b.distance) })
	return m.near
}

// nearestEnemy returns the enemy whose body is nearest, of those in sight.
func (t turn) nearestEnemy(sight float64) foretick.EntityID {
	const batchSize = 8
	m, middle, girth := t.muster(), t.middle(), t.rules.girth
	nearest := foretick.Hit{Distance: sight}
	for batch := range slices.Chunk(m.enemies(t.side(), middle, sight+girth), batchSize) {
		if batch[0].distance-girth > nearest.Distance {
			break
		}
		m.batch = m.batch[:0]
		for _, e := range batch {
			m.batch = append(m.batch, e.id)
		}
		var room [batchSize]foretick.Hit
		for _, hit := range t.step.Rewind(t.ID).Overlap(room[:0], collide.Sphere(middle, sight), foretick.Query{Among: m.batch}) {
			nearer := cmp.Or(cmp.Compare(hit.Distance, nearest.Distance), cmp.Compare(hit.Entity, nearest.Entity)) < 0
			if (nearest.Entity == 0 || nearer) && t.w.Exists(hit.Entity) && !t.hides(hit.Entity) && !t.rules.shielded(t.w, middle, hit.Point) {
				nearest = hit
			}
		}
	}
	return nearest.Entity
}

// flat returns the part of a vector that is over the ground.
func flat(v dmath.Vec3) dmath.Vec3 { return dmath.Vec3{X: v.X, Z: v.Z} }

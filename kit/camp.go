package kit

import (
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
)

// CampMarker is the kind of the level's markers at which [Start] spawns monsters.
const CampMarker = "camp"

// maxCamp is the most monsters in one camp.
const maxCamp = 1000

// Start makes the level's platforms, its doors and the monsters of its camps. Call it once,
// from [foretick.Game.Start], in place of [movement.SpawnPlatforms]. It stops the world if
// the game has not declared a kind that they need.
func Start(w *foretick.World) {
	movement.SpawnPlatforms(w)
	if err := errors.Join(movement.SpawnDoors(w), spawnCamps(w)); err != nil {
		panic(err)
	}
}

// camp is what a camp's marker says.
type camp struct {
	creature string
	count    int
	radius   float64
	patrol   []string
}

func readCamp(m *level.Marker) (camp, error) {
	c := camp{count: 1, radius: 2}
	var faults []error
	for _, p := range m.Properties {
		ok, want := true, ""
		switch number, isNumber := m.Properties.Number(p.Name); p.Name {
		case "creature":
			c.creature, ok = m.Properties.Text(p.Name)
			want = "the name of a creature"
		case "count":
			c.count = int(dmath.Clamp(number, 0, maxCamp))
			ok, want = isNumber && float64(c.count) == number, fmt.Sprint("a whole number from 0 to ", maxCamp)
		case "radius":
			c.radius, ok, want = number, isNumber && number >= 0 && number <= 1000, "a length from 0 to 1000"
		case "patrol":
			c.patrol, ok = m.Properties.Texts(p.Name)
			want = "a list of the names of markers"
		}
		if !ok {
			faults = append(faults, fmt.Errorf("%s must be %s", p.Name, want))
		}
	}
	return c, errors.Join(faults...)
}

// checkMarkers reports the camps and doors of a level that cannot be made.
func checkMarkers(l *level.Level, c *content.Content) error {
	var faults []error
	for i := range l.Markers {
		var err error
		switch m := &l.Markers[i]; m.Kind {
		case CampMarker:
			err = checkCamp(m, l, c)
		case movement.DoorMarker:
			err = checkDoor(m, c)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s %q: %w", l.Markers[i].Kind, l.Markers[i].Name, err))
		}
	}
	return errors.Join(faults...)
}

func checkCamp(m *level.Marker, l *level.Level, c *content.Content) error {
	camp, err := readCamp(m)
	creature, unknown := lookUp(&c.Creatures, "creature", camp.creature)
	faults := []error{err, unknown}
	if unknown == nil && len(camp.patrol) > 0 && c.Creatures.At(creature).Brain == nil {
		faults = append(faults, fmt.Errorf("creature %q cannot patrol: give it brain = {}", camp.creature))
	}
	for _, name := range camp.patrol {
		if l.Marker(name) == nil {
			faults = append(faults, fmt.Errorf("its patrol goes to %q, and the level has no such marker", name))
		}
	}
	return errors.Join(faults...)
}

func spawnCamps(w *foretick.World) error {
	markers := foretick.Loaded[*level.Level](w).Markers
	for i := range markers {
		m := &markers[i]
		if m.Kind != CampMarker {
			continue
		}
		camp, err := readCamp(m)
		for n := 0; n < camp.count && err == nil; n++ {
			var c Character
			c, err = rulesOf(w).spawnMonster(w, SpawnOptions{Creature: camp.creature, At: &Place{camp.place(w, m, n), m.Yaw}})
			if err == nil && c.breed().brain != nil {
				c.joinCamp(uint32(i) + 1)
			}
		}
		if err != nil {
			return fmt.Errorf("camp %q: %w", m.Name, err)
		}
	}
	return nil
}

// place spreads a camp's monsters evenly over its disc, on the marker's side of any wall.
func (c camp) place(w *foretick.World, m *level.Marker, n int) dmath.Vec3 {
	const goldenAngle, waist, elbow = 2.399963229728653, 1, 0.5
	offset := dmath.Yaw(m.Yaw + float64(goldenAngle*float64(n))).Rotate(dmath.Vec3{Z: c.radius * math.Sqrt(float64(n)/float64(max(c.count-1, 1)))})
	from := m.Position.Add(dmath.Vec3{Y: waist})
	if wall, ok := movement.AllSolids.Ray(w, from, offset); ok {
		offset = offset.ClampLen(max(wall.Distance-elbow, 0))
	}
	if ground, ok := movement.AllSolids.Ray(w, from.Add(offset), dmath.Vec3{Y: -3 * waist}); ok {
		return ground.Point
	}
	return m.Position
}

func (c Character) joinCamp(camp uint32) {
	c.backstage.mind.brain.camp = camp
	c.headForStop(0)
}

// Camp returns the marker of the camp that a monster with a brain belongs to, or nil. Only
// the server knows it.
func (c Character) Camp() *level.Marker {
	if camp := c.backstage.mind.brain.camp; camp != 0 {
		return &foretick.Loaded[*level.Level](c.w).Markers[camp-1]
	}
	return nil
}

// alarmCamp sets the calm members of a monster's camp on an enemy.
func (c Character) alarmCamp(enemy foretick.EntityID) {
	camp := c.backstage.mind.brain.camp
	if camp == 0 {
		return
	}
	for id, state := range foretick.Awake[StateHolder](c.w) {
		if b := &state.KitState().backstage.mind.brain; b.camp == camp && b.stage == calm {
			if mate := Of(c.w, id, state); mate.thinks() {
				mate.resent(enemy, 0)
			}
		}
	}
}

// headForStop makes a stop of its camp's patrol the monster's post, counting round and round.
func (c Character) headForStop(stop int) {
	if stops, _ := c.Camp().Properties.Texts("patrol"); len(stops) > 0 {
		b := &c.backstage.mind.brain
		b.duty, b.stop = onPatrol, uint16(stop%len(stops))
		b.post = foretick.Loaded[*level.Level](c.w).Marker(stops[b.stop]).Position
	}
}

func (t turn) patrol() {
	b, own := &t.backstage.mind.brain, t.Mover().Config()
	if t.walkTo(b.post, 2*nearEnough+own.Radius, own.WalkSpeed) != underWay {
		t.headForStop(int(b.stop) + 1)
	}
}

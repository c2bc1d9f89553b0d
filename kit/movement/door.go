package movement

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// DoorMarker is the kind of the level's markers that are doors, and the name of
// their kind of entity.
const DoorMarker = "door"

// Door is the state of a solid box that slides, swings, or with neither is gone while
// it is open. Its pose follows from the time, so nothing is sent while it moves. A game
// may change Locked, and changes the rest with [Door.SetOpen] or [Door.Toggle].
//
//foretick:gen
type Door struct {
	// Marker is its place in the level's Markers.
	Marker uint32
	// Open is where it is, or is heading.
	Open bool
	// Locked keeps players from opening or closing it.
	Locked bool

	// Center, Yaw and Size are those of the closed box.
	Center dmath.Vec3
	Yaw    float64
	Size   dmath.Vec3
	// Opening moves it by Slide, and turns it by Swing about its -X edge, in Travel ticks.
	Slide  dmath.Vec3
	Swing  float64
	Travel foretick.Ticks

	// It closes by itself once it has stood open for closeAfter, unless that is zero.
	closeAfter foretick.Ticks
	// While it is busy, it was open by the share from on the tick since.
	busy  bool
	since foretick.Tick
	from  float64 `foretick:"blend=none"`
}

// DoorKind declares the level's doors. Every client predicts them all. A rewound query
// hits one as an entity.
func DoorKind() foretick.Kind[Door, foretick.NoInput] {
	return foretick.Kind[Door, foretick.NoInput]{
		Name:        DoorMarker,
		Priority:    platformPriority,
		Policy:      foretick.Full,
		Forward:     true,
		Pose:        (*Door).Pose,
		Controllers: []foretick.Controller[Door, foretick.NoInput]{{Name: "door", Step: stepDoor}},
		Hitboxes: func(dst []collide.Shape, d *Door) []collide.Shape {
			if d.Open && d.Vanishes() {
				return dst
			}
			return append(dst, collide.Box(dmath.Vec3{}, d.Size.Scale(0.5), dmath.Quat{}))
		},
	}
}

// SpawnDoors makes the level's doors. Call it once, from [foretick.Game.Start].
func SpawnDoors(w *foretick.World) error {
	markers := levelOf(w).Markers
	for i := range markers {
		if markers[i].Kind != DoorMarker {
			continue
		}
		d, err := ReadDoor(&markers[i])
		if err = errors.Join(err, foretick.CheckSpawn[Door](w, foretick.SpawnOptions{})); err != nil {
			return fmt.Errorf("door %q: %w", markers[i].Name, err)
		}
		ticks := func(property string, otherwise float64) foretick.Ticks {
			if seconds, ok := markers[i].Properties.Number(property); ok {
				otherwise = seconds
			}
			return w.Ticks(time.Duration(otherwise * float64(time.Second)))
		}
		d.Marker, d.closeAfter = uint32(i), ticks("close_after_seconds", 0)
		if !d.Vanishes() {
			d.Travel = max(ticks("seconds", 1), 1)
		}
		d.enlist(w, foretick.Spawn(w, d, foretick.SpawnOptions{}))
	}
	return nil
}

// ReadDoor returns the shape and the first state of the door that a marker describes,
// or what is wrong with its properties. Its timing is left to [SpawnDoors].
func ReadDoor(m *level.Marker) (Door, error) {
	const longest = 86_400 // seconds
	d := Door{Center: m.Position.Add(up(m.Size.Y / 2)), Yaw: m.Yaw, Size: m.Size, Travel: 1}
	var faults []error
	if min(m.Size.X, m.Size.Y, m.Size.Z) <= 0 {
		faults = append(faults, errors.New("it needs a size, such as [2, 2.5, 0.2]"))
	}
	for _, p := range m.Properties {
		ok, want := true, "true or false"
		switch number, isNumber := m.Properties.Number(p.Name); p.Name {
		case "open":
			d.Open, ok = m.Properties.Bool(p.Name)
		case "locked":
			d.Locked, ok = m.Properties.Bool(p.Name)
		case "slide":
			d.Slide, ok = m.Properties.Vec3(p.Name)
			ok, want = ok && d.Slide.Len() <= level.MaxCoordinate, "three lengths, such as [0, 2.5, 0]"
		case "swing_degrees":
			d.Swing = float64(number * (math.Pi / 180))
			ok, want = isNumber && math.Abs(number) <= 180, "a number from -180 to 180"
		case "seconds", "close_after_seconds":
			ok, want = isNumber && number >= 0 && number <= longest, fmt.Sprint("a number from 0 to ", longest)
		}
		if !ok {
			faults = append(faults, fmt.Errorf("%s must be %s", p.Name, want))
		}
	}
	d.Slide = dmath.Yaw(d.Yaw).Rotate(d.Slide)
	return d, errors.Join(faults...)
}

// FindDoor returns the door of the marker with a name, and its entity.
func FindDoor(w *foretick.World, name string) (foretick.EntityID, *Door, bool) {
	discover(w)
	markers := levelOf(w).Markers
	for _, listed := range *foretick.Local[doors](w) {
		if d, ok := foretick.Get[*Door](w, listed.id); ok && markers[d.Marker].Name == name {
			return listed.id, d, true
		}
	}
	return 0, nil, false
}

// DoorAt returns the door of the marker at a place in the level's Markers, or nil.
func DoorAt(w *foretick.World, marker uint32) *Door {
	discover(w)
	all := *foretick.Local[doors](w)
	i, found := all.search(marker)
	if !found {
		return nil
	}
	d, _ := foretick.Get[*Door](w, all[i].id)
	return d
}

// SetOpen starts to open or close the door, from the next tick on, locked or not. In a
// step of a player's own character it is predicted.
func (d *Door) SetOpen(w *foretick.World, open bool) {
	if open != d.Open {
		d.from = d.Openness(foretick.Time{Tick: w.Tick()})
		d.Open, d.busy, d.since = open, true, w.Tick()
	}
}

// settling is the time after a change for which [Door.Toggle] does nothing.
const settling = 500 * time.Millisecond

// Toggle opens a closed door or closes an open one, unless it has changed within half a
// second. So two players who both reach for it do not undo each other.
func (d *Door) Toggle(w *foretick.World) {
	if !d.busy || w.Tick().Sub(d.since) >= w.Ticks(settling) {
		d.SetOpen(w, !d.Open)
	}
}

// Vanishes reports a door that neither slides nor swings.
func (d *Door) Vanishes() bool { return d.Slide == dmath.Vec3{} && d.Swing == 0 }

// Openness returns how far open the door is at a time, from 0 to 1.
func (d *Door) Openness(at foretick.Time) float64 {
	gone := 1.0
	if d.busy {
		gone = max(at.Since(d.since), 0) / float64(max(d.Travel, 1))
	}
	if d.Open {
		return min(d.from+gone, 1)
	}
	return max(d.from-gone, 0)
}

// Pose returns the pose of the box's centre at a time.
func (d *Door) Pose(at foretick.Time) foretick.Pose {
	f := d.frame(d.Openness(at))
	return foretick.Pose{Position: f.position, Rotation: f.rotation}
}

// Box returns the space that the door takes up when it is open by a share.
func (d *Door) Box(openness float64) collide.Shape {
	if d.Vanishes() && openness == 1 {
		return collide.Shape{}
	}
	f := d.frame(openness)
	return collide.Box(f.position, d.Size.Scale(0.5), f.rotation)
}

func (d *Door) frame(openness float64) frame {
	f := frame{yaw: d.Yaw + float64(d.Swing*openness)}
	f.rotation = dmath.Yaw(f.yaw)
	arm := dmath.Vec3{X: d.Size.X / 2}
	hinge := d.Center.Sub(dmath.Yaw(d.Yaw).Rotate(arm)).Add(d.Slide.Scale(openness))
	f.position = hinge.Add(f.rotation.Rotate(arm))
	return f
}

func stepDoor(s foretick.Step, d *Door, _ *foretick.NoInput) {
	d.enlist(s.World, s.Entity())
	switch stood := s.Tick().Sub(d.since) - d.Travel; {
	case !d.busy || stood <= 0:
	case !d.Open || d.closeAfter == 0:
		d.busy = stood < s.Ticks(settling) // it ends before its tick grows too old to compare
	case stood >= d.closeAfter:
		d.SetOpen(s.World, false)
	}
}

// doors finds a world's doors by ascending marker, as a fleet does its platforms.
type doors []listedDoor

type listedDoor struct {
	marker uint32
	id     foretick.EntityID
	// span holds the door however far open it is.
	span collide.Bounds
}

func (all doors) search(marker uint32) (int, bool) {
	return slices.BinarySearchFunc(all, marker, func(l listedDoor, marker uint32) int { return cmp.Compare(l.marker, marker) })
}

func (d *Door) enlist(w *foretick.World, id foretick.EntityID) {
	all := foretick.Local[doors](w)
	i, found := all.search(d.Marker)
	if !found {
		span := collide.Sphere(d.Center, float64(1.5*d.Size.Len())).Bounds().Swept(d.Slide)
		*all = slices.Insert(*all, i, listedDoor{marker: d.Marker, span: span})
	}
	(*all)[i].id = id
}

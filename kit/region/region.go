// Package region tells a game which of a level's regions each player is in.
//
// Put a [State] in a character, add [Declarations] to the game, and call [Track]
// in a step after the character has moved. On the server it returns the
// [Transitions] of the tick, whose actions the game carries out. The owner hears
// a [Crossing], and draws the fog that [Fog] gives.
//
// A character is in at most one region, the innermost: entering a child exits its
// parent, and leaving the child enters the parent again. Every enter is followed
// by one exit, unless the character is removed first.
//
// The level is the game's foretick.Asset[*level.Level].
package region

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// ankle is the height above the feet of the point that is tested, so that a
// region which rests on the floor holds those who stand on it.
const ankle = 0.1

// ID names a region by its index in the level's Regions, plus 1. Zero is none.
type ID uint32

// In returns the region that id names in a level, or nil.
func (id ID) In(l *level.Level) *level.Region {
	if id == 0 || id > ID(len(l.Regions)) {
		return nil
	}
	return &l.Regions[id-1]
}

// State is a character's place among the regions.
//
//foretick:gen
type State struct {
	// Region is the one that the character has entered and not yet exited.
	Region ID `foretick:"owner"`
}

// Crossing is the event that tells a character's owner of a change of region.
//
//foretick:gen
type Crossing struct {
	Exited, Entered ID
}

// Transitions are the regions whose actions are due in one tick, in the order of
// the fields. Any may be zero.
type Transitions struct {
	Exited, Entered ID
	// Stayed is set on each tick that ends in a region, the first one too.
	Stayed ID
}

// Declarations returns what a game with regions must declare.
func Declarations() foretick.Group {
	return foretick.Group{foretick.Event[Crossing]{Name: "region crossing", Private: true}, switchesKind()}
}

// Track moves a character to the region at its feet. Regions affect only
// characters that a player drives. While a character is teleporting nothing
// happens, and afterwards only the net change does.
//
// Clients predict the state and the [Crossing], but are returned no transitions,
// so an action runs once however often a tick is replayed.
func Track(s foretick.Step, st *State, feet dmath.Vec3, teleporting bool) Transitions {
	if teleporting {
		return Transitions{}
	}
	var t Transitions
	if s.Driver() != 0 {
		t.Stayed = At(foretick.Loaded[*level.Level](s.World), switchesOf(s.World), feet)
	}
	if t.Stayed != st.Region {
		t.Exited, t.Entered, st.Region = st.Region, t.Stayed, t.Stayed
		foretick.Emit(s.World, s.Entity(), Crossing{Exited: t.Exited, Entered: t.Entered})
	}
	if !s.IsServer() {
		return Transitions{}
	}
	return t
}

// At returns the innermost enabled region that holds a character with its feet at
// a point. Of two that are nested equally deep, the later in the level wins. With
// nil switches every region is enabled.
func At(l *level.Level, switches *Switches, feet dmath.Vec3) ID {
	point := feet.Add(dmath.Vec3{Y: ankle})
	innermost, deepest := ID(0), 0
	for i := range l.Regions {
		id := ID(i + 1)
		if !l.Regions[i].Volume.Contains(point) || !switches.Enabled(id) {
			continue
		}
		if depth := depthOf(l.Regions, i); depth >= deepest {
			innermost, deepest = id, depth
		}
	}
	return innermost
}

// Fog returns the fog of the region that [At] finds, or none.
func Fog(l *level.Level, switches *Switches, feet dmath.Vec3) level.Fog {
	if r := At(l, switches, feet).In(l); r != nil {
		return r.Fog
	}
	return level.Fog{}
}

// depthOf counts the ancestors of region i, which all come before it.
func depthOf(regions []level.Region, i int) (depth int) {
	for parent := regions[i].Parent; parent != "" && i > 0; {
		if i--; regions[i].Name == parent {
			parent = regions[i].Parent
			depth++
		}
	}
	return depth
}

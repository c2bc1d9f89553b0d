// Package squads holds the structs with which teams, world states and plain slices are tested.
package squads

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Agent has fields for its team at every depth.
//
//foretick:gen
type Agent struct {
	Position dmath.Vec3 `foretick:"step=0.001,coarse=0.01"`
	Ammo     uint32     `foretick:"team"`
	Rank     uint8      `foretick:"team,min=1,max=9"`
	Goal     dmath.Vec3 `foretick:"team,step=0.001,coarse=0.1"`
	Plan     string     `foretick:"team,cap=4000"`
	Hands    [2]Gadget
	Pack     []Gadget
	Pin      uint16 `foretick:"owner"`
}

// Gadget is seen by all, but not how much is left of it.
//
//foretick:gen
type Gadget struct {
	ID     uint8
	Charge uint16 `foretick:"team"`
}

// Key orders a pack.
func (g Gadget) Key() uint8 { return g.ID }

// Ping is an event for a team.
//
//foretick:gen
type Ping struct{ Number uint32 }

// Match is a world state.
//
//foretick:gen
type Match struct {
	Clock, Taps uint32
	Answer      uint32 `foretick:"server"`
}

// Orders has plain slices of every sort.
//
//foretick:gen
type Orders struct {
	Units  []foretick.EntityID `foretick:"cap=4"`
	Path   []dmath.Vec3        `foretick:"step=0.5"`
	Levels []int8              `foretick:"min=1,max=9"`
	Flags  []bool
	Words  []string
	Rows   [][]int64
	Lines  []Line `foretick:"plain"`
	Stops  []struct{ Wait, Turn uint8 }
}

// Line has a key, which Orders does not use.
type Line struct {
	Player uint16
	Name   string `foretick:"cap=8"`
}

// Key would order a list.
func (l Line) Key() uint16 { return l.Player }

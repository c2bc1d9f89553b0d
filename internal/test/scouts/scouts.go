// Package scouts is the game of the recordings that package playback keeps. It is frozen:
// any change to its rules would make them useless as a test of compatibility.
package scouts

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/wire"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Scout runs about and spots the others.
//
//foretick:gen
type Scout struct {
	Position dmath.Vec3 `foretick:"step=0.001,coarse=0.01"`
	Luck     uint32     `foretick:"server"`
	Spotted  []Spotting `foretick:"cap=64,owner"`
}

// Spotting says how far away another scout was last seen.
type Spotting struct {
	ID       foretick.EntityID
	Distance float64
}

// Key orders a scout's spottings.
func (s Spotting) Key() foretick.EntityID { return s.ID }

// Input steers a scout.
//
//foretick:gen
type Input struct {
	X, Z wire.Axis
	Look bool `foretick:"once"`
}

// Flare marks where a scout looked, for a while.
//
//foretick:gen
type Flare struct{ Height float64 }

// Warp asks for the sender's scout to be moved.
//
//foretick:gen
type Warp struct{ X float64 }

// Looked is raised by each look.
//
//foretick:gen
type Looked struct{}

// Speed is the game's asset, in metres a second.
type Speed float64

// ScoutKind returns the kind that players steer.
func ScoutKind() foretick.Kind[Scout, Input] {
	return foretick.Kind[Scout, Input]{
		Name:        "scout",
		Controllers: []foretick.Controller[Scout, Input]{{Name: "scout", Order: 1, Gather: roam, Step: scout}},
		Range:       8,
		Pose:        func(s *Scout, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: s.Position} },
		Hitboxes: func(dst []collide.Shape, _ *Scout) []collide.Shape {
			return append(dst, collide.Sphere(dmath.Vec3{}, 0.5))
		},
	}
}

// New returns the game, with the data of its asset and some kind for its players.
func New(speed []byte, kind foretick.Declaration) *foretick.Game {
	return &foretick.Game{
		Name: "sample",
		Declares: []foretick.Declaration{
			kind,
			foretick.Kind[Flare, foretick.NoInput]{Name: "flare"},
			foretick.Event[Looked]{Name: "looked"},
			foretick.Message[Warp]{Name: "warp", Receive: warp},
			foretick.Asset[Speed]{Name: "speed", Data: speed, Decode: func(data []byte) (Speed, error) { return Speed(len(data)), nil }},
		},
		Start: func(w *foretick.World) { foretick.Spawn(w, Scout{}, foretick.SpawnOptions{}) },
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, Scout{Position: dmath.Vec3{X: 4 * float64(p.ID)}}, foretick.SpawnOptions{Owner: p.ID})
		},
	}
}

func roam(s foretick.Step, _ *Scout, in *Input) {
	if s.Driver() == 0 {
		in.X = wire.Axis(s.Rand().IntN(201) - 100)
	}
}

func scout(s foretick.Step, me *Scout, in *Input) {
	wish := dmath.Vec3{X: in.X.Float(), Z: in.Z.Float()}
	me.Position = me.Position.Add(wish.Scale(float64(foretick.Loaded[Speed](s.World)) * s.Dt()))
	if !in.Look {
		return
	}
	for _, hit := range s.Rewind(s.Entity()).Overlap(nil, collide.Sphere(me.Position, 30), foretick.Query{}) {
		me.Spotted = keyed.Put(me.Spotted, Spotting{hit.Entity, hit.Distance})
	}
	for range s.Players() {
		me.Luck += uint32(s.Rand().IntN(6))
	}
	foretick.Spawn(s.World, Flare{Height: s.Rand().Float64()}, foretick.SpawnOptions{Lifetime: 20})
	foretick.Emit(s.World, s.Entity(), Looked{})
}

func warp(w *foretick.World, from foretick.PlayerID, m Warp) {
	for id, me := range foretick.All[*Scout](w) {
		if w.OwnerOf(id) == from {
			me.Position.X = m.X
			w.Teleport(id)
		}
	}
}

// Package packgame is a small game in which tests plant mistakes and mishaps, for
// explanations and the sync test to name.
package packgame

import "github.com/foretick/foretick/dmath"

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Pack is a state with a list.
//
//foretick:gen
type Pack struct {
	Position dmath.Vec3 `foretick:"step=0.001"`
	Score    uint32
	Items    []Item `foretick:"cap=8"`
}

// Item is an entry of a pack.
type Item struct {
	ID   uint8
	Wear uint32
}

// Key orders a pack.
func (i Item) Key() uint8 { return i.ID }

// Vault has a field that its owner is not sent.
//
//foretick:gen
type Vault struct {
	Paid   uint32
	Secret uint32 `foretick:"server"`
}

// Drifter may be a little wrong without a replay.
//
//foretick:gen
type Drifter struct {
	X float64 `foretick:"tolerance=0.01"`
}

// Package labtest helps the tests that play a server and its clients in the lab. This
// file holds the structs that their games need beyond those of package testgame.
package labtest

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Ball rolls at a steady velocity.
//
//foretick:gen
type Ball struct {
	Position dmath.Vec3 `foretick:"step=0.001"`
	Velocity dmath.Vec3 `foretick:"step=0.001"`
	// Serial is the number of the tap that fired it.
	Serial uint32
}

// Impact is raised when a fired ball ends.
//
//foretick:gen
type Impact struct{ Serial uint32 }

// Drifter has a field that is not rounded, and may be a little wrong.
//
//foretick:gen
type Drifter struct {
	X float64 `foretick:"tolerance=1e-5"`
}

// Hidden has a position that observers are not sent.
//
//foretick:gen
type Hidden struct {
	Position dmath.Vec3 `foretick:"owner"`
	Health   uint8
}

// Bag can grow past the size of a datagram.
//
//foretick:gen
type Bag struct {
	Items []Item `foretick:"cap=4096"`
}

// Item is an entry of a Bag.
type Item struct {
	ID    uint16
	Worth uint64
}

// Key orders a bag.
func (i Item) Key() uint16 { return i.ID }

// Line is a line of chat.
//
//foretick:gen
type Line struct {
	Text string `foretick:"cap=24"`
	Seal []byte `foretick:"cap=4"`
}

// Part is an entity that may ride on another.
//
//foretick:gen
type Part struct {
	Position dmath.Vec3 `foretick:"step=0.001"`
	Yaw      float64    `foretick:"step=0.001"`
	Parent   foretick.EntityID
}

// Note is a reliable message.
//
//foretick:gen
type Note struct {
	Number uint32
	Body   []byte `foretick:"cap=4096"`
}

// Parcel is a reliable message that can take seconds to send.
//
//foretick:gen
type Parcel struct {
	Number uint32
	Body   []byte `foretick:"cap=1048576"`
}

// Boxer plays an animation.
//
//foretick:gen
type Boxer struct {
	Position dmath.Vec3 `foretick:"step=0.001"`
	Phase    float64    `foretick:"angle,bits=10"`
}

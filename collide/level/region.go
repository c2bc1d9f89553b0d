package level

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// Region is a volume that acts on the characters inside it. Where regions
// nest, the innermost one owns a character.
type Region struct {
	Name   string
	Parent string // the name of the enclosing region, or empty
	Volume Volume
	Fog    Fog

	Enter, Stay, Exit []Action
	// Properties are for the game, such as where its portal leads.
	Properties Properties
}

// Fog is what a client draws while its character is in a region. The zero
// value is no fog.
type Fog struct {
	Color     Color
	Near, Far float64 // the distances at which it begins and becomes opaque
}

// Action is one thing that a region does to a character. It is plain data:
// the game's rules look up Name in their own content.
type Action struct {
	Kind ActionKind
	Name string // of the buff, resource, attribute or custom action

	// Amount is the change to a resource (each second, in a stay action) or
	// the bonus to an attribute. A buff has none.
	Amount float64
}

// ActionKind says what an [Action] does.
type ActionKind uint8

// The kinds of action.
const (
	ApplyBuff      ActionKind = iota + 1
	ChangeResource            // a negative amount drains
	HoldBonus                 // lasts until the character leaves the region
	RunCustom                 // an action of the game's own
)

// Volume is the space that a region fills.
type Volume struct {
	Kind   VolumeKind
	Center dmath.Vec3

	// HalfSize is the extent from Center along each of the volume's own axes.
	// The radius of a sphere or a cylinder is HalfSize.X.
	HalfSize dmath.Vec3
	Yaw      float64 // turns a box
}

// VolumeKind is the shape of a [Volume].
type VolumeKind uint8

// The shapes of a volume.
const (
	Box VolumeKind = iota
	Sphere
	Cylinder // upright
)

// Contains reports whether p is inside the volume or on its boundary.
func (v Volume) Contains(p dmath.Vec3) bool {
	x, y, z := p.X-v.Center.X, p.Y-v.Center.Y, p.Z-v.Center.Z
	flatSquared := float64(x*x) + float64(z*z)
	radiusSquared := float64(v.HalfSize.X * v.HalfSize.X)
	switch v.Kind {
	case Sphere:
		return flatSquared+float64(y*y) <= radiusSquared
	case Cylinder:
		return flatSquared <= radiusSquared && math.Abs(y) <= v.HalfSize.Y
	default:
		sin, cos := dmath.Sin(v.Yaw), dmath.Cos(v.Yaw)
		across := float64(x*cos) - float64(z*sin)
		along := float64(x*sin) + float64(z*cos)
		return math.Abs(across) <= v.HalfSize.X && math.Abs(y) <= v.HalfSize.Y && math.Abs(along) <= v.HalfSize.Z
	}
}

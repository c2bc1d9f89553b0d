package model

import (
	"strings"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// Role is what a marker stands for.
type Role string

// The roles, spelled as the name of an object begins. The prefix keeps scenery
// that happens to be called "Platform" solid.
const (
	Spawn    Role = "ft_spawn"
	Platform Role = "ft_platform"
	Region   Role = "ft_region"
	Custom   Role = "ft_marker"
)

// Marker is an object that places something in the level instead of being
// solid itself.
type Marker struct {
	Role   Role
	Name   string // what follows the role in the object's name
	Where  string // the file and the line or node, for errors
	Parent *Marker

	Points []dmath.Vec3 // whose bounds are the marker's shape
	Yaw    float64

	Properties level.Properties
}

// NewMarker adds and returns a marker if the name of an object asks for one,
// and otherwise returns nil.
func (m *Model) NewMarker(object, where string) *Marker {
	const separators = "_.- "
	for _, role := range []Role{Spawn, Platform, Region, Custom} {
		if len(object) < len(role) || !strings.EqualFold(object[:len(role)], string(role)) {
			continue
		}
		rest := object[len(role):]
		if rest == "" || strings.ContainsAny(rest[:1], separators+"0123456789") {
			marker := &Marker{Role: role, Name: strings.TrimLeft(rest, separators), Where: where}
			m.Markers = append(m.Markers, marker)
			return marker
		}
	}
	return nil
}

// Box returns the smallest box, turned by yaw, around the marker's points.
func (m *Marker) Box(yaw float64) (center, half dmath.Vec3) {
	unturn := dmath.Yaw(-yaw)
	var low, high dmath.Vec3
	for _, p := range m.Points {
		p = unturn.Rotate(p.Sub(m.Points[0]))
		low = dmath.Vec3{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
		high = dmath.Vec3{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
	}
	half = high.Sub(low).Scale(0.5)
	return m.Points[0].Add(dmath.Yaw(yaw).Rotate(low.Add(half))), half
}

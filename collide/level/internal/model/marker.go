package model

import (
	"fmt"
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
// and otherwise returns nil. Maya may have put a namespace or a path before the name.
func (m *Model) NewMarker(object, where string) *Marker {
	if marker := m.markerNamed(object, where); marker != nil {
		return marker
	}
	return m.markerNamed(object[strings.LastIndexAny(object, ":|")+1:], where)
}

// CopyMarker adds and returns the nth copy of a marker, with no points. It is numbered as
// Blender numbers a copy.
func (m *Model) CopyMarker(of *Marker, n int) *Marker {
	marker := *of
	marker.Name, marker.Points = strings.TrimPrefix(fmt.Sprintf("%s.%03d", of.Name, n), "."), nil
	m.Markers = append(m.Markers, &marker)
	return &marker
}

func (m *Model) markerNamed(object, where string) *Marker {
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

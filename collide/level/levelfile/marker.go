package levelfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

// addMarkers adds the markers of the game's own.
func (b *builder) addMarkers() error {
	objects := b.markers(model.Custom)
	roster, err := newRoster(model.Custom, objects)
	if err != nil {
		return err
	}
	var markers []level.Marker
	var sources []string
	for _, m := range objects {
		markers, sources = append(markers, markedMarker(m)), append(sources, m.Where)
	}
	for i, entry := range b.settings.Markers {
		at := b.root.Key("marker").Index(i)
		index, marked, err := roster.claim(at, entry.Name)
		if err != nil {
			return err
		}
		if !marked {
			markers, sources = append(markers, level.Marker{Name: entry.Name}), append(sources, "")
		}
		sources[index] = at.String()
		if err := entry.apply(at, &markers[index]); err != nil {
			return err
		}
	}
	for i, m := range markers {
		if err := m.Check(); err != nil {
			return fmt.Errorf("%s: marker %q: %w", sources[i], m.Name, err)
		}
	}
	b.level.Markers = markers
	return nil
}

// markedMarker takes the kind from the object's properties.
func markedMarker(m *model.Marker) level.Marker {
	center, half := m.Box(m.Yaw)
	marker := level.Marker{Name: m.Name, Position: center.Sub(dmath.Vec3{Y: half.Y}), Yaw: m.Yaw, Size: half.Scale(2), Properties: m.Properties}
	if kind, ok := m.Properties.Text("kind"); ok {
		marker.Kind, marker.Properties = kind, without(m.Properties, "kind")
	}
	return marker
}

func (e markerEntry) apply(at tomlfile.Place, m *level.Marker) error {
	if e.Kind != nil {
		m.Kind = *e.Kind
	}
	if e.Position != nil {
		m.Position = e.Position.vector()
	}
	if e.Size != nil {
		m.Size = e.Size.vector()
	}
	if e.Yaw != nil {
		m.Yaw = e.Yaw.radians()
	}
	return e.Properties.apply(at.Key("properties"), &m.Properties)
}

// apply adds to the properties from the mesh, and replaces those of the same names.
func (e propertyEntries) apply(at tomlfile.Place, properties *level.Properties) error {
	for _, name := range at.Keys() {
		p, ok := model.Property(name, e[name])
		if !ok {
			return at.Key(name).Errorf("the property %q must be %s", name, model.PropertyTypes)
		}
		*properties = append(without(*properties, name), p)
	}
	return nil
}

func without(p level.Properties, name string) level.Properties {
	return slices.DeleteFunc(p, func(p level.Property) bool { return p.Name == name })
}

// spawnName drops the number that a modelling tool gives to a copy: "gate.001" is
// another point named "gate", and "001" has no name.
func spawnName(object string) string {
	stem := strings.TrimRight(object, "0123456789")
	if stem == "" || stem != object && strings.HasSuffix(stem, ".") {
		return strings.TrimSuffix(stem, ".")
	}
	return object
}

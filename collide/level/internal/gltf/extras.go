package gltf

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/foretick/foretick/collide/level/internal/model"
)

// readExtras gives a marker the properties in its node's extras, where modelling tools
// put an object's custom properties. Their plug-ins keep data there too, so what is no
// property gets only a warning.
func (r *reader) readExtras(marker *model.Marker, text json.RawMessage) {
	if text == nil || marker.Role != model.Custom && marker.Role != model.Region {
		return
	}
	var extras map[string]any
	if json.Unmarshal(text, &extras) != nil {
		r.model.Warnf("%s: its extras are left out, since they are not an object of properties", marker.Where)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		if p, ok := model.Property(name, extras[name]); ok {
			marker.Properties = append(marker.Properties, p)
		} else {
			r.model.Warnf("%s: the property %.80q is left out, since it is not %s", marker.Where, name, model.PropertyTypes)
		}
	}
}

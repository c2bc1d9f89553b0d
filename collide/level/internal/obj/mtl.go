package obj

import (
	"strings"

	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

// readLibraries follows an mtllib statement. Collision needs no materials, so
// whatever is wrong with them is only a warning.
func (r *reader) readLibraries(s statement) {
	// Exporters write one name with spaces in it, where the format means a list.
	names := []string{strings.Trim(s.rest, `"`)}
	if strings.Count(strings.ToLower(s.rest), ".mtl") > 1 {
		names = strings.Fields(s.rest)
	}
	for _, name := range names {
		if r.libraries[name] {
			continue
		}
		r.libraries[name] = true
		if err := r.readLibrary(name); err != nil {
			r.model.Warnf("%s: no colours from %q: %v", r.where(s), name, err)
		}
	}
}

func (r *reader) readLibrary(name string) error {
	data, err := r.folder.Neighbour(name)
	if err != nil {
		return err
	}
	if data, err = tomlfile.Text(data); err != nil {
		return err
	}
	var material string
	for s := range statements(string(data)) {
		switch strings.ToLower(s.keyword) {
		case "newmtl":
			material = s.rest
		case "kd":
			switch rgb, _ := s.numbers(make([]float64, 3)); len(rgb) {
			case 1:
				r.colors[material] = model.Color(rgb[0], rgb[0], rgb[0])
			case 3:
				r.colors[material] = model.Color(rgb[0], rgb[1], rgb[2])
			default:
				r.model.Warnf("%s:%d: %.40q is not a colour of three numbers", name, s.line, s.rest)
			}
		}
	}
	return nil
}

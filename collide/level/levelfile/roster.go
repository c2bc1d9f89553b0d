package levelfile

import (
	"fmt"

	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

// roster pairs the markers of one role with the settings of the same name.
type roster struct {
	role    model.Role
	marked  []string       // the names of the markers, in order
	index   map[string]int // of every name so far
	settled map[string]tomlfile.Place
}

func newRoster(role model.Role, markers []*model.Marker) (*roster, error) {
	r := &roster{role: role, index: make(map[string]int), settled: make(map[string]tomlfile.Place)}
	for i, m := range markers {
		if m.Name == "" {
			return nil, fmt.Errorf("%s: the marker needs a name, as in %s_north", m.Where, role)
		}
		if first, taken := r.index[m.Name]; taken {
			return nil, fmt.Errorf("%s: the name %q is already used by %s", m.Where, m.Name, markers[first].Where)
		}
		r.marked, r.index[m.Name] = append(r.marked, m.Name), i
	}
	return r, nil
}

// claim returns the index of the marker that an entry of the settings adds to,
// or else the next free index.
func (r *roster) claim(at tomlfile.Place, name string) (index int, marked bool, err error) {
	if err := require(at, "the entry", "name"); err != nil {
		return 0, false, err
	}
	if first, taken := r.settled[name]; taken {
		return 0, false, at.Errorf("the name %q is already used on line %d", name, first.Line())
	}
	r.settled[name] = at
	if index, marked = r.index[name]; marked {
		return index, true, nil
	}
	if !at.Key("position").Exists() {
		return 0, false, at.Errorf("%q has no position, and the mesh has no %s_%[1]s%[3]s", name, r.role, tomlfile.Hint(name, r.marked))
	}
	index = len(r.index)
	r.index[name] = index
	return index, false, nil
}

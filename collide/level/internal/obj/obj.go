// Package obj reads Wavefront OBJ files and the colours of their materials.
package obj

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

type reader struct {
	file   string
	folder *model.Folder
	model  *model.Model

	vertices  []dmath.Vec3
	materials map[string]*model.Material
	colors    map[string]level.Color
	libraries map[string]bool // those already looked for
	ignored   map[string]bool // the unknown keywords that have been met
	groups    map[string]*model.Marker
	declared  map[*model.Marker][]dmath.Vec3 // the vertices listed under each marker

	material *model.Material
	object   *model.Marker // the current object, if it is a marker
	marker   *model.Marker // that, or else the current group if it is one

	corners []dmath.Vec3
	clipper clipper
}

// Read returns the model in data. Errors and warnings call it file.
func Read(file string, data []byte, folder *model.Folder) (*model.Model, error) {
	data, err := tomlfile.Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	text := string(data)
	if err := checkSize(file, text); err != nil {
		return nil, err
	}
	r := reader{
		file: file, folder: folder, model: new(model.Model),
		materials: make(map[string]*model.Material),
		colors:    make(map[string]level.Color),
		libraries: make(map[string]bool),
		ignored:   make(map[string]bool),
		groups:    make(map[string]*model.Marker),
		declared:  make(map[*model.Marker][]dmath.Vec3),
	}
	r.useMaterial("")
	for s := range statements(text) {
		if err := r.statement(s); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, s.line, err)
		}
	}
	return r.finish()
}

// checkSize refuses a file past the limits before any work is spent on it.
func checkSize(file, text string) error {
	vertices, triangles := 0, 0
	for s := range statements(text) {
		switch s.keyword {
		case "v":
			vertices++
		case "f":
			corners := 0
			for range strings.FieldsSeq(s.rest) {
				corners++
			}
			triangles += max(corners-2, 0)
		}
		if triangles > level.MaxTriangles {
			return fmt.Errorf("%s:%d: %w", file, s.line, model.ErrTooManyTriangles)
		}
		if vertices > level.MaxVertices {
			return fmt.Errorf("%s:%d: the level has more than the limit of %d vertices", file, s.line, level.MaxVertices)
		}
	}
	return nil
}

func (r *reader) statement(s statement) error {
	switch s.keyword {
	case "v":
		return r.vertex(s)
	case "f":
		return r.face(s)
	case "o":
		r.object = r.model.NewMarker(s.rest, r.where(s))
		r.marker = r.object
	case "g":
		r.group(s)
	case "usemtl":
		r.useMaterial(s.rest)
	case "mtllib":
		r.readLibraries(s)
	case "vt", "vn", "vp", "vc", "s", "mg", "usemap", "maplib", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj":
		// These only affect how the mesh looks.
	case "p", "l", "curv", "curv2", "cstype", "deg", "parm", "bmat", "step", "ctech", "stech", "end":
		// Points, lines and curves have no area to collide with.
	case "surf":
		return errors.New("free-form surfaces are not supported; export them as polygons")
	default:
		return r.unknown(s)
	}
	return nil
}

// unknown passes over another program's statement, with one warning for each keyword. It
// refuses what may be a spoilt vertex or face, without which the mesh would be another.
func (r *reader) unknown(s statement) error {
	word := strings.ToLower(s.keyword[:len(s.keyword)-len(strings.TrimLeftFunc(s.keyword, unicode.IsLetter))])
	if word == "" || word == "v" || word == "f" {
		return fmt.Errorf("%.40q is not an OBJ statement", s.keyword)
	}
	if !r.ignored[s.keyword] {
		r.ignored[s.keyword] = true
		r.model.Warnf("%s: %.40q is not an OBJ statement, and its lines are ignored", r.where(s), s.keyword)
	}
	return nil
}

func (r *reader) where(s statement) string { return fmt.Sprintf("%s:%d", r.file, s.line) }

// vertex reads x, y and z, which a weight, a colour or both may follow.
func (r *reader) vertex(s statement) error {
	var buffer [7]float64
	values, err := s.numbers(buffer[:])
	if err != nil {
		return err
	}
	if len(values) < 3 || len(values) == 5 {
		return fmt.Errorf("a vertex needs x, y and z, but this one has %d numbers", len(values))
	}
	p := dmath.Vec3{X: values[0], Y: values[1], Z: values[2]}
	r.vertices = append(r.vertices, p)
	if r.marker != nil {
		r.declared[r.marker] = append(r.declared[r.marker], p)
	}
	return model.CheckPoint(p)
}

func (r *reader) face(s statement) error {
	r.corners = r.corners[:0]
	for field := range strings.FieldsSeq(s.rest) {
		p, err := r.corner(field)
		if err != nil {
			return err
		}
		r.corners = append(r.corners, p)
	}
	if len(r.corners) < 3 {
		return fmt.Errorf("a face needs at least 3 corners, but this one has %d", len(r.corners))
	}
	if r.marker != nil {
		r.marker.Points = append(r.marker.Points, r.corners...)
		return nil
	}
	if err := r.clipper.triangulate(r.corners); err != nil {
		return err
	}
	if r.clipper.crossed {
		r.model.Warnf("%s: the face crosses itself, so its triangles may not be what was meant", r.where(s))
	}
	for _, t := range r.clipper.triangles {
		r.model.AddTriangle(r.material, [3]dmath.Vec3{r.corners[t[0]], r.corners[t[1]], r.corners[t[2]]})
	}
	return nil
}

// corner returns the vertex that v, v/vt, v//vn or v/vt/vn refers to.
func (r *reader) corner(field string) (dmath.Vec3, error) {
	vertex, others, _ := strings.Cut(field, "/")
	texture, normal, _ := strings.Cut(others, "/")
	index, err := strconv.Atoi(vertex)
	switch {
	case err != nil || !isOptionalIndex(texture) || !isOptionalIndex(normal):
		return dmath.Vec3{}, fmt.Errorf("%.40q is not a corner such as 7, 7/2, 7//3 or 7/2/3", field)
	case index == 0:
		return dmath.Vec3{}, errors.New("the face uses vertex 0, but vertices count from 1")
	case index > len(r.vertices) || index < -len(r.vertices):
		return dmath.Vec3{}, fmt.Errorf("the face uses vertex %d, but only %d come before it", index, len(r.vertices))
	case index < 0:
		return r.vertices[len(r.vertices)+index], nil
	}
	return r.vertices[index-1], nil
}

func isOptionalIndex(text string) bool {
	if text == "" {
		return true
	}
	_, err := strconv.Atoi(text)
	return err == nil
}

// group enters the marker, if any, among the names of a group. A group may be
// entered many times, and those within a marker object are part of it.
func (r *reader) group(s statement) {
	r.marker = r.object
	for name := range strings.FieldsSeq(s.rest) {
		if r.marker != nil {
			return
		}
		if r.marker = r.groups[name]; r.marker == nil {
			r.marker = r.model.NewMarker(name, r.where(s))
			r.groups[name] = r.marker
		}
	}
}

func (r *reader) useMaterial(name string) {
	if r.materials[name] == nil {
		r.materials[name] = r.model.NewMaterial(name)
	}
	r.material = r.materials[name]
}

func (r *reader) finish() (*model.Model, error) {
	for _, material := range r.model.Materials {
		material.Color = r.colors[material.Name]
	}
	for _, marker := range r.model.Markers {
		if len(marker.Points) == 0 {
			marker.Points = r.declared[marker]
		}
		if len(marker.Points) == 0 {
			return nil, fmt.Errorf("%s: this %s has no vertices to say where it is", marker.Where, marker.Role)
		}
	}
	return r.model, nil
}

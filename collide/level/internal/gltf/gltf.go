// Package gltf reads the default scene of a glTF 2.0 file, text or binary.
package gltf

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/dmath"
)

// maxDepth is how deep nodes may nest.
const maxDepth = 1000

type reader struct {
	file   string
	folder *model.Folder
	doc    *document
	chunk  []byte // of a GLB
	model  *model.Model

	visited    []bool
	placements []placement
	total      natural // the triangles of all placements

	buffers   map[natural][]byte
	decoded   map[natural][]float64
	spent     natural
	materials map[natural]*model.Material
	plain     *model.Material // of primitives that name none
}

// placement is a node where the scene puts it.
type placement struct {
	node   natural
	world  transform
	marker *model.Marker // that the node is, or is inside
	// isMarker tells the first case from the second.
	isMarker bool
}

// Read returns the model in data. Errors and warnings call it file.
func Read(file string, data []byte, folder *model.Folder) (*model.Model, error) {
	text, chunk, err := unpack(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	doc, err := parse(file, text)
	if err != nil {
		return nil, err
	}
	r := reader{
		file: file, folder: folder, doc: doc, chunk: chunk, model: new(model.Model),
		visited:   make([]bool, len(doc.Nodes)),
		buffers:   make(map[natural][]byte),
		decoded:   make(map[natural][]float64),
		materials: make(map[natural]*model.Material),
	}
	r.plain = r.model.NewMaterial("")
	// The whole scene is measured before any of it is built, so that a small
	// file which repeats a mesh past the limit costs next to nothing.
	if err := r.visitScene(); err != nil {
		return nil, err
	}
	for _, p := range r.placements {
		if err := r.build(p); err != nil {
			return nil, fmt.Errorf("%s: %w", r.where(p.node), err)
		}
	}
	// A marker's own node comes before those inside it.
	for _, p := range r.placements {
		if p.marker != nil && len(p.marker.Points) == 0 {
			shapeEmptyMarker(p)
		}
	}
	return r.model, nil
}

func (r *reader) where(index natural) string {
	if name := r.doc.Nodes[index].Name; name != "" {
		return fmt.Sprintf("%s: node %d %.80q", r.file, index, name)
	}
	return fmt.Sprintf("%s: node %d", r.file, index)
}

func (r *reader) visitScene() error {
	roots, err := r.roots()
	if err != nil {
		return fmt.Errorf("%s: %w", r.file, err)
	}
	for _, root := range roots {
		if _, err := item(r.doc.Nodes, "node", root); err != nil {
			return fmt.Errorf("%s: the scene: %w", r.file, err)
		}
		if err := r.visit(root, placement{world: identity()}, 0); err != nil {
			return err
		}
	}
	for i := range natural(len(r.doc.Nodes)) {
		switch {
		case r.visited[i]:
		case len(r.doc.Scenes) == 0:
			return fmt.Errorf("%s: its ancestors form a cycle", r.where(i))
		case r.doc.Nodes[i].Mesh != nil:
			r.model.Warnf("%s: left out, since it is not in the default scene", r.where(i))
		}
	}
	return nil
}

// roots returns the nodes of the default scene or else the first. In a file
// without scenes they are the nodes that have no parent.
func (r *reader) roots() ([]natural, error) {
	if len(r.doc.Scenes) > 0 {
		var index natural
		if r.doc.Scene != nil {
			index = *r.doc.Scene
		}
		scene, err := item(r.doc.Scenes, "scene", index)
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	isChild := make(map[natural]bool)
	for _, n := range r.doc.Nodes {
		for _, child := range n.Children {
			isChild[child] = true
		}
	}
	var roots []natural
	for i := range natural(len(r.doc.Nodes)) {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots, nil
}

func (r *reader) visit(index natural, parent placement, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%s: nodes nest deeper than the limit of %d", r.where(index), maxDepth)
	}
	p, err := r.place(index, parent)
	if err != nil {
		return fmt.Errorf("%s: %w", r.where(index), err)
	}
	r.placements = append(r.placements, p)
	for _, child := range r.doc.Nodes[index].Children {
		if _, err := item(r.doc.Nodes, "node", child); err != nil {
			return fmt.Errorf("%s: %w", r.where(index), err)
		}
		if err := r.visit(child, p, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) place(index natural, parent placement) (placement, error) {
	if r.visited[index] {
		return placement{}, errors.New("it is reached twice: the nodes form a cycle, or it has two parents")
	}
	r.visited[index] = true
	n := &r.doc.Nodes[index]
	local, err := n.local()
	if err != nil {
		return placement{}, err
	}
	p := placement{node: index, world: parent.world.after(local), marker: parent.marker}
	if marker := r.model.NewMarker(n.Name, r.where(index)); marker != nil {
		marker.Parent, marker.Yaw = parent.marker, p.world.yaw()
		r.readExtras(marker, n.Extras)
		p.marker, p.isMarker = marker, true
	}
	if n.Mesh == nil {
		return p, nil
	}
	return p, r.measure(n)
}

// measure adds a node's triangles to the total. A primitive without any counts
// as one, because it too takes time.
func (r *reader) measure(n *node) error {
	m, err := item(r.doc.Meshes, "mesh", *n.Mesh)
	if err != nil {
		return err
	}
	if len(m.Primitives) == 0 {
		return fmt.Errorf("mesh %d has no primitives", *n.Mesh)
	}
	copies, err := r.instanceCount(n)
	if err != nil {
		return err
	}
	for i := range m.Primitives {
		count, err := r.triangleCount(&m.Primitives[i])
		if err != nil {
			return fmt.Errorf("mesh %d, primitive %d: %w", *n.Mesh, i, err)
		}
		if r.total += max(count, 1) * max(copies, 1); r.total > level.MaxTriangles {
			return model.ErrTooManyTriangles
		}
	}
	return nil
}

// build adds a node's triangles to the model, or to its marker.
func (r *reader) build(p placement) error {
	n := &r.doc.Nodes[p.node]
	if n.Mesh == nil {
		return nil
	}
	if n.Skin != nil {
		r.model.Warnf("%s: its skin is ignored, so it collides unposed", r.where(p.node))
	}
	triangles, err := r.triangles(n)
	if err != nil {
		return err
	}
	instances, err := r.instances(n)
	if err != nil {
		return err
	}
	for i, instance := range instances {
		world, marker := p.world.after(instance), p.marker
		if p.isMarker { // each instance is a marker of its own
			if i > 0 && len(triangles) > 0 {
				marker = r.model.CopyMarker(marker, i)
			}
			marker.Yaw = world.yaw()
		}
		if err := r.add(triangles, world, marker); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) add(triangles []triangle, world transform, marker *model.Marker) error {
	mirrored := world.mirrors()
	for _, t := range triangles {
		for i, corner := range t.corners {
			t.corners[i] = world.point(corner)
			if err := model.CheckPoint(t.corners[i]); err != nil {
				return err
			}
		}
		if mirrored {
			t.corners[1], t.corners[2] = t.corners[2], t.corners[1]
		}
		if marker != nil {
			marker.Points = append(marker.Points, t.corners[:]...)
		} else {
			r.model.AddTriangle(t.material, t.corners)
		}
	}
	return nil
}

// shapeEmptyMarker gives a marker without triangles the shape of its node: the
// origin for a spawn point or the game's own, and otherwise the cube from -1 to 1.
func shapeEmptyMarker(p placement) {
	if p.marker.Role == model.Spawn || p.marker.Role == model.Custom {
		p.marker.Points = []dmath.Vec3{p.world.origin}
		return
	}
	for _, x := range []float64{-1, 1} {
		for _, y := range []float64{-1, 1} {
			for _, z := range []float64{-1, 1} {
				p.marker.Points = append(p.marker.Points, p.world.point(dmath.Vec3{X: x, Y: y, Z: z}))
			}
		}
	}
}

package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/foretick/foretick/collide/level"
)

// maxValues bounds the numbers that a file makes the reader decode. Its size
// does not, since accessors may overlap or have no data behind them. There is
// room for the most vertices and an index to each.
const maxValues = 4 * level.MaxVertices

// The component types.
const (
	signedByte    = 5120
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126
)

// element is the type of an accessor's elements.
type element struct {
	name  string
	width natural
}

func scalars() element { return element{"SCALAR", 1} }
func vectors() element { return element{"VEC3", 3} }
func quats() element   { return element{"VEC4", 4} }

// values returns the components of all of an accessor's elements, in a row.
func (r *reader) values(index natural, want element) ([]float64, error) {
	a, err := item(r.doc.Accessors, "accessor", index)
	if err != nil {
		return nil, err
	}
	if a.Type != want.name {
		return nil, fmt.Errorf("accessor %d has type %q where %s is needed", index, a.Type, want.name)
	}
	if r.decoded[index] == nil {
		if r.decoded[index], err = r.decode(a, want.width); err != nil {
			return nil, fmt.Errorf("accessor %d: %w", index, err)
		}
	}
	return r.decoded[index], nil
}

func (r *reader) spend(values natural) error {
	if r.spent += values; r.spent > maxValues {
		return fmt.Errorf("the level's geometry has more than the limit of %d numbers", maxValues)
	}
	return nil
}

func (r *reader) decode(a *accessor, width natural) ([]float64, error) {
	if a.Count == 0 {
		return nil, errors.New("its count is missing or 0")
	}
	if err := r.spend(a.Count * width); err != nil {
		return nil, err
	}
	var values []float64
	var err error
	switch {
	case a.BufferView != nil:
		values, err = r.read(a, width)
	case a.Sparse == nil && slices.Contains(r.doc.ExtensionsUsed, "KHR_draco_mesh_compression"):
		err = errors.New("it has no data, which a compression extension may be holding")
	default: // with no buffer view it is all zeros
		values = make([]float64, a.Count*width)
	}
	if err != nil || a.Sparse == nil {
		return values, err
	}
	return values, r.applySparse(a, width, values)
}

// applySparse overwrites the elements that a sparse accessor lists.
func (r *reader) applySparse(a *accessor, width natural, values []float64) error {
	s := a.Sparse
	if s.Count > a.Count || !isIndexType(s.Indices.ComponentType) {
		return errors.New("its sparse indices outnumber its elements or are not unsigned integers")
	}
	indices, err := r.read(&accessor{location: s.Indices.location, ComponentType: s.Indices.ComponentType, Count: s.Count}, 1)
	if err != nil {
		return fmt.Errorf("sparse indices: %w", err)
	}
	changes, err := r.read(&accessor{location: s.Values, ComponentType: a.ComponentType, Count: s.Count, Normalized: a.Normalized}, width)
	if err != nil {
		return fmt.Errorf("sparse values: %w", err)
	}
	for i, index := range indices {
		if natural(index) >= a.Count {
			return fmt.Errorf("sparse index %d is past its %d elements", natural(index), a.Count)
		}
		copy(values[natural(index)*width:][:width], changes[natural(i)*width:])
	}
	return nil
}

func isIndexType(componentType natural) bool {
	return componentType == unsignedByte || componentType == unsignedShort || componentType == unsignedInt
}

// read decodes the elements in an accessor's buffer view.
func (r *reader) read(a *accessor, width natural) ([]float64, error) {
	size, largest := componentRange(a.ComponentType)
	if size == 0 {
		return nil, fmt.Errorf("the component type %d is unknown", a.ComponentType)
	}
	if a.BufferView == nil {
		return nil, errors.New("there is no buffer view")
	}
	data, stride, err := r.view(*a.BufferView)
	if err != nil {
		return nil, err
	}
	if stride == 0 {
		stride = size * width
	}
	if stride < size*width {
		return nil, fmt.Errorf("its elements of %d bytes overlap at a stride of %d", size*width, stride)
	}
	if end := a.ByteOffset + (a.Count-1)*stride + size*width; end > natural(len(data)) {
		return nil, fmt.Errorf("it needs %d bytes of buffer view %d, which has %d", end, *a.BufferView, len(data))
	}
	values := make([]float64, 0, a.Count*width)
	for i := range a.Count {
		for j := range width {
			x := component(a.ComponentType, data[a.ByteOffset+i*stride+j*size:])
			if a.Normalized && a.ComponentType != float {
				x = max(x/largest, -1)
			}
			values = append(values, x)
		}
	}
	return values, nil
}

// componentRange returns the bytes in a component, or 0 for an unknown type,
// and the value that stands for 1 when it is normalised.
func componentRange(componentType natural) (size natural, largest float64) {
	switch componentType {
	case signedByte:
		return 1, math.MaxInt8
	case unsignedByte:
		return 1, math.MaxUint8
	case signedShort:
		return 2, math.MaxInt16
	case unsignedShort:
		return 2, math.MaxUint16
	case unsignedInt, float:
		return 4, math.MaxUint32
	}
	return 0, 0
}

func component(componentType natural, data []byte) float64 {
	switch componentType {
	case signedByte:
		return float64(int8(data[0]))
	case unsignedByte:
		return float64(data[0])
	case signedShort:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case unsignedShort:
		return float64(binary.LittleEndian.Uint16(data))
	case unsignedInt:
		return float64(binary.LittleEndian.Uint32(data))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

func (r *reader) view(index natural) (data []byte, stride natural, err error) {
	view, err := item(r.doc.BufferViews, "buffer view", index)
	if err != nil {
		return nil, 0, err
	}
	b, err := item(r.doc.Buffers, "buffer", view.Buffer)
	if err != nil {
		return nil, 0, err
	}
	if r.buffers[view.Buffer] == nil {
		if r.buffers[view.Buffer], err = r.load(view.Buffer, b.URI); err != nil {
			return nil, 0, fmt.Errorf("buffer %d: %w", view.Buffer, err)
		}
	}
	data = r.buffers[view.Buffer]
	// A longer buffer is allowed, for padding.
	if natural(len(data)) < b.ByteLength {
		return nil, 0, fmt.Errorf("buffer %d should have %d bytes, but has %d", view.Buffer, b.ByteLength, len(data))
	}
	end := view.ByteOffset + view.ByteLength
	if end > b.ByteLength {
		return nil, 0, fmt.Errorf("buffer view %d needs %d bytes of buffer %d, which has %d", index, end, view.Buffer, b.ByteLength)
	}
	return data[view.ByteOffset:end], view.ByteStride, nil
}

// load returns the bytes of a buffer, from the file itself or its folder.
func (r *reader) load(index natural, uri string) ([]byte, error) {
	switch {
	case uri == "" && index == 0 && r.chunk != nil:
		return r.chunk, nil
	case uri == "":
		return nil, errors.New("it has no uri and is not the binary chunk of a GLB")
	case strings.HasPrefix(uri, "data:"):
		_, encoded, found := strings.Cut(uri, ";base64,")
		if !found {
			return nil, errors.New("its data uri is not in base64")
		}
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri // Some exporters leave a percent sign in a name as it is.
	}
	data, err := r.folder.Neighbour(name)
	if err != nil {
		return nil, fmt.Errorf("%.200q: %w", name, err)
	}
	return data, nil
}

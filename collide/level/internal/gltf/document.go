package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/internal/format/tomlfile"
)

// document is the part of a glTF file that bears on geometry and colour.
type document struct {
	Asset              struct{ Version, MinVersion string }
	ExtensionsRequired []string
	ExtensionsUsed     []string

	Scene       *natural
	Scenes      []struct{ Nodes []natural }
	Nodes       []node
	Meshes      []mesh
	Materials   []material
	Accessors   []accessor
	BufferViews []bufferView
	Buffers     []buffer
}

type node struct {
	Name       string
	Children   []natural
	Mesh, Skin *natural
	Weights    numbers
	Extras     json.RawMessage

	Matrix, Translation, Rotation, Scale numbers

	Extensions struct {
		Instancing struct{ Attributes map[string]natural } `json:"EXT_mesh_gpu_instancing"`
	}
}

type mesh struct {
	Primitives []primitive
	Weights    numbers
}

type primitive struct {
	Attributes              attributes
	Indices, Material, Mode *natural
	Targets                 []attributes
}

type attributes struct{ Position *natural }

type material struct {
	Name                 string
	PBRMetallicRoughness struct{ BaseColorFactor []float64 }
}

type accessor struct {
	location
	ComponentType, Count natural
	Normalized           bool
	Type                 string
	Sparse               *sparse
}

type sparse struct {
	Count   natural
	Values  location
	Indices struct {
		location
		ComponentType natural
	}
}

type location struct {
	BufferView *natural
	ByteOffset natural
}

type bufferView struct{ Buffer, ByteOffset, ByteLength, ByteStride natural }

type buffer struct {
	URI        string
	ByteLength natural
}

// natural is an index, a count or a size. It is never negative, and small
// enough that the product of two does not overflow.
type natural int64

// UnmarshalJSON accepts 3.0 as well as 3, as glTF requires.
func (n *natural) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxInt32 || x != math.Trunc(x) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40s", text), Type: reflect.TypeFor[natural]()}
	}
	*n = natural(x)
	return nil
}

// numbers is a list in which null becomes NaN, to be refused by name where it is used.
// JavaScript writes NaN as null, and the decoder would read that as 0.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	var list []*float64
	err := json.Unmarshal(text, &list)
	if list != nil {
		*n = slices.Repeat(numbers{math.NaN()}, len(list))
	}
	for i, x := range list {
		if x != nil {
			(*n)[i] = *x
		}
	}
	return err
}

func (n numbers) check(name string) error {
	if slices.ContainsFunc(n, math.IsNaN) {
		return fmt.Errorf("it has null in place of a number in its %s", name)
	}
	return nil
}

// item returns an element of one of the document's lists.
func item[T any](list []T, kind string, index natural) (*T, error) {
	if index >= natural(len(list)) {
		return nil, fmt.Errorf("there is no %s %d; the file has %d", kind, index, len(list))
	}
	return &list[index], nil
}

// maxObjects bounds the memory of a parsed document, in which the two bytes
// "{}" become a whole struct.
const maxObjects = 2_000_000

func parse(file string, text []byte) (*document, error) {
	text, err := tomlfile.Text(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if bytes.Count(text, []byte("{")) > maxObjects {
		return nil, fmt.Errorf("%s: the file has more than the limit of %d JSON objects", file, maxObjects)
	}
	doc := new(document)
	err = json.Unmarshal(text, doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: the JSON is not valid: %w", file, line, err)
	}
	// The version explains a document of the wrong shape better than the shape does.
	if v := doc.Asset; v.Version != "" && !strings.HasPrefix(v.Version, "2.") || v.MinVersion > "2.0" {
		return nil, fmt.Errorf("%s: it is glTF %s, and only 2.0 is supported", file, max(v.Version, v.MinVersion))
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return nil, fmt.Errorf("%s: %s cannot be %s", file, mistyped.Field, mistyped.Value)
	}
	if err != nil || doc.Asset.Version == "" {
		return nil, fmt.Errorf("%s: it is not glTF: there is no asset.version", file)
	}
	for _, name := range doc.ExtensionsRequired {
		if !isSupported(name) {
			return nil, fmt.Errorf("%s: it requires the extension %s, which is not supported; export it without", file, name)
		}
	}
	return doc, nil
}

// isSupported reports whether an extension is implemented or leaves the scene's
// shape as it is.
func isSupported(extension string) bool {
	for _, prefix := range []string{"materials_", "texture_", "lights_", "techniques_", "audio", "animation_", "interactivity", "node_", "xmp"} {
		if _, name, _ := strings.Cut(extension, "_"); strings.HasPrefix(name, prefix) { // of any vendor
			return true
		}
	}
	return extension == "KHR_mesh_quantization" || extension == "EXT_mesh_gpu_instancing"
}

// unpack returns the JSON of a .gltf or .glb file, and a .glb's binary chunk.
func unpack(data []byte) (text, chunk []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil, nil
	}
	if len(data) < headerSize {
		return nil, nil, errors.New("the GLB header is cut short")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("it is GLB version %d, and only 2 is supported", version)
	}
	length := int64(binary.LittleEndian.Uint32(data[8:]))
	if length < headerSize || length > int64(len(data)) {
		return nil, nil, fmt.Errorf("the GLB header promises %d bytes, but the file has %d", length, len(data))
	}
	for rest := data[headerSize:length]; len(rest) >= chunkHeaderSize; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeaderSize])
		rest = rest[chunkHeaderSize:]
		switch {
		case size > int64(len(rest)):
			return nil, nil, fmt.Errorf("the GLB chunk %q promises %d bytes, but %d remain", kind, size, len(rest))
		case kind == "JSON" && text == nil:
			text = bytes.TrimRight(rest[:size], "\x00")
		case kind == "BIN\x00" && chunk == nil:
			chunk = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return text, chunk, nil
}

package recording

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/internal/format/stored"
	"github.com/foretick/foretick/wire"
)

// Header describes the world that was recorded.
type Header struct {
	Settings
	Game             string
	Kinds            []Kind
	Messages, Events []Struct
	Assets           []Asset

	// engine holds the shapes of the engine's own structs.
	engine []Struct
}

// Settings is what shapes a simulation besides the game. It may gain fields.
type Settings struct {
	// Label is whatever the program needs to build the same game again.
	Label              string
	Rate               sim.Rate
	Start              sim.Tick
	Seed               uint64
	History, MaxRewind time.Duration
	// Place is where the world is in a realm.
	Place string
}

// Kind describes a kind of entity.
type Kind struct {
	Name         string
	State, Input *wire.Schema
	Controllers  []string
}

// Struct describes a message or an event.
type Struct struct {
	Name   string
	Schema *wire.Schema
}

// Asset is data that the rules ran on.
type Asset struct {
	Name string
	Data []byte
}

// Describe returns the header of a game's recording.
func Describe(game *sim.Definition, settings Settings) *Header {
	h := &Header{Settings: settings, Game: game.Name, engine: engineStructs()}
	for _, k := range game.Kinds {
		kind := Kind{Name: k.Name, State: k.State.Schema, Input: k.Input.Schema}
		for _, c := range k.Controllers {
			kind.Controllers = append(kind.Controllers, c.Name)
		}
		h.Kinds = append(h.Kinds, kind)
	}
	for _, m := range game.Messages {
		h.Messages = append(h.Messages, Struct{m.Name, m.Type.Schema})
	}
	for _, e := range game.Events {
		h.Events = append(h.Events, Struct{e.Name, e.Type.Schema})
	}
	for _, a := range game.Assets {
		h.Assets = append(h.Assets, Asset{a.Name, a.Data})
	}
	return h
}

func headerFormat() stored.Format {
	return stored.Format{Name: "a recording's header", Magic: "FTRH", Version: 1}
}

func (h *Header) encode() []byte {
	var w bitSink
	newPlain[Settings](h, new(int)).write(&w, &h.Settings, nil)
	settings := string(w.Bytes())
	return headerFormat().Encode(func(c *stored.Coder) { h.code(c, &settings) })
}

func (h *Header) decode(payload []byte, z *zstd.Decoder) error {
	data, err := z.DecodeAll(payload, nil)
	if err != nil {
		return err
	}
	var settings string
	if err := headerFormat().Decode(data, func(c *stored.Coder) { h.code(c, &settings) }); err != nil {
		return err
	}
	var r bitSource
	r.Reset([]byte(settings))
	h.Settings = newPlain[Settings](h, new(int)).read(&r, nil)
	return r.Err()
}

func (h *Header) code(c *stored.Coder, settings *string) {
	structs := func(c *stored.Coder, s *Struct) {
		stored.Text(c, &s.Name)
		codeRoot(c, &s.Schema)
	}
	stored.Text(c, &h.Game)
	stored.Text(c, settings)
	stored.List(c, &h.engine, func(c *stored.Coder, s *Struct) {
		structs(c, s)
		if c.Reading() && len(s.Schema.Fields) == 0 {
			c.Fail(errors.New("one of the engine's structs is empty"))
		}
	})
	stored.List(c, &h.Kinds, func(c *stored.Coder, k *Kind) {
		stored.Text(c, &k.Name)
		codeRoot(c, &k.State)
		codeRoot(c, &k.Input)
		stored.List(c, &k.Controllers, stored.Text)
	})
	stored.List(c, &h.Messages, structs)
	stored.List(c, &h.Events, structs)
	stored.List(c, &h.Assets, func(c *stored.Coder, a *Asset) {
		data := string(a.Data)
		stored.Text(c, &a.Name)
		stored.Text(c, &data)
		a.Data = []byte(data)
	})
}

func codeRoot(c *stored.Coder, s **wire.Schema) {
	if c.Reading() {
		*s = new(wire.Schema)
	}
	codeSchema(c, *s, 0)
	if c.Reading() && (*s).Kind != wire.KindStruct {
		c.Fail(errors.New("a declaration is not a struct"))
	}
}

// Limits on the schemas in a file, far above those of any game.
const (
	maxDepth = 64
	maxParts = 1 << 20
)

// codeSchema returns how many parts the zero value has, at all depths.
func codeSchema(c *stored.Coder, s *wire.Schema, depth int) (parts int) {
	if depth > maxDepth {
		c.Fail(errors.New("structs nest too deep"))
		return 0
	}
	for _, text := range []*string{&s.Name, &s.Type, &s.Tag} {
		stored.Text(c, text)
	}
	stored.Int(c, &s.Kind)
	stored.Int(c, &s.Len)
	stored.Int(c, &s.Bits)
	for _, x := range []*float64{&s.Step, &s.Min, &s.Max} {
		c.Float(x)
	}
	for _, b := range []*bool{&s.HasMin, &s.HasMax, &s.Blend} {
		c.Bool(b)
	}
	stored.List(c, &s.Fields, func(c *stored.Coder, f *wire.Schema) { parts += codeSchema(c, f, depth+1) })
	if s.Kind == wire.KindArray {
		parts *= min(max(s.Len, 1), maxParts)
	}
	if c.Reading() && (parts > maxParts || !sound(s)) {
		c.Fail(fmt.Errorf("field %q is not described properly", s.Name))
		return 0
	}
	return parts + 1
}

// sound reports whether a schema from a file is safe to walk, given that its fields are.
func sound(s *wire.Schema) bool {
	lengths, bits := []int{s.Len}, 64
	switch s.Kind {
	case wire.KindStruct:
		return true
	case wire.KindArray, wire.KindList:
		return len(s.Fields) == 1 && s.Len >= 0 && s.Len <= maxParts
	case wire.KindAngle:
		bits = 32
	case wire.KindVector:
		lengths = []int{2, 3}
	case wire.KindRotation:
		lengths, bits = []int{4}, 32
	case wire.KindAim:
		lengths, bits = []int{2}, 16
	}
	return s.Kind <= wire.KindList && len(s.Fields) == 0 && s.Len >= 0 && slices.Contains(lengths, s.Len) && s.Bits >= 0 && s.Bits <= bits
}

// shapes returns the shape of each struct.
func shapes(structs []Struct) (all []*flat.Shape) {
	for _, s := range structs {
		all = append(all, flat.ShapeOf(s.Schema))
	}
	return all
}

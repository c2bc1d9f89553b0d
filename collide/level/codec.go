package level

import (
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/stored"
)

var format = stored.Format{Name: "an encoded level", Magic: "FTLV", Version: 2}

// Encode returns the binary form of a compiled level, for [Decode]. It uses the earliest
// version that holds the level, so that the bytes of an unchanged one stay as they are.
func (l *Level) Encode() []byte {
	f := format
	named := slices.ContainsFunc(l.Spawns, func(s Spawn) bool { return s.Name != "" })
	described := slices.ContainsFunc(l.Regions, func(r Region) bool { return len(r.Properties) > 0 })
	if !named && !described && len(l.Markers) == 0 {
		f.Version = 1
	}
	return f.Encode(l.code)
}

// Decode returns the compiled level that [Level.Encode] wrote, bit for bit.
// The data need not be trusted: memory use is proportional to its length.
func Decode(data []byte) (*Level, error) {
	l := new(Level)
	err := format.Decode(data, l.code)
	if err == nil {
		err = l.Compile()
	}
	if err != nil {
		return nil, fmt.Errorf("decode level: %w", err)
	}
	return l, nil
}

func (l *Level) code(c *stored.Coder) { (&coder{Coder: c}).level(l) }

// coder lays out a level, for writing and for reading.
type coder struct {
	*stored.Coder

	// Vertices and indices are stored as differences from the one before.
	lastVertex [3]int64
	lastIndex  int64
}

// maxItems bounds the lists that have no limit of their own.
const maxItems = math.MaxInt32

func (c *coder) level(l *Level) {
	list(c, &l.Vertices, 3, MaxVertices, c.vertex)
	list(c, &l.Triangles, 3, MaxTriangles, c.triangle)
	list(c, &l.Surfaces, 3, maxItems, c.surface)
	list(c, &l.Spawns, 4, maxItems, c.spawn)
	list(c, &l.Platforms, 11, maxItems, c.platform)
	list(c, &l.Regions, 16, maxItems, c.region)
	c.Float(&l.RespawnBelow)
	if c.Version() < 2 {
		return
	}
	for i := range l.Spawns {
		stored.Text(c.Coder, &l.Spawns[i].Name)
	}
	for i := range l.Regions {
		stored.List(c.Coder, &l.Regions[i].Properties, codeProperty)
	}
	list(c, &l.Markers, 10, maxItems, c.marker)
}

func (c *coder) marker(m *Marker) {
	stored.Text(c.Coder, &m.Name)
	stored.Text(c.Coder, &m.Kind)
	c.vector(&m.Position)
	c.Float(&m.Yaw)
	c.vector(&m.Size)
	stored.List(c.Coder, &m.Properties, codeProperty)
}

func codeProperty(c *stored.Coder, p *Property) {
	stored.Text(c, &p.Name)
	stored.List(c, &p.Texts, stored.Text)
	stored.List(c, &p.Numbers, (*stored.Coder).Float)
}

func (c *coder) vertex(v *dmath.Vec3) {
	for axis, coordinate := range [3]*float64{&v.X, &v.Y, &v.Z} {
		steps := c.delta(toGrid(*coordinate), &c.lastVertex[axis])
		store(c, coordinate, fromGrid(steps))
	}
}

func (c *coder) triangle(t *[3]uint32) {
	for corner := range t {
		index := c.delta(int64(t[corner]), &c.lastIndex)
		if index < 0 || index > math.MaxUint32 {
			c.Fail(fmt.Errorf("a triangle uses vertex %d", index))
		}
		store(c, &t[corner], uint32(index))
	}
}

func (c *coder) surface(s *Surface) {
	stored.Text(c.Coder, &s.Name)
	c.color(&s.Color)
	small(c, &s.Triangles, MaxTriangles)
}

func (c *coder) spawn(s *Spawn) {
	c.vector(&s.Position)
	c.Float(&s.Yaw)
}

func (c *coder) platform(p *Platform) {
	stored.Text(c.Coder, &p.Name)
	c.vector(&p.HalfSize)
	c.vector(&p.Position)
	c.color(&p.Color)
	list(c, &p.Waypoints, 3, maxItems, c.vector)
	c.Float(&p.Speed)
	c.Float(&p.TurnRate)
}

func (c *coder) region(r *Region) {
	stored.Text(c.Coder, &r.Name)
	stored.Text(c.Coder, &r.Parent)
	small(c, &r.Volume.Kind, math.MaxUint8)
	c.vector(&r.Volume.Center)
	c.vector(&r.Volume.HalfSize)
	c.Float(&r.Volume.Yaw)
	c.color(&r.Fog.Color)
	c.Float(&r.Fog.Near)
	c.Float(&r.Fog.Far)
	list(c, &r.Enter, 3, maxItems, c.action)
	list(c, &r.Stay, 3, maxItems, c.action)
	list(c, &r.Exit, 3, maxItems, c.action)
}

func (c *coder) action(a *Action) {
	small(c, &a.Kind, math.MaxUint8)
	stored.Text(c.Coder, &a.Name)
	c.Float(&a.Amount)
}

func (c *coder) color(color *Color) {
	const valid = 1 << 24
	packed := int(color.R)<<16 | int(color.G)<<8 | int(color.B)
	if color.Valid {
		packed |= valid
	}
	small(c, &packed, 2*valid-1)
	store(c, color, Color{R: uint8(packed >> 16), G: uint8(packed >> 8), B: uint8(packed), Valid: packed&valid != 0})
}

func (c *coder) vector(v *dmath.Vec3) {
	c.Float(&v.X)
	c.Float(&v.Y)
	c.Float(&v.Z)
}

// list codes a count and the items, each of which takes at least minBytes.
func list[T any](c *coder, items *[]T, minBytes, limit int, code func(*T)) {
	if n := c.Count(len(*items), minBytes); c.Reading() && n > 0 && c.within(uint64(n), limit) {
		*items = make([]T, n)
	}
	for i := range *items {
		code(&(*items)[i])
	}
}

// small codes a number from zero to limit.
func small[T ~int | ~uint8](c *coder, n *T, limit int) {
	if value := c.Word(uint64(*n)); c.Reading() && c.within(value, limit) {
		*n = T(value)
	}
}

func (c *coder) within(n uint64, limit int) bool {
	if n > uint64(limit) {
		c.Fail(fmt.Errorf("the number %d is past its limit of %d", n, limit))
	}
	return n <= uint64(limit)
}

// delta codes value as a difference from *last, which it then replaces.
func (c *coder) delta(value int64, last *int64) int64 {
	difference := value - *last
	stored.Int(c.Coder, &difference)
	*last += difference
	return *last
}

func store[T any](c *coder, field *T, value T) {
	if c.Reading() {
		*field = value
	}
}

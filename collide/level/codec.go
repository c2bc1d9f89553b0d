package level

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/foretick/foretick/dmath"
)

// An encoded level is the magic, a version byte, the body that [coder.level]
// lays out, and a CRC-32 of all that.
const (
	magic        = "FTLV"
	version      = 1
	headerSize   = len(magic) + 1
	checksumSize = 4
)

// Encode returns the binary form of a compiled level, for [Decode].
func (l *Level) Encode() []byte {
	c := coder{data: append([]byte(magic), version)}
	c.level(l)
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

// Decode returns the compiled level that [Level.Encode] wrote, bit for bit.
// The data need not be trusted: memory use is proportional to its length.
func Decode(data []byte) (*Level, error) {
	l, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("decode level: %w", err)
	}
	return l, nil
}

func decode(data []byte) (*Level, error) {
	if len(data) < headerSize+checksumSize || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("the data is not an encoded level")
	}
	if found := data[len(magic)]; found != version {
		return nil, fmt.Errorf("it has format version %d, and this build reads version %d", found, version)
	}
	end := len(data) - checksumSize
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("the checksum does not match: the data is damaged or cut short")
	}
	c := coder{data: data[headerSize:end], reading: true}
	l := new(Level)
	c.level(l)
	if c.err != nil {
		return nil, c.err
	}
	if len(c.data) > 0 {
		return nil, fmt.Errorf("%d bytes follow the level", len(c.data))
	}
	return l, l.Compile()
}

// coder moves values between a level and bytes in either direction, so that
// the layout is written once. It stores into the level only when reading, and
// reads zeros after its first error.
type coder struct {
	data    []byte // written so far, or still to read
	reading bool
	err     error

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
	c.float(&l.RespawnBelow)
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
			c.fail(fmt.Errorf("a triangle uses vertex %d", index))
		}
		store(c, &t[corner], uint32(index))
	}
}

func (c *coder) surface(s *Surface) {
	c.text(&s.Name)
	c.color(&s.Color)
	small(c, &s.Triangles, MaxTriangles)
}

func (c *coder) spawn(s *Spawn) {
	c.vector(&s.Position)
	c.float(&s.Yaw)
}

func (c *coder) platform(p *Platform) {
	c.text(&p.Name)
	c.vector(&p.HalfSize)
	c.vector(&p.Position)
	c.color(&p.Color)
	list(c, &p.Waypoints, 3, maxItems, c.vector)
	c.float(&p.Speed)
	c.float(&p.TurnRate)
}

func (c *coder) region(r *Region) {
	c.text(&r.Name)
	c.text(&r.Parent)
	small(c, &r.Volume.Kind, math.MaxUint8)
	c.vector(&r.Volume.Center)
	c.vector(&r.Volume.HalfSize)
	c.float(&r.Volume.Yaw)
	c.color(&r.Fog.Color)
	c.float(&r.Fog.Near)
	c.float(&r.Fog.Far)
	list(c, &r.Enter, 3, maxItems, c.action)
	list(c, &r.Stay, 3, maxItems, c.action)
	list(c, &r.Exit, 3, maxItems, c.action)
}

func (c *coder) action(a *Action) {
	small(c, &a.Kind, math.MaxUint8)
	c.text(&a.Name)
	c.float(&a.Amount)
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
	c.float(&v.X)
	c.float(&v.Y)
	c.float(&v.Z)
}

// float keeps every bit. Reversing the bytes makes round numbers short.
func (c *coder) float(x *float64) {
	reversed := c.varint(bits.ReverseBytes64(math.Float64bits(*x)))
	store(c, x, math.Float64frombits(bits.ReverseBytes64(reversed)))
}

func (c *coder) text(s *string) {
	n := c.count(len(*s), 1, maxItems)
	if c.reading {
		*s, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *s...)
	}
}

// list codes a count and the items, each of which takes at least minBytes.
func list[T any](c *coder, items *[]T, minBytes, limit int, code func(*T)) {
	if n := c.count(len(*items), minBytes, limit); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		code(&(*items)[i])
	}
}

// count refuses a number of items that the remaining data cannot hold, before
// anything is allocated for them.
func (c *coder) count(n, minBytes, limit int) int {
	small(c, &n, limit)
	if c.reading && n > len(c.data)/minBytes {
		c.fail(fmt.Errorf("a list of %d items does not fit in the %d bytes that remain", n, len(c.data)))
		return 0
	}
	return n
}

// small codes a number from zero to limit.
func small[T ~int | ~uint8](c *coder, n *T, limit int) {
	value := c.varint(uint64(*n))
	if c.reading && value > uint64(limit) {
		c.fail(fmt.Errorf("the number %d is past its limit of %d", value, limit))
		value = 0
	}
	store(c, n, T(value))
}

// delta codes value as a zigzag difference from *last, which it then replaces.
func (c *coder) delta(value int64, last *int64) int64 {
	difference := value - *last
	zigzag := c.varint(uint64(difference<<1) ^ uint64(difference>>63))
	*last += int64(zigzag>>1) ^ -int64(zigzag&1)
	return *last
}

// varint writes and returns value, or returns the number that it reads.
func (c *coder) varint(value uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, value)
		return value
	}
	value, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.fail(errors.New("a number is cut short or too long"))
		return 0
	}
	c.data = c.data[size:]
	return value
}

func store[T any](c *coder, field *T, value T) {
	if c.reading {
		*field = value
	}
}

func (c *coder) fail(err error) {
	if c.err == nil {
		c.err, c.data = err, nil
	}
}

// Package stored frames the binary forms of levels, content and characters: a magic,
// a version byte, a body and a CRC-32 of all that. A format describes its body once,
// to a [Coder], which runs in either direction.
package stored

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
)

// Format names one sort of stored data.
type Format struct {
	Name  string
	Magic string
	// Version is the one that is written. Every version from 1 up to it is read.
	Version byte
}

// Encode returns what body writes, framed.
func (f Format) Encode(body func(*Coder)) []byte {
	c := Coder{data: append([]byte(f.Magic), f.Version), version: f.Version}
	body(&c)
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

// Decode checks the frame, and has body read all that is in it.
func (f Format) Decode(data []byte, body func(*Coder)) error {
	start, end := len(f.Magic)+1, len(data)-crc32.Size
	if end < start || !bytes.HasPrefix(data, []byte(f.Magic)) {
		return fmt.Errorf("the data is not %s", f.Name)
	}
	if found := data[start-1]; found < 1 || found > f.Version {
		return fmt.Errorf("it has format version %d, and this build reads up to version %d", found, f.Version)
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return errors.New("the checksum does not match: the data is damaged or cut short")
	}
	c := Coder{data: data[start:end], version: data[start-1], reading: true}
	body(&c)
	if len(c.data) > 0 {
		c.Fail(fmt.Errorf("%d bytes are left over", len(c.data)))
	}
	return c.err
}

// Coder moves values to or from bytes. It stores into them only when reading, and
// reads zeros after its first error.
type Coder struct {
	data    []byte // written so far, or still to read
	version byte
	reading bool
	err     error
}

// Version returns the version of the data. A body codes what a later version added
// only if this is high enough, and otherwise leaves it at zero.
func (c *Coder) Version() int { return int(c.version) }

// Reading reports the direction.
func (c *Coder) Reading() bool { return c.reading }

// Fail stops a read, unless it has stopped already.
func (c *Coder) Fail(err error) {
	if c.err == nil {
		c.err, c.data = err, nil
	}
}

// Word writes and returns v, or returns the number that it reads.
func (c *Coder) Word(v uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, v)
		return v
	}
	v, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.Fail(errors.New("a number is malformed or missing"))
		return 0
	}
	c.data = c.data[n:]
	return v
}

// Int codes an integer, and refuses one that does not fit its type.
func Int[T ~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](c *Coder, v *T) {
	zigzag := c.Word(uint64(int64(*v)<<1 ^ int64(*v)>>63))
	if !c.reading {
		return
	}
	n := int64(zigzag>>1) ^ -int64(zigzag&1)
	if *v = T(n); int64(*v) != n {
		c.Fail(fmt.Errorf("the number %d is out of range", n))
	}
}

// Bool codes a truth value.
func (c *Coder) Bool(v *bool) {
	var n uint64
	if *v {
		n = 1
	}
	if n = c.Word(n); c.reading {
		*v = n != 0
	}
}

// Float codes a finite number, bit for bit. Round ones are short.
func (c *Coder) Float(v *float64) {
	word := c.Word(bits.ReverseBytes64(math.Float64bits(*v)))
	if !c.reading {
		return
	}
	if *v = math.Float64frombits(bits.ReverseBytes64(word)); math.IsNaN(*v) || math.IsInf(*v, 0) {
		c.Fail(errors.New("a number is not finite"))
	}
}

// Count codes a number of things that each take at least minBytes. It refuses more
// than the data can hold, before anything is allocated for them.
func (c *Coder) Count(n, minBytes int) int {
	count := c.Word(uint64(n))
	if c.reading && count > uint64(len(c.data)/minBytes) {
		c.Fail(fmt.Errorf("a count of %d is more than the data can hold", count))
		return 0
	}
	return int(count)
}

// Text codes a string.
func Text[T ~string](c *Coder, v *T) {
	n := c.Count(len(*v), 1)
	if !c.reading {
		c.data = append(c.data, *v...)
		return
	}
	*v, c.data = T(c.data[:n]), c.data[n:]
}

// List codes a list. A read grows it only as far as entries really arrive.
func List[S ~[]T, T any](c *Coder, list *S, entry func(*Coder, *T)) {
	n := c.Count(len(*list), 1)
	for i := 0; i < n && c.err == nil; i++ {
		if c.reading {
			*list = append(*list, *new(T))
		}
		entry(c, &(*list)[i])
	}
}

// Optional codes something that may be absent.
func Optional[T any](c *Coder, v **T, body func(*Coder, *T)) {
	present := *v != nil
	if c.Bool(&present); !present {
		return
	}
	if c.reading {
		*v = new(T)
	}
	body(c, *v)
}

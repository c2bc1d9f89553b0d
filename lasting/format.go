package lasting

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/foretick/foretick/internal/format/stored"
)

// MaxBytes is the most that one value's data may hold.
const MaxBytes = 16 << 20

// maxDepth is how deep structs and lists may nest.
const maxDepth = 100

var (
	errTooLong = fmt.Errorf("the data is past the limit of %d bytes", MaxBytes)
	errTooDeep = fmt.Errorf("the data nests deeper than the limit of %d", maxDepth)
)

// The body is in the wire format of Protocol Buffers, where the number of a field says
// what sort of data it is. A record is names and values in turn, and a list is values.
// These are the tags, each of which takes one byte.
const (
	nameTag     = 1<<3 | byte(protowire.BytesType)
	boolTag     = 2<<3 | byte(protowire.VarintType)
	intTag      = 3<<3 | byte(protowire.VarintType)
	uintTag     = 4<<3 | byte(protowire.VarintType)
	floatTag    = 5<<3 | byte(protowire.Fixed64Type)
	textTag     = 6<<3 | byte(protowire.BytesType)
	bytesTag    = 7<<3 | byte(protowire.BytesType)
	idTag       = 8<<3 | byte(protowire.BytesType)
	openRecord  = 9<<3 | byte(protowire.StartGroupType)
	closeRecord = 9<<3 | byte(protowire.EndGroupType)
	openList    = 10<<3 | byte(protowire.StartGroupType)
	closeList   = 10<<3 | byte(protowire.EndGroupType)
)

func format() stored.Format { return stored.Format{Name: "lasting data", Magic: "FTLD", Version: 1} }

func frame(version int, body []byte) []byte {
	text := string(body)
	return format().Encode(func(c *stored.Coder) {
		stored.Int(c, &version)
		stored.Text(c, &text)
	})
}

// Encode returns the binary form, for [Decode] and [Parse]. A nil field is left out.
func (d Document) Encode() []byte { return frame(d.Version, d.Fields.appendFields(nil)) }

func appendName(out []byte, name string) []byte {
	return protowire.AppendString(append(out, nameTag), name)
}

func (r Record) appendFields(out []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if r[name] != nil {
			out = r[name].appendTo(appendName(out, name))
		}
	}
	return out
}

func (r Record) appendTo(out []byte) []byte {
	return append(r.appendFields(append(out, openRecord)), closeRecord)
}

func (l List) appendTo(out []byte) []byte {
	out = append(out, openList)
	for _, entry := range l {
		if entry != nil {
			out = entry.appendTo(out)
		}
	}
	return append(out, closeList)
}

func (b Bool) appendTo(out []byte) []byte {
	return protowire.AppendVarint(append(out, boolTag), protowire.EncodeBool(bool(b)))
}

func (n Int) appendTo(out []byte) []byte {
	return protowire.AppendVarint(append(out, intTag), protowire.EncodeZigZag(int64(n)))
}

func (n Uint) appendTo(out []byte) []byte {
	return protowire.AppendVarint(append(out, uintTag), uint64(n))
}

func (x Float) appendTo(out []byte) []byte {
	if !finite(float64(x)) {
		x = 0
	}
	return protowire.AppendFixed64(append(out, floatTag), math.Float64bits(float64(x)))
}

func (t Text) appendTo(out []byte) []byte {
	if !utf8.ValidString(string(t)) {
		return Bytes(t).appendTo(out)
	}
	return protowire.AppendString(append(out, textTag), string(t))
}

func (b Bytes) appendTo(out []byte) []byte { return protowire.AppendBytes(append(out, bytesTag), b) }

func (id ID) appendTo(out []byte) []byte {
	out = protowire.AppendVarint(append(out, idTag), 16)
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(out, id.High), id.Low)
}

// Parse reads what [Encode] wrote for any game. The data need not be trusted.
func Parse(data []byte) (Document, error) {
	var doc Document
	var body string
	err := format().Decode(data, func(c *stored.Coder) {
		stored.Int(c, &doc.Version)
		stored.Text(c, &body)
	})
	switch {
	case err != nil:
		return Document{}, err
	case doc.Version < 0:
		return Document{}, fmt.Errorf("the data has the version %d", doc.Version)
	case len(body) > MaxBytes:
		return Document{}, errTooLong
	}
	p := parser{left: append([]byte(body), closeRecord)}
	doc.Fields = p.record(0)
	if len(p.left) > 0 {
		p.fail(errors.New("a struct ends that has not begun"))
	}
	if p.err != nil {
		return Document{}, fmt.Errorf("the data is malformed: %w", p.err)
	}
	return doc, nil
}

// parser reads a body. After an error nothing is left to read.
type parser struct {
	left []byte
	err  error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err, p.left = err, nil
	}
}

// consume reads one thing with a function of protowire.
func consume[T any](p *parser, read func([]byte) (T, int)) T {
	v, n := read(p.left)
	if n < 0 {
		p.fail(protowire.ParseError(n))
	} else {
		p.left = p.left[n:]
	}
	return v
}

func (p *parser) tag() byte { return byte(min(consume(p, protowire.ConsumeVarint), math.MaxUint8)) }

func (p *parser) text() string {
	text := consume(p, protowire.ConsumeString)
	if !utf8.ValidString(text) {
		p.fail(errors.New("text is not UTF-8"))
	}
	return text
}

func (p *parser) record(depth int) Record {
	r := Record{}
	for tag := p.tag(); tag != closeRecord && p.err == nil; tag = p.tag() {
		if tag != nameTag {
			p.fail(errors.New("a field has no name"))
		}
		name := p.text()
		if r[name] != nil || reserved(name) {
			p.fail(fmt.Errorf("the name %.40q is repeated or reserved", name))
		}
		r[name] = p.value(p.tag(), depth+1)
	}
	return r
}

func (p *parser) value(tag byte, depth int) Data {
	if depth > maxDepth {
		p.fail(errTooDeep)
		return nil
	}
	switch tag {
	case openRecord:
		return p.record(depth)
	case openList:
		list := List{}
		for tag := p.tag(); tag != closeList && p.err == nil; tag = p.tag() {
			list = append(list, p.value(tag, depth+1))
		}
		return list
	case boolTag:
		return Bool(protowire.DecodeBool(consume(p, protowire.ConsumeVarint)))
	case intTag:
		return Int(protowire.DecodeZigZag(consume(p, protowire.ConsumeVarint)))
	case uintTag:
		n := consume(p, protowire.ConsumeVarint)
		if n <= math.MaxInt64 {
			return Int(n)
		}
		return Uint(n)
	case floatTag:
		if x := math.Float64frombits(consume(p, protowire.ConsumeFixed64)); finite(x) {
			return Float(x)
		}
	case textTag:
		return Text(p.text())
	case bytesTag:
		return Bytes(slices.Clip(consume(p, protowire.ConsumeBytes)))
	case idTag:
		if b := consume(p, protowire.ConsumeBytes); len(b) == 16 {
			return ID{binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])}
		}
	}
	p.fail(fmt.Errorf("a value with the tag %#x cannot be read", tag))
	return nil
}

package shrink

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// symbolsMagic starts the runtime's table of functions. The first four bytes change
// when its layout does, and the last says that a pointer has eight.
const symbolsMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// The places of the fields of runtime.pcHeader that follow the magic and the count.
const namesField, valuesField, recordsField, headerSize = 32, 56, 64, 72

// The places of the fields of runtime._func, which its other offsets follow.
const (
	nameField, stackField, fileField, lineField = 4, 16, 20, 24
	extrasField, startLineField, recordSize     = 28, 36, 44
)

// symbols is the runtime's table of functions. Each function's record has offsets
// into values, where lists say what is true at each place in its code: the depth
// of the stack, the file, the line and so on. The offset 0 stands for no list.
type symbols struct {
	names, values []byte
	records       [][]byte
}

func field(record []byte, at int) int { return int(binary.LittleEndian.Uint32(record[at:])) }

// dropLines removes the files and lines of some packages' functions, if data has
// the table. The runtime then prints "?:0" for them.
func dropLines(data []byte, functions int, lineless map[string]bool) {
	s, ok := findSymbols(data, functions)
	if !ok {
		return
	}
	kept, moved := []byte{0}, map[int]int{0: 0}
	for _, record := range s.records {
		name, _, _ := bytes.Cut(s.names[field(record, nameField):], []byte{0})
		if lineless[packageOf(string(name))] {
			clear(record[fileField : lineField+4])
			clear(record[startLineField : startLineField+4])
		}
		for _, at := range listFields(record) {
			from := field(record, at)
			if _, ok := moved[from]; !ok {
				moved[from] = len(kept)
				kept = append(kept, s.list(from)...)
			}
			binary.LittleEndian.PutUint32(record[at:], uint32(moved[from]))
		}
	}
	clear(s.values)
	copy(s.values, kept)
}

// packageOf returns the path in a name such as example.com/game.(*List[...]).Add.
func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	folder := strings.LastIndex(function, "/") + 1
	name, _, _ := strings.Cut(function[folder:], ".")
	return function[:folder] + name
}

func listFields(record []byte) []int {
	fields := []int{stackField, fileField, lineField}
	for at := recordSize; at < len(record); at += 4 {
		fields = append(fields, at)
	}
	return fields
}

// list returns the list at an offset, or nil if it does not end. It has pairs of a
// change and a length, up to a change of zero that is not the first.
func (s symbols) list(offset int) []byte {
	r := reader{rest: s.values}
	r.bytes(offset)
	for r.signed(); r.err == nil; r.signed() {
		r.number()
		if bytes.HasPrefix(r.rest, []byte{0}) {
			return s.values[offset : len(s.values)-len(r.rest)+1]
		}
	}
	return nil
}

// findSymbols returns the table only if all of it is in order. The count of functions
// tells it from that of another program, which a game may embed.
func findSymbols(data []byte, count int) (s symbols, ok bool) {
	start := bytes.Index(data, binary.LittleEndian.AppendUint64([]byte(symbolsMagic), uint64(count)))
	if start < 0 || len(data)-start < headerSize {
		return s, false
	}
	data = data[start:]
	names, values, records := field(data, namesField), field(data, valuesField), field(data, recordsField)
	if names < headerSize || values < names || records <= values || records+8*count > len(data) {
		return s, false
	}
	s.names, s.values, data = data[names:values], data[values:records], data[records:]

	// An index comes first, with each function's address and the offset of its record.
	end, size, seen := 8*count, 1, map[int]bool{0: true}
	for i := range count {
		at := field(data, 8*i+4)
		if at < end || at+recordSize > len(data) {
			return s, false
		}
		if end = at + recordSize + 4*field(data, at+extrasField); end > len(data) || field(data, at+nameField) >= len(s.names) {
			return s, false
		}
		record := data[at:end]
		for _, at := range listFields(record) {
			if offset := field(record, at); !seen[offset] {
				list := s.list(offset)
				if seen[offset], size = true, size+len(list); list == nil || size > len(s.values) {
					return s, false
				}
			}
		}
		s.records = append(s.records, record)
	}
	return s, true
}

package tomlfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
)

// Text returns the contents of any text file without a byte order mark, with
// UTF-16 turned into UTF-8, and with every line ending in a bare line feed.
func Text(data []byte) ([]byte, error) {
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return nil, errors.New("the file is UTF-16 but ends in half a character")
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		data = []byte(string(utf16.Decode(units)))
	}
	data = bytes.TrimLeft(data, "\uFEFF")
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file holds NUL bytes, so it is not UTF-8 or UTF-16 text")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return data, nil
}

// utf16Order recognises UTF-16 by its byte order mark or by a first character
// in ASCII. It returns nil for anything else.
func utf16Order(data []byte) binary.ByteOrder {
	if len(data) < 2 {
		return nil
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if first := order.Uint16(data); first == 0xFEFF || first > 0 && first < 0x80 {
			return order
		}
	}
	return nil
}

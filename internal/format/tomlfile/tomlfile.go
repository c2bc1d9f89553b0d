// Package tomlfile reads the TOML files that people write by hand. It accepts
// any encoding and line ending that an editor saves, refuses every key that it
// would otherwise ignore, and names the file and line in each error.
//
//	root, err := tomlfile.Decode("buffs.toml", data, &file)
//	...
//	if file.Buffs[i].Duration < 0 {
//		return root.Key("buff").Index(i).Key("duration").Errorf("duration is negative")
//	}
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// Decode stores the document in the struct that target points to, and returns
// the place of its root table. Errors call the file name.
//
// A key must match a field's toml tag exactly, or else its lower-cased name,
// and an array must have just as many elements as a Go array that receives it.
func Decode(name string, data []byte, target any) (Place, error) {
	data, err := Text(data)
	if err != nil {
		return Place{}, fmt.Errorf("%s: %w", name, err)
	}
	root := Place{file: name, node: outline(data)}
	if _, err := root.countKeys(); err != nil {
		return Place{}, err
	}
	// A first pass reports bad syntax, so that match meets none.
	var untyped map[string]any
	if err := toml.Unmarshal(data, &untyped); err != nil {
		return Place{}, locate(name, data, err)
	}
	if err := root.match("", reflect.TypeOf(target)); err != nil {
		return Place{}, err
	}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(target); err != nil {
		return Place{}, locate(name, data, err)
	}
	return root, nil
}

func locate(name string, data []byte, err error) error {
	var decodeErr *toml.DecodeError
	if !errors.As(err, &decodeErr) {
		return fmt.Errorf("%s: %w", name, err)
	}
	line, column := decodeErr.Position()
	message := strings.TrimPrefix(decodeErr.Error(), "toml: ")
	// The decoder takes the first byte of a character for the whole of it.
	if rest := bytes.SplitN(data, []byte("\n"), line+1)[line-1]; column <= len(rest) {
		whole, _ := utf8.DecodeRune(rest[column-1:])
		message = strings.Replace(message, fmt.Sprintf("%#U", rest[column-1]), fmt.Sprintf("%#U", whole), 1)
	}
	return fmt.Errorf("%s:%d: %s", name, line, message)
}

// Place is a table, an array or a value in a decoded file. The place of
// something that the file leaves out has the line of whatever would hold it.
type Place struct {
	file    string
	node    *node
	missing bool
}

// Key returns the place of a key in this table.
func (p Place) Key(key string) Place {
	if p.Exists() && p.node.keys[key] != nil {
		return p.at(p.node.keys[key])
	}
	p.missing = true
	return p
}

// Index returns the place of an element of this array, counting from zero.
func (p Place) Index(i int) Place {
	if p.Exists() && i >= 0 && i < len(p.node.elements) {
		return p.at(p.node.elements[i])
	}
	p.missing = true
	return p
}

// Keys returns the keys of this table in the order of the file.
func (p Place) Keys() []string {
	if !p.Exists() {
		return nil
	}
	return p.node.order
}

// Exists reports whether the file states anything at this place.
func (p Place) Exists() bool { return p.node != nil && !p.missing }

// Line returns the line number, counting from 1, or 0 for the root table.
func (p Place) Line() int {
	if p.node == nil {
		return 0
	}
	return p.node.line
}

// String returns the place as "file:line".
func (p Place) String() string {
	if p.Line() == 0 {
		return p.file
	}
	return fmt.Sprintf("%s:%d", p.file, p.Line())
}

// Errorf is [fmt.Errorf] with the place in front.
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

func (p Place) at(n *node) Place { return Place{file: p.file, node: n} }

package tomlfile

import (
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// node records the kind and the line of one part of a document.
type node struct {
	kind     unstable.Kind // Table for every form of table, Array for every array
	line     int
	keys     map[string]*node
	order    []string
	elements []*node
}

// outliner builds the nodes of one document.
type outliner struct {
	newlines []int // their offsets
}

// outline returns the root table of a document, as far as its first error of syntax.
func outline(data []byte) *node {
	var o outliner
	for offset, b := range data {
		if b == '\n' {
			o.newlines = append(o.newlines, offset)
		}
	}
	root := &node{kind: unstable.Table}
	table := root
	var parser unstable.Parser
	parser.Reset(data)
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table, _ = o.follow(root, expression.Key())
		case unstable.ArrayTable:
			array, line := o.follow(root, expression.Key())
			table = &node{kind: unstable.Table, line: line}
			array.kind = unstable.Array
			array.elements = append(array.elements, table)
		case unstable.KeyValue:
			o.keyValue(table, expression)
		}
	}
	return root
}

// follow returns the node that a dotted key names, making any that are
// missing, and the line of the key.
func (o outliner) follow(n *node, key unstable.Iterator) (_ *node, line int) {
	for key.Next() {
		if len(n.elements) > 0 {
			n = n.elements[len(n.elements)-1]
		}
		name := string(key.Node().Data)
		line = o.line(key.Node())
		if n.keys == nil {
			n.keys = make(map[string]*node)
		}
		if n.keys[name] == nil {
			n.keys[name] = &node{kind: unstable.Table, line: line}
			n.order = append(n.order, name)
		}
		n = n.keys[name]
	}
	return n, line
}

func (o outliner) keyValue(table *node, pair *unstable.Node) {
	n, _ := o.follow(table, pair.Key())
	o.value(n, pair.Value())
}

func (o outliner) value(n *node, value *unstable.Node) {
	n.kind = value.Kind
	children := value.Children()
	switch value.Kind {
	case unstable.InlineTable:
		n.kind = unstable.Table
		for children.Next() {
			o.keyValue(n, children.Node())
		}
	case unstable.Array:
		for children.Next() {
			// The parser gives no offset for some kinds; they take their array's line.
			element := &node{line: max(n.line, o.line(children.Node()))}
			o.value(element, children.Node())
			n.elements = append(n.elements, element)
		}
	}
}

func (o outliner) line(n *unstable.Node) int {
	before, _ := slices.BinarySearch(o.newlines, int(n.Raw.Offset))
	return before + 1
}

package lasting

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/foretick/foretick/keyed"
)

// Coder writes a value's fields or reads them. Generated code uses it, and so can a
// Lasting method written by hand: call [Coder.Field], and then one Code function.
//
//	if c.Field("Gold") {
//		lasting.CodeInt(c, &h.Gold)
//	}
//
// A method must replace a slice that it reads, and never edit one in place.
type Coder struct {
	Context

	reading bool
	err     error
	// path leads to the value at hand, and rest is that value's.
	path []string
	rest *Rest
	// holder is the rest of the struct whose fields are being coded.
	holder *Rest

	out []byte
	// written holds the names so far in each open struct, the innermost from first on.
	written []string
	first   int

	data    Data // the value at hand
	entries int  // how many entries of lists are open
	aside   error
	notes   []string
}

// Reading reports whether the coder sets fields.
func (c *Coder) Reading() bool { return c.reading }

// Fail stops the coding with an error, which is given the name of the field at hand.
// A nil error does nothing.
func (c *Coder) Fail(err error) {
	if err != nil && c.err == nil {
		c.err = c.locate(err)
	}
}

// Finish is [Coder.Fail] for an error that concerns the whole struct at hand.
func (c *Coder) Finish(err error) {
	c.path[len(c.path)-1] = ""
	c.Fail(err)
}

// SetAside leaves the entry that is being read out of its list, for a reason that may
// pass, such as an item that today's content lacks. The entry is kept in the [Rest],
// and read again on the next load. Outside a list the reason fails the read. A nil
// reason does nothing.
func (c *Coder) SetAside(reason error) {
	if c.entries == 0 {
		c.Fail(reason)
	} else if c.aside == nil {
		c.aside = reason
	}
}

func (c *Coder) locate(err error) error {
	if path := strings.Trim(strings.ReplaceAll(strings.Join(c.path, "."), ".[", "["), "."); path != "" {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// Field turns to a field, and reports whether to code it. That is false if the data
// lacks the field, or after an error.
func (c *Coder) Field(name string) bool {
	if c.err != nil {
		return false
	}
	c.path[len(c.path)-1], c.rest = name, within(c, c.holder, name)
	if c.reading {
		c.data = c.holder.fields[name]
		delete(c.holder.fields, name)
		return c.data != nil
	}
	c.name(name)
	return c.err == nil
}

// Carries reports whether the rest that is being written has something inside a field of
// the struct at hand. A method that leaves out an empty list must write it if so.
func (c *Coder) Carries(name string) bool { return c.holder != nil && c.holder.inside[name] != nil }

func (c *Coder) name(name string) {
	if slices.Contains(c.written[c.first:], name) {
		c.Fail(errors.New("two fields are stored under this name"))
	}
	c.written, c.out = append(c.written, name), appendName(c.out, name)
}

// fields codes the record at hand. Those of its fields that code does not ask for
// stay in its rest.
func (c *Coder) fields(code func(*Coder)) {
	holder, first := c.holder, c.first
	c.holder, c.first = c.rest, len(c.written)
	if c.reading {
		record, _ := read[Record](c)
		c.holder.fields = maps.Clone(record)
	}
	c.path = append(c.path, "")
	code(c)
	if !c.reading && c.holder != nil {
		for _, name := range slices.Sorted(maps.Keys(c.holder.fields)) {
			c.path[len(c.path)-1] = name
			c.name(name)
			c.out = c.holder.fields[name].appendTo(c.out)
		}
	}
	c.path, c.written = c.path[:len(c.path)-1], c.written[:c.first]
	c.holder, c.first = holder, first
}

// read returns the value at hand, and fails unless it is a T.
func read[T Data](c *Coder) (T, bool) {
	v, ok := c.data.(T)
	if !ok {
		c.Fail(fmt.Errorf("the data holds %s, and the field takes %s: add a migration", describe(c.data), describe(v)))
	}
	return v, ok
}

// CodeStruct codes a struct, whose fields the function codes.
func CodeStruct[T any](c *Coder, v *T, fields func(*T, *Coder)) {
	c.mark(openRecord)
	c.fields(func(c *Coder) { fields(v, c) })
	c.mark(closeRecord)
}

func (c *Coder) mark(tag byte) {
	if !c.reading {
		c.out = append(c.out, tag)
	}
}

// CodeArray codes the elements of an array. Those that the data lacks are left alone,
// and those past the array's end are carried along.
func CodeArray[E any](c *Coder, array []E, element func(*Coder, *E)) {
	rest := c.rest
	var stored List
	if c.reading {
		stored, _ = read[List](c)
		array = array[:min(len(array), len(stored))]
		rest.entries = stored[len(array):]
	}
	c.mark(openList)
	for i := range array {
		c.rest = within(c, rest, i)
		if c.reading {
			c.readElement(stored, i, func() { element(c, &array[i]) })
		} else {
			element(c, &array[i])
		}
	}
	c.closeList(rest)
}

func (c *Coder) readElement(stored List, i int, read func()) {
	c.path, c.data = append(c.path, fmt.Sprintf("[%d]", i)), stored[i]
	read()
	c.path = c.path[:len(c.path)-1]
}

func (c *Coder) closeList(rest *Rest) {
	if !c.reading && rest != nil {
		for _, entry := range rest.entries {
			c.out = entry.appendTo(c.out)
		}
	}
	c.mark(closeList)
}

// CodeList codes a slice, in its order. What this build does not know of an entry
// follows the entry's key, so it is kept when the entry moves within the list.
func CodeList[S ~[]E, E any, K comparable](c *Coder, list *S, key func(E) K, entry func(*Coder, *E)) {
	rest := c.rest
	if !c.reading {
		c.mark(openList)
		for i := range *list {
			if c.rest = nil; rest != nil {
				c.rest = rest.inside[key((*list)[i])]
			}
			entry(c, &(*list)[i])
		}
		c.closeList(rest)
		return
	}
	stored, _ := read[List](c)
	outer := c.aside
	c.entries++
	*list = nil
	for i := 0; i < len(stored) && c.err == nil; i++ {
		var e E
		inner := new(Rest)
		c.rest, c.aside = inner, nil
		c.readElement(stored, i, func() { entry(c, &e) })
		if c.aside != nil {
			rest.entries = append(rest.entries, stored[i])
			c.notes = append(c.notes, c.locate(c.aside).Error())
			continue
		}
		*list = append(*list, e)
		rest.attach(key(e), inner)
	}
	c.entries--
	c.aside = outer
}

// CodeKeyed is [CodeList] for a list of package keyed, which is sorted by its keys.
func CodeKeyed[S ~[]E, E keyed.Entry[K], K keyed.Key](c *Coder, list *S, entry func(*Coder, *E)) {
	CodeList(c, list, E.Key, entry)
	if !c.reading {
		return
	}
	slices.SortFunc(*list, func(a, b E) int { return cmp.Compare(a.Key(), b.Key()) })
	for i := 1; i < len(*list); i++ {
		if key := (*list)[i].Key(); key == (*list)[i-1].Key() {
			c.Fail(fmt.Errorf("two entries have the key %d", key))
		}
	}
}

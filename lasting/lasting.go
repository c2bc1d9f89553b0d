// Package lasting turns the fields of a struct that outlive a world into bytes and
// back, in a form that later and earlier builds of a game can read.
//
// Tag the fields, and `foretick gen` writes the method that makes the struct a [Value]:
//
//	//foretick:gen
//	type Hero struct {
//		Position dmath.Vec3
//		Coins    uint32        `lasting:"was=Gold"`
//		Bags     uint8         `lasting:"default=1"`
//		Bounty   foretick.Tick `lasting:"wall"`
//	}
//
// Fields are stored by name. [Decode] leaves alone a field that the data lacks, and
// returns the data of those that this build lacks as a [Rest], which [Encode] writes
// back. [Parse] reads any game's data without its types.
//
// The generated method is left out of a browser's build. The page docs/lasting-data.md
// has the tags and the format.
package lasting

import (
	"fmt"
	"reflect"
	"time"

	"github.com/foretick/foretick"
)

// Value is a pointer to a struct with lasting fields.
type Value interface {
	// Lasting codes each field, in whichever direction the coder runs.
	Lasting(c *Coder)
}

// Migrator is a [Value] whose data has changed in a way that tags cannot say.
type Migrator interface {
	// Migrations lists the changes, oldest first, and only ever grows. Its length is
	// the version of the data, and each function brings a record to the next.
	Migrations() []func(Record) error
}

// Context is where and when a value is coded.
type Context struct {
	// World is needed by ticks and by the kit's characters.
	World *foretick.World
	// Entity is the one whose state the value is, if any.
	Entity foretick.EntityID
	// Wall is the time of day at the world's tick. Fields tagged wall need it.
	Wall time.Time
}

// Encode returns the lasting fields of v, together with the rest that [Decode]
// returned for it, which may be nil. It changes nothing, and equal fields give
// equal bytes.
func Encode(v Value, rest *Rest, at Context) ([]byte, error) {
	c := Coder{Context: at, rest: rest, out: make([]byte, 0, 1024)}
	c.fields(v.Lasting)
	if c.err == nil && len(c.out) > MaxBytes {
		c.err = errTooLong
	}
	if c.err != nil {
		return nil, fmt.Errorf("encode %T: %w", v, c.err)
	}
	return frame(len(migrations(v)), c.out), nil
}

// Decode sets the lasting fields of v from data. It returns what v has no place for,
// which is nil if there is none. After an error v is unchanged.
func Decode(data []byte, v Value, at Context) (*Rest, error) {
	rest, err := decode(data, v, at)
	if err != nil {
		return nil, fmt.Errorf("decode %T: %w", v, err)
	}
	return rest, nil
}

func decode(data []byte, v Value, at Context) (*Rest, error) {
	doc, err := Parse(data)
	if err != nil {
		return nil, err
	}
	if err := doc.migrate(migrations(v)); err != nil {
		return nil, err
	}
	target := reflect.ValueOf(v).Elem()
	next := reflect.New(target.Type())
	next.Elem().Set(target)
	rest := new(Rest)
	c := Coder{Context: at, reading: true, rest: rest, data: doc.Fields}
	c.fields(next.Interface().(Value).Lasting)
	if c.err != nil {
		return nil, c.err
	}
	target.Set(next.Elem())
	if rest.notes = c.notes; rest.prune() {
		return nil, nil
	}
	return rest, nil
}

func migrations(v Value) []func(Record) error {
	if m, ok := v.(Migrator); ok {
		return m.Migrations()
	}
	return nil
}

func (d *Document) migrate(steps []func(Record) error) error {
	if d.Version > len(steps) {
		return fmt.Errorf("a newer build of the game has migrated the data to version %d, and this build reads up to %d", d.Version, len(steps))
	}
	for ; d.Version < len(steps); d.Version++ {
		if err := run(steps[d.Version], d.Fields); err != nil {
			return fmt.Errorf("migration to version %d: %w", d.Version+1, err)
		}
	}
	return nil
}

// run turns a migration's panic into an error, so that one odd record costs a player
// a join and does not stop a world.
func run(migration func(Record) error, r Record) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it panicked: %v", cause)
		}
	}()
	return migration(r)
}

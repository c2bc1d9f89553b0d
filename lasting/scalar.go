package lasting

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
)

// CodeBool codes a truth value.
func CodeBool[T ~bool](c *Coder, v *T) {
	if !c.reading {
		c.out = Bool(*v).appendTo(c.out)
	} else if b, ok := read[Bool](c); ok {
		*v = T(b)
	}
}

// CodeInt codes an integer. It reads any whole number that fits the type.
func CodeInt[T keyed.Key](c *Coder, v *T) {
	if !c.reading {
		if *v > 0 && uint64(*v) > math.MaxInt64 {
			c.out = Uint(*v).appendTo(c.out)
		} else {
			c.out = Int(*v).appendTo(c.out)
		}
		return
	}
	var fits bool
	switch n := c.data.(type) {
	case Uint:
		*v = T(n)
		fits = Uint(*v) == n && *v >= 0
	case Float:
		*v = T(n)
		fits = math.Abs(float64(n)) <= 1<<53 && Float(*v) == n
	default:
		whole, _ := read[Int](c)
		*v = T(whole)
		fits = Int(*v) == whole && (*v < 0) == (whole < 0)
	}
	if !fits {
		c.Fail(fmt.Errorf("%v does not fit the field's type, %T", c.data, *v))
	}
}

// CodeFloat codes a number, bit for bit. As in all state, one that is not finite is zero.
func CodeFloat[T ~float32 | ~float64](c *Coder, v *T) {
	if !c.reading {
		c.out = Float(*v).appendTo(c.out)
		return
	}
	switch n := c.data.(type) {
	case Int:
		*v = T(n)
	case Uint:
		*v = T(n)
	default:
		x, _ := read[Float](c)
		*v = T(x)
	}
	if !finite(float64(*v)) {
		c.Fail(fmt.Errorf("%v does not fit the field's type, %T", c.data, *v))
	}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// CodeText codes a string.
func CodeText[T ~string](c *Coder, v *T) {
	if !c.reading {
		c.out = Text(*v).appendTo(c.out)
	} else if b, ok := c.data.(Bytes); ok {
		*v = T(b)
	} else if text, ok := read[Text](c); ok {
		*v = T(text)
	}
}

// CodeBytes codes a slice of bytes.
func CodeBytes[T ~[]byte](c *Coder, v *T) {
	if !c.reading {
		c.out = Bytes(*v).appendTo(c.out)
	} else if text, ok := c.data.(Text); ok {
		*v = T(text)
	} else if b, ok := read[Bytes](c); ok {
		*v = T(slices.Clone(b))
	}
}

// CodeID codes the id of a thing that the value holds. See [Document.IDs].
func CodeID(c *Coder, v *foretick.UniqueID) {
	if !c.reading {
		c.out = ID(*v).appendTo(c.out)
	} else if id, ok := read[ID](c); ok {
		*v = foretick.UniqueID(id)
	}
}

// CodeDuration codes a length of time, as text such as "1m30s".
func CodeDuration(c *Coder, v *time.Duration) {
	if !c.reading {
		c.out = Text(v.String()).appendTo(c.out)
	} else if text, ok := read[Text](c); ok {
		var err error
		*v, err = time.ParseDuration(string(text))
		c.Fail(err)
	}
}

// CodeTicks codes a number of ticks as a duration, so that it suits any tick rate.
func CodeTicks(c *Coder, v *foretick.Ticks) {
	if !c.hasWorld() {
		return
	}
	d := c.World.Duration(*v)
	CodeDuration(c, &d)
	switch {
	case c.reading && d < 0:
		*v = -c.World.Ticks(-d)
	case c.reading:
		*v = c.World.Ticks(d)
	}
}

// CodeDeadline codes a tick as the time that remains until it, so the deadline stands
// still while its holder is in no world. One that has passed is read as the present
// tick. The tick zero means no deadline, and stays zero.
func CodeDeadline(c *Coder, v *foretick.Tick) { c.deadline(v, false) }

// CodeWallDeadline is [CodeDeadline] for one that draws nearer meanwhile. It is kept
// as a time of day, to the second.
func CodeWallDeadline(c *Coder, v *foretick.Tick) { c.deadline(v, true) }

func (c *Coder) deadline(v *foretick.Tick, wall bool) {
	if !c.hasWorld() {
		return
	}
	if wall && c.Wall.IsZero() {
		c.Fail(errNoWall)
	}
	if c.reading {
		text, _ := read[Text](c)
		*v = c.readDeadline(string(text))
		return
	}
	var text string
	switch remaining := c.World.Duration(max(v.Sub(c.World.Tick()), 0)); {
	case *v == 0:
	case wall && remaining > 0:
		text = c.Wall.Add(remaining).Round(time.Second).UTC().Format(time.RFC3339)
	default:
		text = remaining.String()
	}
	c.out = Text(text).appendTo(c.out)
}

// readDeadline takes both forms, so that a field can gain or lose the option wall.
func (c *Coder) readDeadline(text string) foretick.Tick {
	if text == "" {
		return 0
	}
	remaining, err := time.ParseDuration(text)
	if err != nil {
		at, err := time.Parse(time.RFC3339, text)
		if err != nil {
			c.Fail(fmt.Errorf("%.40q is neither a duration such as 1m30s nor a time such as 2030-01-02T15:04:05Z", text))
		} else if c.Wall.IsZero() {
			c.Fail(errNoWall)
		}
		remaining = at.Sub(c.Wall)
	}
	return max(c.World.Tick().Add(c.World.Ticks(remaining)), 1)
}

var errNoWall = errors.New("a time of day needs Context.Wall")

func (c *Coder) hasWorld() bool {
	if c.World == nil {
		c.Fail(errors.New("ticks need Context.World"))
	}
	return c.World != nil
}

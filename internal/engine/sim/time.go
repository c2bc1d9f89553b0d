// Package sim is the simulation that server and client share: entities, the
// phases of a tick, histories and rewinding. It knows a game's structs only as
// [Value]s. The root package puts a typed face on it.
package sim

import (
	"math"
	"time"
)

// Tick is a moment on the server's timeline. It wraps, so ticks are compared
// with Before, After and Sub, and never with < or >.
type Tick uint32

// Ticks is a number of ticks.
type Ticks int32

// Add returns the tick that comes n after t.
func (t Tick) Add(n Ticks) Tick { return t + Tick(n) }

// Sub returns how many ticks t comes after u.
func (t Tick) Sub(u Tick) Ticks { return Ticks(t - u) }

// Before reports whether t comes before u.
func (t Tick) Before(u Tick) bool { return t.Sub(u) < 0 }

// After reports whether t comes after u.
func (t Tick) After(u Tick) bool { return t.Sub(u) > 0 }

// Earlier returns the earlier of two ticks.
func Earlier(a, b Tick) Tick {
	if a.Before(b) {
		return a
	}
	return b
}

// Later returns the later of two ticks.
func Later(a, b Tick) Tick {
	if a.After(b) {
		return a
	}
	return b
}

// Subticks is the number of parts into which a Time divides a tick.
const Subticks = 256

// Time is a moment between ticks, such as the one that a client draws.
type Time struct {
	Tick Tick
	// Fraction is the way on to the next tick, in 256ths.
	Fraction uint8
}

// Since returns the ticks from u to t.
func (t Time) Since(u Tick) float64 {
	return float64(t.since(Time{Tick: u})) / Subticks
}

// since returns the subticks from u to t.
func (t Time) since(u Time) int64 {
	return int64(t.Tick.Sub(u.Tick))*Subticks + int64(t.Fraction) - int64(u.Fraction)
}

// Shift returns the time that comes a number of subticks after t.
func Shift(t Time, subticks int64) Time {
	subticks += int64(t.Fraction)
	return Time{Tick: t.Tick + Tick(subticks>>8), Fraction: uint8(subticks)}
}

// Offset is how far a drawn time lies behind an input's tick: one byte of
// whole ticks and one of 256ths.
type Offset uint16

// OffsetOf is the client's half of lag compensation: the offset to send with
// the input for tick stamp, made while drawn was on the screen.
func OffsetOf(stamp Tick, drawn Time) Offset {
	return Offset(min(max(Time{Tick: stamp}.since(drawn), 0), math.MaxUint16))
}

// Late lengthens the offset of an input that runs n ticks after its stamp.
func (o Offset) Late(n Ticks) Offset {
	return Offset(min(int64(o)+int64(n)*Subticks, math.MaxUint16))
}

// From is the server's half of lag compensation: the time that was drawn,
// given the tick on which the input runs.
func (o Offset) From(now Tick) Time { return Shift(Time{Tick: now}, -int64(o)) }

// Sight says what the author of an input had on the screen.
type Sight struct {
	// View is the offset at which interpolated entities were drawn.
	View Offset
	// Predicted is the offset at which predicted entities were drawn. It is
	// sent only with a one-shot action, and is otherwise one tick.
	Predicted Offset
	// Received says which frames the interpolated entities were drawn from.
	Received Received
}

// Present is the sight of one who sees the newest tick, as the server does.
func Present() Sight { return Sight{View: Subticks, Predicted: Subticks} }

// Rate is a number of ticks a second.
type Rate int

// Period returns the length of one tick.
func (r Rate) Period() time.Duration { return time.Second / time.Duration(r) }

// Ticks rounds d up to whole ticks. A negative duration is none.
func (r Rate) Ticks(d time.Duration) Ticks {
	d = max(d, 0)
	whole := int64(d/time.Second) * int64(r)
	part := (int64(d%time.Second)*int64(r) + int64(time.Second) - 1) / int64(time.Second)
	return Ticks(min(whole+part, math.MaxInt32))
}

// Duration returns the length of n ticks.
func (r Rate) Duration(n Ticks) time.Duration { return r.LongDuration(int64(n)) }

// LongDuration is Duration for any number of ticks.
func (r Rate) LongDuration(n int64) time.Duration {
	whole, part := time.Duration(n/int64(r)), time.Duration(n%int64(r))
	return whole*time.Second + part*time.Second/time.Duration(r)
}

package sim

import "time"

// Input is one tick's input for an entity.
type Input struct {
	Tick  Tick
	used  bool
	Sight Sight
	Value Value
	// OneShot marks an input with an action that must run once. The server clears
	// it when it has.
	OneShot bool
	// Arrived is when the server first received it.
	Arrived time.Duration
}

// NewInputs makes n zero inputs of a type.
func NewInputs(t *Type, n int) []Input {
	inputs := make([]Input, n)
	for i, v := range t.Many(n) {
		inputs[i].Value = v
	}
	return inputs
}

// InputLog is a ring of an entity's inputs, found by tick. It may have gaps.
type InputLog struct{ ring []Input }

// NewInputLog makes room for size inputs, a power of two.
func NewInputLog(t *Type, size int) *InputLog { return &InputLog{NewInputs(t, size)} }

// At returns the input of tick t, or nil. A nil log is empty.
func (l *InputLog) At(t Tick) *Input {
	if l == nil {
		return nil
	}
	if in := &l.ring[int(t)&(len(l.ring)-1)]; in.used && in.Tick == t {
		return in
	}
	return nil
}

// Before returns the newest input before tick t, or nil.
func (l *InputLog) Before(t Tick) *Input {
	for age := 1; l != nil && age <= len(l.ring); age++ {
		if in := l.At(t.Add(Ticks(-age))); in != nil {
			return in
		}
	}
	return nil
}

// Put stores the input of tick t, which must not be one of the log's own values.
func (l *InputLog) Put(t Tick, sight Sight, v Value) *Input {
	in := &l.ring[int(t)&(len(l.ring)-1)]
	in.Value.Set(v)
	in.Tick, in.used, in.Sight, in.OneShot = t, true, sight, in.Value.Strip()
	in.Value.Set(v) // as it was before it was stripped
	return in
}

// Clear forgets every input.
func (l *InputLog) Clear() {
	for i := 0; l != nil && i < len(l.ring); i++ {
		l.ring[i].used = false
	}
}

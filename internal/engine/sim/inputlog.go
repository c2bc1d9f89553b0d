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
type InputLog struct {
	ring    []Input
	scratch Value
}

// NewInputLog makes room for size inputs, a power of two.
func NewInputLog(t *Type, size int) *InputLog {
	return &InputLog{ring: NewInputs(t, size), scratch: t.New()}
}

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

// Put stores the input of tick t.
func (l *InputLog) Put(t Tick, sight Sight, v Value) *Input {
	l.scratch.Set(v)
	in := &l.ring[int(t)&(len(l.ring)-1)]
	in.Tick, in.used, in.Sight, in.OneShot = t, true, sight, l.scratch.Strip()
	in.Value.Set(v)
	return in
}

// Clear forgets every input.
func (l *InputLog) Clear() {
	for i := 0; l != nil && i < len(l.ring); i++ {
		l.ring[i].used = false
	}
}

package sim

// EventPool recycles the values that hold events.
type EventPool struct{ free [][]Value }

// Take returns a value of an event's type, with any content.
func (p *EventPool) Take(e *Event) Value {
	if e.Index >= len(p.free) || len(p.free[e.Index]) == 0 {
		return e.Type.New()
	}
	free := p.free[e.Index]
	p.free[e.Index] = free[:len(free)-1]
	return free[len(free)-1]
}

// Give takes a value back.
func (p *EventPool) Give(e *Event, v Value) {
	for len(p.free) <= e.Index {
		p.free = append(p.free, nil)
	}
	p.free[e.Index] = append(p.free[e.Index], v)
}

package interest

// marks is a set of entities that can be emptied in constant time.
type marks struct {
	stamps []uint32
	stamp  uint32
}

func (m *marks) next(entities int) {
	m.stamp++
	if m.stamp == 0 {
		clear(m.stamps)
		m.stamp = 1
	}
	if len(m.stamps) < entities {
		m.stamps = make([]uint32, 2*entities)
	}
}

func (m *marks) set(index int32)      { m.stamps[index] = m.stamp }
func (m *marks) has(index int32) bool { return m.stamps[index] == m.stamp }

package sim

// WorldSaves is a ring of what the game's Save hook made of recent ticks.
type WorldSaves struct{ ring []worldSave }

type worldSave struct {
	tick Tick
	used bool
	data []byte
}

// Save keeps what the game has outside its entities as that of the present tick. Size is
// the number of ticks to keep, a power of two.
func (s *WorldSaves) Save(w *World, size int) {
	if w.Game().Save == nil {
		return
	}
	if len(s.ring) != size {
		s.ring = make([]worldSave, size)
	}
	cell := &s.ring[int(w.tick)&(size-1)]
	w.within(nil, "Game.Save", func() { *cell = worldSave{w.tick, true, w.Game().Save(w, cell.data[:0])} })
}

// Restore brings what the game has outside its entities back to the present tick.
func (s *WorldSaves) Restore(w *World) {
	if w.Game().Restore == nil {
		return
	}
	var saved []byte
	if len(s.ring) > 0 {
		if cell := &s.ring[int(w.tick)&(len(s.ring)-1)]; cell.used && cell.tick == w.tick {
			saved = cell.data
		}
	}
	w.within(nil, "Game.Restore", func() { w.Game().Restore(w, saved) })
}

package interest

import "slices"

// Events returns the indexes of the scene's events that the viewer last refreshed is to
// hear, in order. The slice is good until the next refresh.
//
// They are those of the whole world, and of the entities that it owns or sees. Its cost
// follows what is near the viewer, and not the number of events in the world.
func (s *Selector) Events() []int32 {
	s.viewer.heard = s.viewer.heard[:0]
	if len(s.scene.Events) == 0 {
		return nil
	}
	s.noticeEnded()
	s.events = append(s.events[:0], s.scene.WorldEvents...)
	for _, t := range s.heard {
		for _, i := range t.Events {
			if t.Owner == s.viewer.Player || s.scene.Events[i].Reaches(s.viewer.Team) {
				s.events = append(s.events, i)
			}
		}
	}
	slices.Sort(s.events)
	if s.game.Spectators != nil || s.game.KillCams != nil {
		s.viewer.heard = append(s.viewer.heard, s.events...)
	}
	return s.events
}

// noticeEnded hears the entities that ended on this tick without having been in view,
// such as a shot that hit at once. Their range decides.
func (s *Selector) noticeEnded() {
	v := s.viewer
	s.newcomers = append(append(s.newcomers[:0], v.ownEnded...), s.ended.everywhere...)
	for i := 0; v.placed && i < len(s.game.Kinds); i++ {
		s.newcomers = s.scan(s.newcomers, &s.ended, i)
	}
	for _, t := range s.newcomers {
		if !s.marks.has(t.Index) && s.allows(t) {
			s.mark(t)
		}
	}
}

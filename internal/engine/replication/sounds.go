package replication

import "github.com/foretick/foretick/internal/engine/protocol"

func (s *Stage) encodeSounds() {
	s.sounds.used = 0
	for _, sound := range s.interest.Sounds() {
		w := s.sounds.next()
		protocol.WritePlace(w, sound.Place)
		protocol.WriteEvent(w, sound.Type, sound.ID, sound.Value)
	}
}

// queueSounds sends a client what it hears of hidden entities, and returns the size of that.
func (b *builder) queueSounds(c *Client) (bits int) {
	heard, w := b.selector.Overheard(), &b.block
	if len(heard) == 0 {
		return 0
	}
	protocol.StartMessage(w, protocol.SubjectSounds)
	protocol.WriteTick(w, b.now, protocol.EventTickBits)
	for _, i := range heard {
		w.Bool(true)
		w.Append(b.sounds.writers[i])
	}
	w.Bool(false)
	c.Link.Write(w.Bytes())
	return w.Len()
}

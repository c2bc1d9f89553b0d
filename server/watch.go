package server

import "time"

// linger is how long a looping playback shows its last tick.
const linger = 2 * time.Second

// due is what the server of a playback does when a tick is due.
func (p *Playback) due() error {
	s, now := p.Server, p.played()
	// There is nothing to show before the first tick, so that one does not wait.
	unwatched := p.AwaitSpectator && !s.sessions.AnyPlaying() && now != p.config.StartTick
	switch {
	case p.Paused || unwatched:
		return p.hold()
	case now != p.Last():
		return p.playNext()
	case p.Loop && p.lingered >= s.rate.Ticks(linger):
		p.restart(p.file.Marks[0])
		return s.err
	}
	p.lingered++
	return p.hold()
}

func (p *Playback) playNext() error {
	if clock := &p.Server.clock; clock.Held {
		clock.Held = false
		clock.Epoch++
	}
	d, err := p.playTo(p.played().Add(1), false)
	if d != nil && p.Diverged == nil {
		p.config.Logger.Warn("the playback goes on", "error", d)
	}
	return err
}

// hold sends the same tick again, for spectators to stay connected and to join.
func (p *Playback) hold() error {
	s := p.Server
	s.clock.Held = true
	if err := p.reel.Hold(); err != nil {
		return err
	}
	for _, c := range s.sessions.Clients() {
		c.ForgetBaselines()
	}
	s.send()
	s.authority.Announce()
	return nil
}

package server

import (
	"errors"
	"io"

	"github.com/foretick/foretick/internal/engine/playback"
	"github.com/foretick/foretick/internal/format/recording"
)

// Record writes to out all that a [Playback] needs to run this world again, and
// each tick's states, until the server is closed. It must come before the first tick.
// The label is kept with the recording, for whoever has to build the same game again.
//
// Each tick is one call of Write, so out must not wait. If it fails, the server logs
// that and carries on without recording.
func (s *Server) Record(out io.Writer, label string) (err error) {
	if s.authority.Scene.Ticks > 0 || s.authority.Source != s.sessions {
		return errors.New("a live server can be recorded once, from before its first tick")
	}
	s.recorder, err = playback.Record(s.authority, out, recording.Settings{
		Label: label, Rate: s.rate, Start: s.config.StartTick, Seed: s.config.Seed,
		History: s.config.History, MaxRewind: s.config.MaxRewind, Place: s.config.Place,
	}, s.config.Logger)
	return err
}

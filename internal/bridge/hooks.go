package bridge

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
)

// hook has the client's hooks make news, and go on to the game's own.
func (b *Bridge) hook(config *client.Config) {
	own := *config
	config.OnTravel = func(t client.Travel) {
		b.noteTravel(t)
		if own.OnTravel != nil {
			own.OnTravel(t)
		}
	}
	config.OnOwner = func(e *client.Entity, previous foretick.PlayerID) {
		b.notePage(tagOwner, float64(e.ID), float64(e.Owner), float64(previous))
		if own.OnOwner != nil {
			own.OnOwner(e, previous)
		}
	}
	config.AfterRollback = func(to foretick.Tick) {
		b.notePage(tagRollback, float64(to), float64(b.client.Stats().Predicted.Sub(to)))
		if own.AfterRollback != nil {
			own.AfterRollback(to)
		}
	}
}

// notePage adds a section that only a page reads, which is the front end that calls Join.
func (b *Bridge) notePage(tag float64, values ...float64) {
	if b.journey != nil {
		defer b.news.end(b.news.section(tag))
		b.news.add(values...)
	}
}

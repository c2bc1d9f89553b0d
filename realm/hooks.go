package realm

import (
	"fmt"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/realm/local"
)

// Hooks is what the realm tells a game's rules. Each runs on the server at the start of a
// tick, and all are optional.
type Hooks struct {
	// Open runs on a world's first tick, after Game.Start and before any player joins. The
	// world's own entities are back by then. Fresh means that there was no commit to bring them
	// back from, which is the time to make them.
	Open func(w *foretick.World, fresh bool)
	// End runs on the last tick of a world that ends, when its players have left. Letters
	// that it posts are in the last commit. It does not run when a world moves or crashes.
	End func(w *foretick.World)

	// Committed says that what [Commit] asked for is durable.
	Committed func(w *foretick.World, tag uint64)
	// Stayed says why a player did not travel. The reason is fit to show.
	Stayed func(w *foretick.World, player foretick.PlayerID, reason string)
	// Found answers [Find]. It is not called if the store cannot be read.
	Found func(w *foretick.World, tag uint64, online []Presence)
	// Stalled says that the world has gone unsaved for a minute and ignores its players,
	// or that it listens again. It is the place to tell them.
	Stalled func(w *foretick.World, stalled bool)

	// Mail lists the game's sorts of [Letter] and [Topic].
	Mail []Mail
}

// Declare returns what a game in a realm adds to its declarations.
func Declare(hooks Hooks) foretick.Declaration {
	return foretick.Result[local.Notice]{Name: "realm", Receive: hooks.receive}
}

func (h *Hooks) receive(w *foretick.World, n local.Notice) {
	s := local.Of(w)
	switch n.Act {
	case local.Open:
		h.open(s)
	case local.Restore:
		restore(w, &n)
	case local.Opened:
		s.Opened = true
		if h.Open != nil {
			h.Open(w, n.Tag != 0)
		}
	case local.End:
		s.Ended = true
		if h.End != nil {
			h.End(w)
		}
	case local.Post, local.Publish:
		h.deliver(w, &n)
	default:
		h.answer(w, &n)
	}
}

func (h *Hooks) open(s *local.State) {
	if len(s.Entities) > 0 {
		panic("realm.KeepInWorld in Game.Start would make the entity again at each start: call it in Hooks.Open, if the world is fresh")
	}
	for _, m := range h.Mail {
		mail := m.mail()
		for _, other := range s.Mail {
			if other.Name == mail.Name {
				panic(fmt.Sprintf("realm.Hooks.Mail has the name %q twice", mail.Name))
			}
		}
		s.Mail = append(s.Mail, mail)
	}
}

func (h *Hooks) answer(w *foretick.World, n *local.Notice) {
	switch {
	case n.Act == local.Commit && h.Committed != nil:
		h.Committed(w, n.Tag)
	case n.Act == local.Travel && h.Stayed != nil:
		h.Stayed(w, n.Player, string(n.Data))
	case n.Act == local.Stall && h.Stalled != nil:
		h.Stalled(w, n.Tag != 0)
	case n.Act == local.Find && h.Found != nil:
		var online []Presence
		for f := strings.Split(string(n.Data), "\x00"); len(f) > 5; f = f[5:] {
			online = append(online, Presence{Address{f[0], f[1]}, f[2], Place{Type: f[3], Key: f[4]}})
		}
		h.Found(w, n.Tag, online)
	}
}

func wallOf(n *local.Notice) time.Time { return time.UnixMilli(n.Wall) }

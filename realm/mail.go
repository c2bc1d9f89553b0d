package realm

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/local"
)

// Mail is a [Letter] or a [Topic].
type Mail interface{ mail() local.Mail }

// Letter declares value that crosses worlds exactly once, such as a parcel. T is a struct
// with lasting fields.
type Letter[T any] struct {
	// Name is stored with each letter, so it must not change.
	Name string
	// Receive is offered the letter when its character is in a world. If it returns true, the
	// letter is gone in the commit that holds what Receive changed. Otherwise it must change
	// nothing, and is offered the letter again in about 10 s.
	Receive func(w *foretick.World, to foretick.PlayerID, letter T) (taken bool)
}

func (l Letter[T]) mail() local.Mail {
	return local.Mail{Name: l.Name, Letter: true, Holds: holds[T], Receive: func(w *foretick.World, n *local.Notice) (bool, error) {
		var letter T
		err := local.Decode(w, &letter, n.Data, wallOf(n), true)
		return err == nil && l.Receive != nil && l.Receive(w, n.Player, letter), err
	}}
}

// Topic declares talk between worlds, such as chat. A message may be lost, so it must carry no
// value. T is a struct with lasting fields, of up to 60 KB.
type Topic[T any] struct {
	Name string
	// Receive is called in each world that listens to the key, the sender's too.
	Receive func(w *foretick.World, key string, message T)
}

func (t Topic[T]) mail() local.Mail {
	return local.Mail{Name: t.Name, Holds: holds[T], Receive: func(w *foretick.World, n *local.Notice) (bool, error) {
		var message T
		err := local.Decode(w, &message, n.Data, wallOf(n), false)
		if err == nil && t.Receive != nil {
			t.Receive(w, n.Key, message)
		}
		return true, err
	}}
}

func holds[T any](pointer any) bool {
	_, ok := pointer.(*T)
	return ok
}

// nameOf finds the letter or topic of a type, or stops the world.
func nameOf[T any](s *local.State, letter bool) string {
	for _, m := range s.Mail {
		if m.Letter == letter && m.Holds((*T)(nil)) {
			return m.Name
		}
	}
	if letter {
		panic(fmt.Errorf("%[1]T is not a letter of this game: add realm.Letter[%[1]T] to Hooks.Mail", *new(T)))
	}
	panic(fmt.Errorf("%[1]T is not a topic of this game: add realm.Topic[%[1]T] to Hooks.Mail", *new(T)))
}

// Post sends a letter to a character, on line or not. It leaves in the commit that holds this
// tick, so take what it carries from the sender in the same tick. It waits in the store until a
// character of that address takes it.
//
// Post returns false, and sends nothing, if no character can have the address.
func Post[T any](w *foretick.World, to Address, letter T) bool {
	s := local.Of(w)
	if local.CheckAddress(to.Account, to.Character) != nil {
		return false
	}
	if s.Served {
		data, err := local.Encode(w, &letter, s.Wall)
		sim.Must(err)
		s.Order(local.Order{Act: local.Post, Name: nameOf[T](s, true), Texts: []string{to.Account, to.Character}, Data: data})
	}
	return true
}

// Publish sends a message to the worlds that listen to a key of its topic, such as a party's id.
// All worlds listen to the empty key.
func Publish[T any](w *foretick.World, key string, message T) {
	if s := local.Of(w); s.Served {
		data, err := local.Encode(w, &message, s.Wall)
		sim.Must(err)
		s.Order(local.Order{Act: local.Publish, Name: nameOf[T](s, false), Key: key, Data: data})
	}
}

// Listen starts or stops this world's hearing of a key of a topic, from [Hooks.Open] on.
func Listen[T any](w *foretick.World, key string, listen bool) {
	s := local.Of(w)
	if !s.Opened {
		return
	}
	subscription := local.Subscription{Topic: nameOf[T](s, false), Key: key}
	switch {
	case !listen:
		delete(s.Subscribed, subscription)
	case s.Subscribed == nil:
		s.Subscribed = map[local.Subscription]bool{subscription: true}
	default:
		s.Subscribed[subscription] = true
	}
}

// deliver hands a letter or a topic's message to the game, and tells the node what became of a letter.
func (h *Hooks) deliver(w *foretick.World, n *local.Notice) {
	s, letter := local.Of(w), n.Act == local.Post
	_, present := w.Player(n.Player)
	if c := s.Characters[n.Player]; c != nil && c.Gone() {
		present = false
	}
	outcome := local.Order{Act: local.Declined, Players: []foretick.PlayerID{n.Player}, Key: n.Key}
	for _, declared := range h.Mail {
		m := declared.mail()
		if m.Name != n.Name || m.Letter != letter || letter && !present {
			continue
		}
		if taken, err := m.Receive(w, n); err != nil {
			s.Order(local.Order{Act: local.Warn, Err: fmt.Errorf("mail %q cannot be read: %w", n.Name, err)})
		} else if taken {
			outcome.Act = local.Taken
		}
	}
	if letter {
		s.Order(outcome)
	}
}

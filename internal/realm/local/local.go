// Package local is what a world's rules and its node share. Rules leave orders in the
// world's [State], and the node answers with a [Notice], which is a recorded input.
//
// Nothing else of the node reaches the rules, so a recording plays without one.
package local

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Place is a realm.Place.
type Place struct{ Type, Key, Point string }

// State is the realm's part of one world. A playback that seeks has none of it, so nothing that
// the rules are told may depend on it.
type State struct {
	// Served is set by a node, which takes the Orders after each tick.
	Served bool
	Orders []Order

	// Opened and Ended are set when those hooks have run.
	Opened, Ended bool
	// Wall is the time of day, for the deadlines in letters. Only a node keeps it.
	Wall time.Time
	// Mail lists the game's letters and topics.
	Mail []Mail
	// Subscribed holds the keys of topics that the world listens to.
	Subscribed map[Subscription]bool

	Characters map[foretick.PlayerID]*Character
	// Entities are the world's own, in the order in which they were kept.
	Entities []*Kept
	kept     map[foretick.EntityID]bool
}

// Keeps reports whether an entity is among the world's own.
func (s *State) Keeps(id foretick.EntityID) bool { return s.kept[id] }

// Keep adds one of the world's own entities.
func (s *State) Keep(k *Kept) {
	if s.kept == nil {
		s.kept = map[foretick.EntityID]bool{}
	}
	if len(s.Entities) == cap(s.Entities) { // so that a world which never commits stays bounded
		s.DropGone()
		s.Entities = slices.Grow(s.Entities, len(s.Entities))
	}
	s.Entities, s.kept[k.ID] = append(s.Entities, k), true
}

// DropGone forgets those of the world's own entities that have been removed.
func (s *State) DropGone() {
	s.Entities = slices.DeleteFunc(s.Entities, func(k *Kept) bool {
		if k.Gone() {
			delete(s.kept, k.ID)
		}
		return k.Gone()
	})
}

// Of returns a world's state.
func Of(w *foretick.World) *State { return foretick.Local[State](w) }

// Order leaves an order for the node, if there is one.
func (s *State) Order(o Order) {
	if s.Served {
		s.Orders = append(s.Orders, o)
	}
}

// Mail is a sort of letter or topic.
type Mail struct {
	Name   string
	Letter bool
	// Holds reports whether a pointer is to its type.
	Holds func(pointer any) bool
	// Receive decodes a notice's data and calls the game. It reports whether that took it.
	Receive func(w *foretick.World, n *Notice) (bool, error)
}

// Subscription is one key of a topic.
type Subscription struct{ Topic, Key string }

// Kept is an entity that is saved.
type Kept struct {
	ID foretick.EntityID
	// Entity is given to another once the tick that removes it has ended.
	Entity *sim.Entity
	// Rest is what was loaded and has no field in this build.
	Rest rest
}

// Gone reports whether the entity has been removed.
func (k *Kept) Gone() bool { return k.Entity == nil || k.Entity.ID != k.ID || !k.Entity.Alive }

// Character is a player's entity that is saved.
type Character struct {
	Kept
	// Final is its data as it was removed. Entity is nil from then on.
	Final []byte
}

// Order is something that the rules ask of the node.
type Order struct {
	Act     Act
	Players []foretick.PlayerID
	Place   Place
	Tag     uint64
	// Name and Key are those of a letter, topic or kind.
	Name, Key string
	// Texts is the address of a letter, or the accounts to find.
	Texts []string
	Data  []byte
	Err   error
}

// Act says what an order or a notice is.
type Act uint8

// The acts. Most are both an order and the notice that answers it.
const (
	Open    Act = iota + 1 // a notice that comes first
	Restore                // a notice with one of the world's own entities
	Opened                 // a notice that follows those, with a Tag of one if the world is fresh
	End
	Commit
	Travel // as a notice, the player stays
	Post   // as a notice, a letter for a player
	Publish
	Find
	Create
	Lock  // with a Tag of one or zero
	Stall // a notice, with a Tag of one or zero
	Kick
	Taken      // a letter
	Declined   // a letter, for now
	Unreadable // a character, or with Data one of the world's own entities
	Warn       // Err is for the log
)

// Notice is something that the node tells the rules.
//
//foretick:gen
type Notice struct {
	Act    Act
	Player foretick.PlayerID
	Tag    uint64
	// Wall is the time of day, in milliseconds since 1970.
	Wall int64
	Name string
	Key  string `foretick:"cap=1024"`
	Data []byte `foretick:"cap=1048576"`
}

package realm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/foretick/foretick"
)

// Mode says when the worlds of a type exist.
type Mode uint8

const (
	// Permanent types have one world, which is always running somewhere.
	Permanent Mode = iota
	// Channelled types get another world when those that there are have no seat. Their
	// keys are "1", "2" and so on, and a group that travels together stays together.
	Channelled
	// OnDemand types have a world for each key that is asked for, such as a party's id.
	OnDemand
)

// Type is a sort of world: the game's declarations with one set of assets and settings.
type Type struct {
	// Name has up to 32 ASCII letters, digits and '-'.
	Name string
	// Game is the rules. All types declare the same things, and differ in assets and
	// hooks. If it is nil, package host asks App.Game, with Name as the world.
	Game *foretick.Game
	Mode Mode
	// Lasting worlds keep their own entities when they end, and have them again the
	// next time. Any world has them again after a crash. See [KeepInWorld].
	Lasting bool
	// Seats is the most players in one world. Zero is no limit.
	Seats int
	// Linger is how long a world that is not permanent stays empty before it ends.
	// The default is 30 s.
	Linger time.Duration
	// Public types may be asked for by a client as it joins, as "TYPE" or "TYPE/KEY".
	Public bool
}

// Config describes a realm. A field left at zero takes the default in brackets.
type Config struct {
	// Types lists at least one. New characters start in the first.
	Types []Type
	// Login chooses the character that an account plays, and where. Its error is
	// shown to the player. It runs outside any tick, on many goroutines at once, and may
	// do I/O [the character played last, in the world asked for or else where it was].
	Login func(ctx context.Context, login Login) (Entry, error)

	// CommitEvery is how long a change may wait to be saved [5 s].
	CommitEvery time.Duration
	// Characters is the most that one account may have [8].
	Characters int
	// WorldsPerMinute is the most worlds on demand that one account may cause to be made [30].
	WorldsPerMinute int
}

// Login is an account that has proved who it is, and wants to play.
type Login struct {
	Account, Name string
	// Claims are those of the join token, as JSON. Payload is what the client sent with
	// its join, and is only its own claim.
	Claims, Payload string
	// Characters names those that the account has, in order.
	Characters []string
	// Asked is the world of a public type that the client asked for, if any.
	Asked Place
}

// Entry is the answer to a [Login]. What is left at zero takes the default.
type Entry struct {
	// Character names one of the account's, which is made if it is new. It has up
	// to 64 bytes of text. An account's first is named "main" by default.
	Character string
	To        Place
}

// Check reports every mistake in the configuration, and returns it with the defaults
// filled in. Package host and package realmlab call it.
func (c Config) Check() (Config, error) {
	c.CommitEvery = cmp.Or(c.CommitEvery, 5*time.Second)
	c.Characters = cmp.Or(c.Characters, 8)
	c.WorldsPerMinute = cmp.Or(c.WorldsPerMinute, 30)
	var mistakes []error
	if len(c.Types) == 0 {
		mistakes = append(mistakes, errors.New("a realm needs at least one world type"))
	}
	if c.CommitEvery < 0 || c.Characters < 0 || c.WorldsPerMinute < 0 {
		mistakes = append(mistakes, errors.New("a realm's CommitEvery, Characters and WorldsPerMinute must not be negative"))
	}
	types := c.Types
	c.Types = nil
	for _, t := range types {
		t.Linger = cmp.Or(t.Linger, 30*time.Second)
		err := t.check()
		if c.Type(t.Name) != nil {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("world type %q: %w", t.Name, err))
		}
		c.Types = append(c.Types, t)
	}
	return c, errors.Join(mistakes...)
}

// Type returns the type with a name, or nil.
func (c Config) Type(name string) *Type {
	for i := range c.Types {
		if c.Types[i].Name == name {
			return &c.Types[i]
		}
	}
	return nil
}

func (t *Type) check() error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	switch {
	case t.Name == "" || len(t.Name) > 32 || strings.Trim(t.Name, allowed) != "":
		return errors.New("its name must be 1 to 32 ASCII letters, digits or '-'")
	case t.Mode > OnDemand:
		return errors.New("its mode must be Permanent, Channelled or OnDemand")
	case t.Seats < 0 || t.Linger < 0:
		return errors.New("its Seats and Linger must not be negative")
	case t.Mode == Channelled && t.Seats == 0:
		return errors.New("a channelled type needs a number of Seats")
	}
	return nil
}

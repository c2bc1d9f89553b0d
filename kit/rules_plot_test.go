package kit_test

import (
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

// plot is a [kittest.Case] told tick by tick. It ends with its last beat. Each buff
// comes with an ability of the same name, which applies it to the hero, so that
// what a plot presses is predicted and replayed.
type plot struct {
	content content.Definitions
	config  kit.Config
	others  []kit.SpawnOptions
	setup   func(s *kittest.Scene)
	// press names the ability to cast on a tick, and input gives the rest of the input.
	press map[int]string
	input func(s *kittest.Scene, tick int, in *kit.Input)
	// always runs at the end of every tick, and then the tick's beat.
	always func(s *kittest.Scene, tick int)
	beats  beats
	// surprises is for a plot in which the server changes the hero.
	surprises bool
}

type beats = map[int]func(s *kittest.Scene)

func (p plot) run(t *testing.T) {
	t.Helper()
	p.content.Abilities = slices.Clone(p.content.Abilities)
	for _, b := range p.content.Buffs {
		p.content.Abilities = append(p.content.Abilities, onSelf(b.Name, content.Action{Do: content.ApplyBuff, Buff: b.Name}))
	}
	kittest.Run(t, kittest.Case{
		Content: p.content, Config: p.config, Others: p.others, Setup: p.setup, Surprises: p.surprises,
		Ticks: slices.Max(slices.Collect(maps.Keys(p.beats))) + 1,
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if in.Ability = s.Ability(p.press[tick]); p.input != nil {
				p.input(s, tick, in)
			}
		},
		After: func(s *kittest.Scene, tick int) {
			if p.always != nil {
				p.always(s, tick)
			}
			if beat := p.beats[tick]; beat != nil {
				beat(s)
			}
		},
	})
}

// inputs gives a plot its whole input on some ticks.
func inputs(byTick map[int]kit.Input) func(*kittest.Scene, int, *kit.Input) {
	return func(_ *kittest.Scene, tick int, in *kit.Input) {
		ability := in.Ability
		*in = byTick[tick]
		in.Ability = ability
	}
}

// tickTime returns a duration that lasts n ticks.
func tickTime(n int) time.Duration { return time.Duration(n) * time.Second / 30 }

func onSelf(name string, actions ...content.Action) content.Ability {
	return content.Ability{Name: name, On: content.Triggers{Hit: actions}}
}

func adding(resource string, amount float64) content.Action {
	return content.Action{Do: content.ChangeResource, Resource: resource, Amount: amount}
}

func bonusOf(attribute string, amount int) []content.Bonus {
	return []content.Bonus{{Attribute: attribute, Amount: amount}}
}

func changeOf(resource string, amount float64) []content.Change {
	return []content.Change{{Resource: resource, Amount: amount}}
}

// attributesNamed returns attributes that start at zero.
func attributesNamed(names ...string) (attributes []content.Attribute) {
	for _, name := range names {
		attributes = append(attributes, content.Attribute{Name: name})
	}
	return attributes
}

// creatureAt returns a [kittest.Dummy] of a creature.
func creatureAt(creature string, x, z float64) kit.SpawnOptions {
	options := kittest.Dummy(x, z)
	options.Creature = creature
	return options
}

// expect fails a test unless a value is as wanted. An empty list equals none.
func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !cmp.Equal(got, want, cmpopts.EquateEmpty(), cmpopts.EquateApprox(0, 0.001)) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func expectError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func heroHas(resource string, want float64) func(*kittest.Scene) {
	return func(s *kittest.Scene) { s.Resource(s.Hero(), resource, want) }
}

func heroAttribute(name string, want int) func(*kittest.Scene) {
	return func(s *kittest.Scene) {
		if got := s.Hero().Attribute(name); got != want {
			s.Errorf("tick %d: %s is %d, want %d", s.Tick(), name, got, want)
		}
	}
}

func heroStacks(buff string, want int) func(*kittest.Scene) {
	return func(s *kittest.Scene) {
		if got, _ := s.Hero().Buff(buff); got != want {
			s.Errorf("tick %d: %s has %d stacks, want %d", s.Tick(), buff, got, want)
		}
	}
}

func together(beats ...func(*kittest.Scene)) func(*kittest.Scene) {
	return func(s *kittest.Scene) {
		for _, beat := range beats {
			beat(s)
		}
	}
}

// strike deals damage that must be valid, and returns what got through.
func strike(s *kittest.Scene, victim kit.Character, source foretick.EntityID, amount float64, damageType string) float64 {
	s.Helper()
	dealt, err := victim.Damage(source, amount, damageType)
	s.Must(err)
	return dealt
}

func killHero(s *kittest.Scene) { strike(s, s.Hero(), 0, 1000, "") }

// ticksOf returns the ticks on which the server raised the events that match.
func ticksOf[T any](s *kittest.Scene, match func(T) bool) (ticks []int) {
	for _, e := range kittest.Raised[T](s) {
		if match == nil || match(e.Value) {
			ticks = append(ticks, e.Tick)
		}
	}
	return ticks
}

func buffNames(s *kittest.Scene, c kit.Character) (names []string) {
	for _, b := range c.Buffs {
		names = append(names, s.Content.Buffs.Name(b.Buff))
	}
	slices.Sort(names)
	return names
}

// asSent returns a character as the hero's client knows it.
func asSent(s *kittest.Scene, id foretick.EntityID) kit.Character {
	s.Helper()
	c, ok := kit.Find(s.Player.Client.World(), id)
	if !ok {
		s.Fatalf("tick %d: the client does not know character %d", s.Tick(), id)
	}
	return c
}

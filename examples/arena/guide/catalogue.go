// Package guide answers the page's questions, in the browser's WebAssembly: what
// the server's level and content hold, and what lies along a line of sight.
//
// Each answer is a run of numbers, which page/guide.ts reads.
package guide

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/wire"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts ../page/guide.gen.ts

// Paint is how a part of the level looks. Which fields count depends on the part.
//
//foretick:gen
type Paint struct {
	Name string
	// Colour is 0xRRGGBB, or -1 if the level does not say.
	Colour int32
	// Triangles is the length of a surface's run, and HalfSize that of a platform.
	Triangles uint32
	HalfSize  dmath.Vec3
	// Near and Far are the distances of a region's fog.
	Near, Far float64
}

// Ability is what the page shows of one.
//
//foretick:gen
type Ability struct {
	Name, Variant, Target string
	Mana, Stamina         float64
	// Reach is that of an instant shot, and Splash the radius of an object's burst.
	Reach, Splash        float64
	Mount, Melee, OnSelf bool
	// LocksOn means that it acts on a character with no shot or object between them.
	LocksOn bool
}

// Buff is what the page shows of one.
//
//foretick:gen
type Buff struct {
	Name              string
	Debuff, Permanent bool
}

// Item is what the page shows of one.
//
//foretick:gen
type Item struct {
	Name, Slot string
	Usable     bool
}

// Creature is what the page shows of one.
//
//foretick:gen
type Creature struct{ Name string }

// appendList appends a count, and then what describe makes of each entry.
func appendList[From any, To wire.Coded[To]](dst []float64, entries []From, describe func(From) To) []float64 {
	dst = append(dst, float64(len(entries)))
	for _, entry := range entries {
		described := describe(entry)
		dst = described.Codec().Flatten(dst, &described)
	}
	return dst
}

// Level returns the surfaces, platforms and regions, and then the corners of every
// triangle.
func Level(c *client.Client, _ string) ([]float64, error) {
	l := foretick.Loaded[*level.Level](c.World())
	out := appendList(nil, l.Surfaces, func(s level.Surface) Paint {
		return Paint{Name: s.Name, Colour: rgb(s.Color), Triangles: uint32(s.Triangles)}
	})
	out = appendList(out, l.Platforms, func(p level.Platform) Paint {
		return Paint{Name: p.Name, Colour: rgb(p.Color), HalfSize: p.HalfSize}
	})
	out = appendList(out, l.Regions, func(r level.Region) Paint {
		return Paint{Name: r.Name, Colour: rgb(r.Fog.Color), Near: r.Fog.Near, Far: r.Fog.Far}
	})
	for _, triangle := range l.Triangles {
		for _, corner := range triangle {
			v := l.Vertices[corner]
			out = append(out, v.X, v.Y, v.Z)
		}
	}
	return out, nil
}

func rgb(c level.Color) int32 {
	if !c.Valid {
		return -1
	}
	return int32(c.R)<<16 | int32(c.G)<<8 | int32(c.B)
}

// Content returns the abilities, buffs, items and creatures, each in the order of
// their indices, and then the seconds for which a player stays dead.
func Content(c *client.Client, _ string) ([]float64, error) {
	all := kit.ContentOf(c.World())
	out := appendList(nil, definitions(&all.Abilities), describeAbility)
	out = appendList(out, definitions(&all.Buffs), func(b *content.Buff) Buff { return Buff{b.Name, b.Debuff, b.Permanent} })
	out = appendList(out, definitions(&all.Items), func(i *content.Item) Item { return Item{i.Name, string(i.Slot), i.Use != nil} })
	out = appendList(out, definitions(&all.Creatures), func(c *content.Creature) Creature { return Creature{c.Name} })
	return append(out, rules.PlayerRespawn.Seconds()), nil
}

func definitions[T any](table *content.Table[T]) (all []*T) {
	for _, definition := range table.All() {
		all = append(all, definition)
	}
	return all
}

func describeAbility(a *content.Ability) Ability {
	const armsLength = 3
	direct := cmp.Or(a.Spawn, content.Self) == content.Self
	d := Ability{
		Name: a.Name, Variant: string(a.Variant), Target: string(a.Target), Reach: a.Reach,
		Mount: a.Mount != "", Melee: a.Spawn == content.Ahead || a.Target == content.EnemyTarget && a.Range <= armsLength,
		OnSelf:  direct && a.Target == "",
		LocksOn: direct && a.Target != "" && a.Target != content.GroundTarget,
	}
	for _, cost := range a.Costs {
		switch cost.Resource {
		case content.Mana:
			d.Mana = cost.Amount
		case content.Stamina:
			d.Stamina = cost.Amount
		}
	}
	for _, action := range a.On.Destroy {
		d.Splash = max(d.Splash, action.Radius)
	}
	return d
}

// Bonuses takes an item's index, seed and rolls, with a space between, and says what it gives.
func Bonuses(c *client.Client, in string) (string, error) {
	index, rest, _ := strings.Cut(in, " ")
	seed, rolls, _ := strings.Cut(rest, " ")
	i, indexErr := strconv.ParseUint(index, 10, 16)
	s, seedErr := strconv.ParseUint(seed, 10, 32)
	if err := errors.Join(indexErr, seedErr); err != nil {
		return "", err
	}
	item := kit.Item{Item: content.Index(i), Seed: uint32(s), Rolls: rolls}
	definition := kit.ContentOf(c.World()).Items.At(item.Item)
	if definition == nil {
		return "", fmt.Errorf("there is no item %d", item.Item)
	}
	var lines []string
	for i, line := range definition.Lines {
		lines = append(lines, fmt.Sprintf("%+d %s", item.Roll(definition, i), strings.ReplaceAll(line.Attribute, "_", " ")))
	}
	return strings.Join(lines, ", "), nil
}

package recipes

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
	"github.com/foretick/foretick/wire"
)

const gate = `version = 1

[[spawn]]
position = [0, 0, 0]

[[spawn]]
name = "gate"
position = [0, 0, 5]
yaw_degrees = 180

[[region]]
name = "gate"
position = [0, 1, 8]
size = [4, 3, 2]
enter = [{ action = "portal" }]
properties = { world = "cave", point = "gate" }
`

var regionActions = map[string]func(kit.Character, *level.Region){"portal": portal}

func portal(c kit.Character, r *level.Region) {
	world, _ := r.Properties.Text("world")
	point, _ := r.Properties.Text("point")
	realm.Travel(c.World(), realm.Place{Type: world, Point: point}, c.World().OwnerOf(c.ID))
}

func join(w *foretick.World, p foretick.Player) {
	hero, err := kit.Spawn(w, Fighter{}, kit.SpawnOptions{Creature: "hero", Owner: p.ID})
	if err != nil {
		panic(err) // the content has no hero
	}
	if arrival, ok := realm.Keep(w, p, hero.ID); ok && arrival.Point != "" {
		if err := hero.Arrive(arrival.Point); err != nil {
			panic(err) // the level has no such spawn point
		}
	}
}

type Fighter = kit.State

func kitWorld(t *testing.T, name, other string) realm.Type {
	content, err := contentfile.LoadFS(fstest.MapFS{"hero.toml": {Data: []byte("version = 1\n[[creature]]\nname = \"hero\"\n")}})
	check(t, err)
	ground, _, err := levelfile.LoadFS(fstest.MapFS{
		"level.obj":  {Data: []byte("v -15 0 -15\nv -15 0 15\nv 15 0 15\nv 15 0 -15\nf 1 2 3 4\n")},
		"level.toml": {Data: []byte(strings.Replace(gate, "cave", other, 1))},
	}, "level.obj")
	check(t, err)
	k, err := kit.New(kit.Config{Content: content, Level: ground, RegionActions: regionActions})
	check(t, err)
	return realm.Type{Name: name, Game: &foretick.Game{
		Name:     "portals",
		Declares: []foretick.Declaration{k.Declarations(), kit.Kinds[Fighter, kit.Input](k), realm.Declare(realm.Hooks{})},
		Scenery:  movement.Scenery,
		Start:    kit.Start,
		Join:     join,
	}}
}

func TestAPortalLeadsToASpawnPointAndBack(t *testing.T) {
	r := start(t, kitWorld(t, "yard", "cave"), kitWorld(t, "cave", "yard"))
	ada := r.join(realmlab.PlayerConfig{})
	var walk kit.Input
	walk.Forward = wire.NewAxis(1)
	check(t, client.SetInput(ada.Client, walk))
	for _, world := range []string{"cave", "yard"} {
		r.until("she is in the "+world, func() bool { return ada.Playing() && ada.Client.WorldName() == world })
		s, _ := r.Server(realm.Place{Type: world})
		var z float64
		for _, hero := range foretick.Owned[*Fighter](s.World(), ada.Client.Player()) {
			z = hero.Motion.Position.Z
		}
		if z < 4.9 {
			t.Errorf("she arrived in the %s at z = %v, and the gate is at 5", world, z)
		}
	}
}

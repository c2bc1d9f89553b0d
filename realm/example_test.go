//go:build !js

package realm_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

// Hero has a field Gold that is tagged lasting.
type Hero = realmgame.Hero

// A hero earns a coin in each world that it enters, and the town sends it on to a cave.
func Example() {
	game := &foretick.Game{
		Name:     "coins",
		Declares: []foretick.Declaration{foretick.Kind[Hero, foretick.NoInput]{Name: "hero"}, realm.Declare(realm.Hooks{})},
		Join: func(w *foretick.World, p foretick.Player) {
			id := foretick.Spawn(w, Hero{}, foretick.SpawnOptions{Owner: p.ID})
			if _, ok := realm.Keep(w, p, id); !ok {
				return
			}
			hero, _ := foretick.Get[*Hero](w, id)
			hero.Gold++
			fmt.Println(p.Name, "is in", realm.Here(w), "with", hero.Gold)
			if realm.Here(w).Type == "town" {
				realm.Travel(w, realm.Place{Type: "cave", Key: p.Account}, p.ID)
			}
		},
	}
	types := []realm.Type{{Name: "town", Game: game}, {Name: "cave", Game: game, Mode: realm.OnDemand}}

	l, err := realmlab.New(realm.Config{Types: types}, realmlab.Config{Nodes: 2})
	if err != nil {
		log.Panic(err)
	}
	defer l.Close()
	if err := l.Run(time.Second); err != nil {
		log.Panic(err)
	}
	if _, err := l.Join(realmlab.PlayerConfig{Account: "ada"}); err != nil {
		log.Panic(err)
	}
	if err := l.Run(2 * time.Second); err != nil {
		log.Panic(err)
	}
	// Output:
	// ada is in town with 1
	// ada is in cave/ada with 2
}

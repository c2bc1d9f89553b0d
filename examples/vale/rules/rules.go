// Package rules is the vale's game: heroes who last, trade, chat and travel between a town,
// the wilds and a dungeon for each party.
//
// All that saves a hero and moves one through a portal is in lasting.go. The abilities, monsters
// and doors are in the content and the levels, and have no code here.
package rules

import (
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/realm"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts ../page/rules.gen.ts --ts-type github.com/foretick/foretick/kit.Refused,github.com/foretick/foretick/kit/movement.Door

// Config is the server's choice of what one world plays. A client passes the zero value.
type Config struct {
	Level   *level.Level
	Content *content.Content
}

// New returns the game for one type of world, or what its level and content lack.
func New(config Config) (*foretick.Game, error) {
	k, err := kit.New(kit.Config{
		Level: config.Level, Content: config.Content,
		RegionActions: map[string]func(kit.Character, *level.Region){"portal": portal},
		LootTaken:     pocketGold,
		CastQueue:     300 * time.Millisecond,
		Refusals:      true,
		SleepDistance: 70,
	})
	if err = errors.Join(err, config.check()); err != nil {
		return nil, err
	}
	return &foretick.Game{
		Name: "vale",
		Declares: []foretick.Declaration{
			k.Declarations(),
			kit.Kinds(k, foretick.Controller[Hero, kit.Input]{Name: "respawn", Order: kit.AbilitiesOrder + 1, Step: respawn}),
			kit.LootKind[Pile](k),
			movement.DoorKind(),
			foretick.Message[Propose]{Name: "propose", Receive: fromHero(propose)},
			foretick.Message[Accept]{Name: "accept", Receive: fromHero(accept)},
			foretick.Message[Drop]{Name: "drop", Receive: fromHero(drop)},
			foretick.Message[Say]{Name: "say", Receive: fromHero(say)},
			foretick.Message[Chat]{Name: "chat"},
			foretick.Message[Arrived]{Name: "arrived"},
			foretick.Event[Traded]{Name: "traded", Private: true},
			realm.Declare(realm.Hooks{
				End:     returnPiles,
				Stayed:  func(w *foretick.World, p foretick.PlayerID, reason string) { tell(w, p, "The portal is shut: "+reason) },
				Stalled: tellOfStall,
				Found:   listPlayers,
				Mail: []realm.Mail{
					realm.Letter[Parcel]{Name: "parcel", Receive: openParcel},
					realm.Topic[Chat]{Name: "chat", Receive: hear},
				},
			}),
		},
		Scenery:  movement.Scenery,
		Interest: kit.Interest(),
		Start:    start,
		Join:     join,
		Leave:    func(w *foretick.World, p foretick.Player) { leaveParty(w, p.ID) },
	}, nil
}

func (c Config) check() error {
	if c.Content == nil || c.Level == nil {
		return nil
	}
	var faults []error
	for _, class := range Classes() {
		if c.Content.Creatures.Named(class) == nil {
			faults = append(faults, fmt.Errorf("the content needs a creature named %q", class))
		}
	}
	if len(c.Level.SpawnsNamed(homePoint)) == 0 {
		faults = append(faults, fmt.Errorf("the level needs a spawn point named %q", homePoint))
	}
	return errors.Join(faults...)
}

func start(w *foretick.World) {
	kit.Start(w)
	kit.Listen(w, kit.Listener{Killed: payBounty})
}

// must stops the world, with a [foretick.Fault] that names the cause, on an error that
// checked content cannot give.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

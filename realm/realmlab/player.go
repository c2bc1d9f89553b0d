package realmlab

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/lab"
)

// PlayerConfig describes one player.
type PlayerConfig struct {
	Script lab.Script
	// Account is also its name. The default is "bot-" and its index.
	Account string
	// World is what it asks for as it logs in, such as "match/42".
	World string
	// Entrance is the node that it logs in at. By default it tries them all, from one at random.
	Entrance *Node
	// Link is its network, if not the lab's.
	Link *lab.Link
	// Rejoin has it log in again whenever it has been disconnected for good.
	Rejoin bool
	// Client holds its other settings. A Token is taken on trust, and is good once.
	Client client.Config
	// Game is its copy of the rules. The default is the first type's.
	Game *foretick.Game
}

// rejoinAfter is how long a player waits to log in again.
const rejoinAfter = time.Second

// Player is a client in the lab.
type Player struct {
	lab.Bot

	lab     *Lab
	config  PlayerConfig
	script  func()
	network *network
	journey *journey.Journey
	err     error
	// travels is how many of the client's have been counted.
	travels uint64
}

// Join adds a player, which starts to log in at once.
func (l *Lab) Join(config PlayerConfig) (*Player, error) {
	config.Account = cmp.Or(config.Account, fmt.Sprint("bot-", len(l.players)))
	config.Client.Name, config.Client.Seed = config.Account, l.random.Uint64()|1
	c, err := client.New(cmp.Or(config.Game, l.realm.Types[0].Game), config.Client)
	if err != nil {
		return nil, err
	}
	p := &Player{Bot: lab.Bot{Client: c, Index: len(l.players), Rand: dmath.NewRand(l.random.Uint64()), Tally: l}, lab: l, config: config}
	if config.Script != nil {
		p.script = config.Script(&p.Bot)
	}
	l.players = append(l.players, p)
	p.LogIn()
	l.after(l.between(0, time.Second/time.Duration(l.config.FrameRate)), p.frame)
	return p, nil
}

// Account returns the one that it plays.
func (p *Player) Account() string { return p.config.Account }

// Playing reports whether it is in control in some world.
func (p *Player) Playing() bool { return p.err == nil && p.Client.Status() == client.Synchronised }

// Err returns what disconnected it for good, or nil.
func (p *Player) Err() error { return p.err }

// LogIn starts afresh with no word to the last world, as after the client's machine has crashed.
func (p *Player) LogIn() {
	l := p.lab
	if p.journey != nil {
		p.network.unplugged = true
		p.journey.Close()
	}
	config := journey.Config{World: p.config.World, Seed: l.random.Uint64() | 1}
	first := l.random.IntN(len(l.nodes))
	for i := range l.nodes {
		config.Entrances = append(config.Entrances, l.nodes[(first+i)%len(l.nodes)].name)
	}
	if p.config.Entrance != nil {
		config.Entrances = []string{p.config.Entrance.name}
	}
	p.network = &network{lab: l, link: cmp.Or(p.config.Link, &l.config.Link), lines: map[*journey.Line]*line{}}
	p.journey, p.err = journey.New(p.Client, config, p.network), nil
}

// Leave logs out for good.
func (p *Player) Leave() {
	p.config.Rejoin = false
	p.journey.Close()
}

// Unplug has the player's network lose everything, or stop doing so.
func (p *Player) Unplug(unplugged bool) { p.network.unplugged = unplugged }

func (p *Player) frame() {
	l := p.lab
	l.after(time.Second/time.Duration(l.config.FrameRate), p.frame)
	if p.err != nil {
		return
	}
	p.Now = l.now
	if p.script != nil && p.Playing() {
		p.script()
	}
	p.err = p.journey.Update(l.now)
	if stats := p.Client.Stats(); stats.Travels != p.travels {
		p.travels, l.judge.pauses = stats.Travels, append(l.judge.pauses, stats.TravelPause)
	}
	switch disconnect, ok := errors.AsType[*client.Disconnect](p.err); {
	case p.err == nil:
	case !ok:
		l.err = fmt.Errorf("client %d: %w", p.Index, p.err)
	case disconnect.Reason != client.ReasonLeft:
		l.judge.disconnects++
		l.log.Info("a player was disconnected", "account", p.config.Account, "error", p.err)
		ended := p.journey
		l.after(rejoinAfter, func() {
			if p.config.Rejoin && p.journey == ended {
				p.LogIn()
			}
		})
	}
}

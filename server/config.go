package server

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/session"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Config sets up a server. A field left at zero takes the default in brackets.
type Config struct {
	// TickRate overrides the game's.
	TickRate int
	// SendRate is how many frames a second each client is sent [TickRate]. It must divide
	// the tick rate, and be at least 10 and an eighth of it. A client may ask for fewer.
	SendRate int
	// StartTick is the tick before the first.
	StartTick foretick.Tick
	// Seed decides every entity's random numbers.
	Seed uint64
	// Place is what realm.Here tells the rules, such as "dungeon/42". A realm sets it, and
	// so can a test of one world.
	Place string

	// History is how far back shots are rewound [500 ms]. That covers about 350 ms
	// of round trip. With more, victims are hit further behind cover.
	History time.Duration
	// MaxRewind caps the delay that a client may claim [1 s, or History if longer].
	MaxRewind time.Duration
	// NoRewind judges shots against the newest tick, whatever the shooter saw.
	NoRewind bool

	// MaxPlayers counts those within their Grace too [no limit].
	MaxPlayers int
	// MaxSpectators is their own limit, in a game that has [foretick.Spectators] [32].
	MaxSpectators int
	// SpectatorDelay is how far behind the players they are [none]. The most is 30 min.
	SpectatorDelay time.Duration
	// TapeMemory bounds the bytes of the past that a world keeps for spectators and kill
	// cams [256 MB]. If the delay does not fit, spectators are turned away.
	TapeMemory int
	// Admit decides who may join. Its error is shown to the client. The default
	// admits everyone, under the name that they ask for. The world waits for it, so one
	// that does I/O belongs in Admission.
	Admit func(Request) (Identity, error)
	// Admission, if set, is used in place of Admit. It must return at once, and may
	// answer later.
	Admission func(*Admission)
	// Load, if set, fetches a player's data before the game's Join hook runs. It must
	// return at once, and may answer later. A player that resumes is not loaded again.
	Load func(*Loading)
	// Timeout is how long a client may be silent [10 s].
	Timeout time.Duration
	// JoinTimeout is how long a client may take to download the assets [5 min].
	JoinTimeout time.Duration
	// Grace is how long a dropped player waits for its client to come back [30 s].
	// A negative one is none.
	Grace time.Duration
	// DrainOnClose promises that the driver goes on after [Server.Close] for as long as
	// [Server.Draining]. Packages host and lab set it.
	DrainOnClose bool

	// Workers is the most goroutines that build a tick's frames [1]. The frames are
	// the same for any number. See [foretick.Interest] for what it asks of a game.
	Workers int

	// BytesPerSecond is each client's budget for events and entities [128 KB], which is
	// lowered while its link is congested. Entities that do not fit wait by priority.
	// Events, and the entities that the client drives, are always sent.
	BytesPerSecond int
	// MaxMessage is the size of the largest message from a client [64 KB].
	MaxMessage int
	// MaxQueued is how much reliable data may wait for one client, assets aside,
	// before it is dropped [4 MB].
	MaxQueued int

	// TravelFailed is told when a client could not follow [Server.Travel], with the
	// client's own words for why.
	TravelFailed func(player foretick.PlayerID, reason string)

	// Entropy supplies the secret keys with which clients resume [crypto/rand].
	Entropy io.Reader
	// Logger gets joins, leaves and warnings [none].
	Logger *slog.Logger
}

// Request is a client's wish to join. Its strings are only the client's word.
type Request struct {
	Link        Link
	Name, Token string
	// Payload is for the game, such as the class or character to play.
	Payload string
	// World is the one that the client asked for, or was sent to.
	World string
	// Ticket is that of a [Route], and Guest the secret of a client with no token. A
	// request has at most one of Token, Ticket and Guest.
	Ticket, Guest string
	// Spectate means that it asks to watch, and not to play.
	Spectate bool
}

// Identity is who a client is admitted as.
type Identity struct {
	Name string
	// Account identifies the player, unless it is empty. A second join with the same
	// account takes the player over from the first, in this world only.
	Account string
	// Claims is what the login service says of the player, such as a token's claims as
	// JSON. Payload, if set, replaces the request's. Rules find both in the Player.
	Claims, Payload string
	// Live spares a spectator the SpectatorDelay, as for a referee.
	Live bool
}

// longestDelay bounds [Config.SpectatorDelay].
const longestDelay = 30 * time.Minute

func (c Config) withDefaults(game *sim.Definition) (Config, error) {
	c.TickRate = cmp.Or(c.TickRate, int(game.Rate))
	c.History = cmp.Or(c.History, 500*time.Millisecond)
	c.MaxRewind = cmp.Or(c.MaxRewind, max(time.Second, c.History))
	c.Timeout = cmp.Or(c.Timeout, 10*time.Second)
	c.JoinTimeout = cmp.Or(c.JoinTimeout, 5*time.Minute)
	c.Grace = cmp.Or(c.Grace, 30*time.Second)
	c.Workers = cmp.Or(c.Workers, 1)
	c.BytesPerSecond = cmp.Or(c.BytesPerSecond, 128<<10)
	c.MaxMessage = cmp.Or(c.MaxMessage, 64<<10)
	c.MaxQueued = cmp.Or(c.MaxQueued, 4<<20)
	c.MaxSpectators = cmp.Or(c.MaxSpectators, 32)
	c.TapeMemory = cmp.Or(c.TapeMemory, 256<<20)
	c.Entropy = cmp.Or(c.Entropy, rand.Reader)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	if c.Admit == nil {
		c.Admit = func(r Request) (Identity, error) { return Identity{Name: r.Name}, nil }
	}

	rate := sim.Rate(c.TickRate)
	switch {
	case min(c.History, c.Timeout, c.JoinTimeout) < 0 || min(c.MaxPlayers, c.MaxSpectators, c.TapeMemory, c.Workers, c.BytesPerSecond, c.MaxMessage, c.MaxQueued) < 0:
		return c, errors.New("the history, time-outs and limits must not be negative")
	case c.SpectatorDelay < 0 || c.SpectatorDelay > longestDelay:
		return c, fmt.Errorf("SpectatorDelay (%v) is outside 0 to %v", c.SpectatorDelay, longestDelay)
	case c.MaxRewind < c.History:
		return c, fmt.Errorf("MaxRewind (%v) is shorter than History (%v): raise the one or lower the other", c.MaxRewind, c.History)
	case rate.Ticks(c.MaxRewind) > 255:
		return c, fmt.Errorf("a rewind of %v is more than the 255 ticks that an input can claim: lower History and MaxRewind", c.MaxRewind)
	}
	for _, a := range game.Assets {
		if a.Data == nil {
			return c, fmt.Errorf("asset %q has no data, which a server needs: set its Data", a.Name)
		}
		if len(a.Data) > protocol.MaxAsset && !a.ServerOnly {
			return c, fmt.Errorf("asset %q has %d bytes, and a client takes up to %d: split it", a.Name, len(a.Data), protocol.MaxAsset)
		}
	}
	return c, cmp.Or(sim.CheckRate(rate), checkSendRate(c.SendRate, c.TickRate))
}

// checkSendRate refuses a send rate that frames at even intervals cannot give.
func checkSendRate(sendRate, tickRate int) error {
	var possible []int
	for interval := 1; interval <= protocol.MaxSendInterval; interval++ {
		if tickRate%interval == 0 && tickRate/interval >= protocol.MinSendRate {
			possible = append(possible, tickRate/interval)
		}
	}
	if sendRate == 0 || slices.Contains(possible, sendRate) {
		return nil
	}
	return fmt.Errorf("a send rate of %d does not suit %d ticks a second: use one of %v", sendRate, tickRate, possible)
}

func (c Config) world(game *sim.Definition) sim.Setup {
	rate := sim.Rate(c.TickRate)
	return sim.Setup{
		Game: game, Rate: rate, Start: c.StartTick, Seed: c.Seed, Place: c.Place,
		History: rate.Ticks(c.History), MaxRewind: rate.Ticks(c.MaxRewind),
	}
}

func (c Config) sessions() session.Config {
	var load func(*session.Load)
	if c.Load != nil {
		load = func(pending *session.Load) { c.Load(&Loading{Player: pending.Player, pending: pending}) }
	}
	return session.Config{
		TravelFailed: c.TravelFailed,
		Admit:        c.admit, Load: load,
		MaxPlayers: c.MaxPlayers, SendRate: c.SendRate, Timeout: c.Timeout, JoinTimeout: c.JoinTimeout, Grace: c.Grace,
		MaxMessage: c.MaxMessage, MaxQueued: c.MaxQueued, NoRewind: c.NoRewind,
		MaxSpectators: c.MaxSpectators, BytesPerSecond: c.BytesPerSecond,
		Entropy: c.Entropy, Logger: c.Logger,
	}
}

func (c Config) replication() replication.Config {
	return replication.Config{Workers: c.Workers, BytesPerSecond: c.BytesPerSecond}
}

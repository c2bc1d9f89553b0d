package host

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/token"
)

// readerEvery is how far apart the bots are that decode everything under --skim.
const readerEvery = 20

type botsCommand struct {
	Server    string        `default:"http://127.0.0.1:8080" help:"The URL that the server printed, or those of several nodes of a realm, with commas between."`
	World     string        `placeholder:"NAME" help:"The world to join. The default is the server's first."`
	Count     int           `default:"8" help:"How many bots play."`
	Seconds   float64       `default:"10" help:"How long to measure, after the warm-up. With 0 they play until interrupted."`
	WarmUp    time.Duration `default:"3s" help:"How long they play, once all have joined, before the figures start."`
	Transport string        `default:"udp" enum:"udp,ws,wt,websocket,webtransport" help:"How to connect: udp, websocket (ws) or webtransport (wt)."`
	Script    string        `placeholder:"NAME" help:"What the bots do. The first is the default: ${scripts}."`
	FrameRate int           `placeholder:"HZ" help:"Each bot's frames a second, in place of the script's."`
	Seed      uint64        `placeholder:"N" help:"Decides the bots' choices. The default differs on each run."`
	Skim      bool          `help:"For load tests: only one bot in twenty decodes what it is sent of other entities."`
	CA        string        `name:"ca" placeholder:"FILE" help:"Trust the certificates in this PEM file, in place of the system's."`

	Link linkFlags `embed:"" group:"Network, added to the real one"`

	Tokens      string `group:"Tokens" xor:"token" placeholder:"FILE" help:"Join tokens, one a line for each bot."`
	TokenKey    string `group:"Tokens" xor:"token" placeholder:"FILE" help:"Mint each bot a token with this Ed25519 private key."`
	TokenSecret string `group:"Tokens" xor:"token" placeholder:"FILE" help:"Mint each bot a token with this shared secret."`
	ServerName  string `group:"Tokens" placeholder:"NAME" help:"The name to address minted tokens to."`

	JSON    bool `group:"Output" help:"Print one JSON object."`
	Explain bool `group:"Output" help:"Explain each correction on standard error."`
}

func (c *botsCommand) Run(ctx context.Context, p *program) error {
	script, err := p.script(c.Script)
	if err = cmp.Or(c.check(), err); err != nil {
		return err
	}
	dial, err := c.dialer(p, script)
	if err != nil {
		return err
	}
	s := &swarm{size: c.Count, dial: dial, script: script.Play, progress: p.stderr, counts: counts{}}
	if rate := cmp.Or(c.FrameRate, script.FrameRate); rate > 0 {
		s.period = time.Second / time.Duration(rate)
	}
	report, err := s.run(ctx, c.WarmUp, duration(c.Seconds))
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%s bots: script %s, over %s to %s", p.app.Name, script.Name, c.Transport, c.Server)
	return cmp.Or(printFigures(p.stdout, c.JSON, title, report, s.counts), s.failure())
}

func (c *botsCommand) check() error {
	return cmp.Or(
		within("--count", c.Count, 1, maxCharacters),
		within("--seconds", c.Seconds, 0, maxSeconds),
		atLeast("--warm-up", c.WarmUp, 0),
		within("--frame-rate", cmp.Or(c.FrameRate, 1), 1, maxFrameRate),
		c.Link.check(),
	)
}

// transport spells out the short forms of --transport.
func (c *botsCommand) transport() native.Transport {
	switch c.Transport {
	case "ws":
		return native.WebSocket
	case "wt":
		return native.WebTransport
	}
	return native.Transport(c.Transport)
}

// dialer returns a function that makes and connects the bot with an index.
func (c *botsCommand) dialer(p *program, script Script) (func(context.Context, int) (*bot, error), error) {
	tokenFor, err := c.tokens()
	if err != nil {
		return nil, err
	}
	servers := strings.Split(c.Server, ",")
	network := native.Config{World: c.World, Transports: []native.Transport{c.transport()}}
	if network.TLS, err = trust(c.CA); err != nil {
		return nil, fmt.Errorf("--ca: %w", err)
	}
	game, err := p.game(Options{Command: "bots", World: cmp.Or(c.World, defaultWorld), Script: script.Name, Players: c.Count})
	if err != nil {
		return nil, err
	}
	var shared client.Config
	if c.Explain {
		shared.Explain = func(x client.Explanation) { fmt.Fprintln(p.stderr, x) }
	}
	seed := cmp.Or(c.Seed, uint64(time.Now().UnixNano()))
	return func(ctx context.Context, index int) (_ *bot, err error) {
		config := shared
		config.Name, config.Skim = botName(index), c.Skim && index%readerEvery != 0
		config.Guest = botAccount(index)
		if config.Token, err = tokenFor(index); err != nil {
			return nil, err
		}
		b := &bot{Bot: lab.Bot{Index: index, Rand: dmath.NewRand(seed<<20 + uint64(index))}}
		b.skims = config.Skim
		if b.Client, err = client.New(game, config); err != nil {
			return nil, err
		}
		network, link := network, c.Link.link(index)
		network.Conditions = native.Conditions{RTT: link.RTT, Jitter: link.Jitter, Loss: link.Loss}
		first := index % len(servers)
		network.Entrances = slices.Concat(servers[first+1:], servers[:first])
		b.conn, err = native.Dial(ctx, servers[first], b.Client, network)
		return b, err
	}, nil
}

// botAccount is the same on each run, so that a realm gives a bot its character back.
func botAccount(index int) string { return fmt.Sprint("bot-", index+1) }

func botName(index int) string { return fmt.Sprint("Bot ", index+1) }

// tokens returns a function that gives each bot its token, which is empty for a guest.
func (c *botsCommand) tokens() (func(index int) (string, error), error) {
	switch {
	case c.Tokens != "":
		text, err := os.ReadFile(c.Tokens)
		if err != nil {
			return nil, fmt.Errorf("--tokens: %w", err)
		}
		tokens := strings.Fields(string(text))
		if len(tokens) < c.Count {
			return nil, fmt.Errorf("--tokens: %s has %d, and --count is %d", c.Tokens, len(tokens), c.Count)
		}
		return func(index int) (string, error) { return tokens[index], nil }, nil
	case c.TokenKey == "" && c.TokenSecret == "":
		return func(int) (string, error) { return "", nil }, nil
	case c.ServerName == "":
		return nil, errors.New("--server-name is needed to mint tokens")
	}
	key, err := loadTokenKey(c.TokenKey, c.TokenSecret)
	return func(index int) (string, error) {
		player := token.Identity{Account: botAccount(index), Name: botName(index)}
		return token.Mint(key, token.Grant{Player: player, Server: c.ServerName}, time.Now())
	}, err
}

// trust returns nil, which is the system's authorities, for no path.
func trust(path string) (*tls.Config, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", path)
	}
	return &tls.Config{RootCAs: pool}, nil
}

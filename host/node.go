package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/node"
	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/server"
)

type nodeFlags struct {
	Store string        `group:"Realm" default:"${store}" placeholder:"FILE|URL" help:"Where characters and worlds are kept: a SQLite file, a postgres:// URL, or \"memory\" (default: ${store})."`
	Bus   string        `group:"Realm" placeholder:"URL" help:"The nats:// URL over which several nodes talk."`
	Node  string        `group:"Realm" placeholder:"NAME" help:"This node's name, which no other has. The default is the machine's name and the HTTP port."`
	URL   string        `group:"Realm" help:"Where other nodes send clients to reach this one, such as https://eu1.example.com. The default is the HTTP address."`
	Drain time.Duration `group:"Realm" default:"5m" help:"How long matches may go on after a signal to stop, if another node is running."`
}

// nodePoll is how often a node's driver looks whether it has started or stopped.
const nodePoll = 10 * time.Millisecond

// realmNode is a [worldSet] whose worlds come and go.
type realmNode struct {
	*nodeDriver
	node    *node.Node
	sockets *sockets
	game    string
	drain   time.Duration
	// operator has the store with no limit on its time.
	operator *ledger.Ledger
	bus      bus.Bus
}

// startNode returns when the node has its lease.
func (c *serveCommand) startNode(ctx context.Context, p *program, sockets *sockets, admitter *admitter) (_ *realmNode, err error) {
	switch {
	case p.app.Server.Admission != nil || p.app.Server.Load != nil:
		return nil, errors.New("a realm admits and loads players itself: in place of Server.Admission and Server.Load use Server.Admit or Realm.Login, which may do I/O there")
	case !slices.Equal(c.Worlds, []string{defaultWorld}) || c.Seed != 0:
		return nil, errors.New("--worlds and --seed do not apply to a realm, which makes its worlds and gives each a seed of its own")
	}
	world, err := p.realmConfig(c.options(""))
	if err != nil {
		return nil, err
	}
	kept, shared, err := p.openStore(ctx, c.node.Store, store.Options{Serve: true, Create: true})
	if err != nil {
		return nil, fmt.Errorf("--store: %w", err)
	}
	n := &realmNode{nodeDriver: newNodeDriver(sockets.hub, world.Types), sockets: sockets, game: world.Types[0].Game.Name, drain: c.node.Drain, bus: new(bus.Memory)}
	n.operator = &ledger.Ledger{Store: kept, Config: world, Entropy: rand.Reader, Sleep: sleep}
	defer func() {
		if err != nil {
			err = errors.Join(err, n.close())
		}
	}()
	config := node.Config{
		Version: p.version(), Ledger: *n.operator, Alone: !shared, Server: c.settings(p), Logger: sockets.log,
		Identify: admitter.login(p.app.Server.Admit), Setup: c.setUpRun(p, n.nodeDriver),
	}
	config.Ledger.Store, config.Ledger.Turns = impatientStore{kept}, map[string]chan struct{}{}
	for _, t := range world.Types {
		if _, err := server.New(t.Game, config.Server, 0); err != nil { // or it would fail again and again
			return nil, fmt.Errorf("world type %q: %w", t.Name, err)
		}
		if t.Seats > 0 {
			config.Ledger.Turns[t.Name] = make(chan struct{}, 1)
		}
	}
	if config.Name, config.URL, err = c.node.identity(sockets, shared); err != nil {
		return nil, err
	}
	if err := n.openBus(ctx, p, c.node.Bus, shared); err != nil {
		return nil, fmt.Errorf("--bus: %w", err)
	}
	config.Bus = n.bus
	if n.node, err = node.Start(config, n.nodeDriver); err != nil {
		return nil, err
	}
	n.operator.Schema, n.operator.Nudge = n.node.Ledger().Schema, n.node.Ledger().Nudge
	for view := n.node.View(); !view.Serving; view = n.node.View() {
		if view.Stopped {
			return nil, view.Err
		}
		if sleep(ctx, nodePoll) != nil {
			return nil, errStopped
		}
	}
	return n, nil
}

// identity returns the node's name and URL.
func (f *nodeFlags) identity(at *sockets, shared bool) (name, address string, err error) {
	machine, _ := os.Hostname() // without one, the port is the name
	name = cmp.Or(f.Node, fmt.Sprintf("%.50s:%d", machine, at.address().Port()))
	address = strings.TrimSuffix(cmp.Or(f.URL, at.url()), "/")
	switch u, err := url.Parse(address); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "" || len(address) > 200:
		return "", "", errors.New("--url must look like https://eu1.example.com, in up to 200 bytes")
	case shared && f.URL == "" && at.address().Addr().IsUnspecified():
		return "", "", errors.New("--url is needed, so that other nodes can send clients here")
	}
	return name, address, nil
}

func (n *realmNode) openBus(ctx context.Context, p *program, address string, shared bool) error {
	if address == "" {
		if shared {
			n.sockets.log.Warn("with no --bus, chat stays within this node, and other nodes answer within a second and not at once")
		}
		return nil
	}
	var names []string
	for _, driver := range p.app.Realm.Buses {
		if names = append(names, driver.Name); !driver.Takes(address) {
			continue
		}
		id, err := n.operator.RealmID(ctx)
		if err != nil {
			return fmt.Errorf("read the realm's id from the store: %w", err)
		}
		opened, err := driver.Open(ctx, address, bus.Options{Realm: id.String(), Logger: n.sockets.log})
		if err == nil {
			n.bus = opened
		}
		return err
	}
	return errNoDriver("bus", names)
}

// setUpRun returns what records a run, if that is asked for, and calls App.Setup.
func (c *serveCommand) setUpRun(p *program, d *nodeDriver) func(ledger.Run, *server.Server) error {
	return func(run ledger.Run, s *server.Server) error {
		path := c.Record
		if path != "" {
			path = withInfix(path, run.Type+"."+run.ID.String())
		}
		stop, err := p.record(path, s, c.options(run.Type))
		if err != nil {
			return err
		}
		if err := p.setUp(run.Type, s); err != nil {
			return errors.Join(err, stop())
		}
		d.afterwards(node.NameOf(run), stop)
		return nil
	}
}

// login returns what tells a node who a client is. A guest's account comes from its secret.
func (g *admitter) login(admit func(server.Request) (server.Identity, error)) func(context.Context, server.Request) (ledger.Login, error) {
	return func(_ context.Context, r server.Request) (login ledger.Login, err error) {
		if admit != nil {
			var who server.Identity
			who, err = admit(r)
			login.Account, login.Name, login.Claims = who.Account, who.Name, []byte(who.Claims)
			r.Payload = cmp.Or(who.Payload, r.Payload)
		} else {
			checked, refusal := g.check(r)
			login, err = ledger.Login{Account: checked.Account, Token: checked.ID, Expires: checked.Expires}, refusal
			login.Name, login.Claims = checked.Name, checked.Claims
		}
		login.Payload = []byte(r.Payload)
		if login.Account == "" {
			login.Account = node.GuestAccount(cmp.Or(r.Guest, rand.Text()))
		}
		return login, err
	}
}

func (n *realmNode) run(ctx context.Context) error {
	for stop := ctx.Done(); !n.node.View().Stopped; {
		wait := nodePoll
		if stop != nil {
			wait = 25 * nodePoll
		}
		select {
		case <-stop:
			stop = nil
			n.node.Drain(n.drain)
		case <-time.After(wait):
		}
		n.admitPeers()
	}
	return errors.Join(n.node.View().Err, n.close())
}

// admitPeers lets the pages of other nodes connect.
func (n *realmNode) admitPeers() {
	for _, peer := range n.node.Peers() {
		n.sockets.peers.add(peer.URL)
	}
}

func (n *realmNode) close() error {
	return errors.Join(n.nodeDriver.close(), n.bus.Close(), n.operator.Store.Close())
}

// find gives the entrance for any name but a run's.
func (n *realmNode) find(ctx context.Context, name string) (destination, error) {
	if !strings.HasPrefix(name, node.EntranceName) {
		name = node.EntranceName
	}
	found := make(chan bool, 1)
	n.node.Await(name, func(has bool) { found <- has })
	select {
	case has := <-found:
		if has {
			return destination{name, n.game}, nil
		}
	case <-ctx.Done():
	case <-n.ctx.Done():
	}
	return destination{}, errWorldStopped
}

func (n *realmNode) ready(string) bool {
	view := n.node.View()
	return view.Serving && view.InTouch && n.health() == nil
}

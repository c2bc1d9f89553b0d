//go:build e2e && unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/examples/vale/audit"
	"github.com/foretick/foretick/examples/vale/worlds"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/browsertest"
	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/internal/test/service"
)

// cluster is a vale on several processes, with its bots.
type cluster struct {
	t              *testing.T
	program        string
	postgres, nats *service.Service
	nodes          []*process
	swarm          *exec.Cmd
	report         bytes.Buffer
	resident       *resident
}

func newCluster(t *testing.T, size int) *cluster {
	c := &cluster{t: t, program: browsertest.Build(t, "."), postgres: service.Postgres(t), nats: service.NATS(t)}
	var urls []string
	for i := range size {
		node := &process{cluster: c, name: fmt.Sprint("node", i+1), address: "127.0.0.1:0", database: newProxy(t, c.postgres.Port), log: filepath.Join(t.TempDir(), "log")}
		t.Cleanup(node.cleanUp)
		node.start()
		c.nodes, urls = append(c.nodes, node), append(urls, "http://"+node.address)
	}
	c.swarm = exec.CommandContext(t.Context(), c.program, "bots", "--script=trade", "--server="+strings.Join(urls, ","), fmt.Sprint("--count=", *bots), "--seconds=0", "--json")
	c.swarm.Stdout, c.swarm.Stderr = &c.report, t.Output()
	rig.Check(t, c.swarm.Start())
	c.resident = newResident(t, urls[0])
	c.awaitCalm()
	time.Sleep(10 * time.Second) // a node takes over from another only once it has run for a lease
	return c
}

func (c *cluster) await(what string, done func() bool) {
	c.t.Helper()
	for began := time.Now(); !done(); time.Sleep(time.Second) {
		if time.Since(began) > 2*time.Minute {
			c.t.Fatalf("gave up waiting until %s: %+v", what, c.survey())
		}
	}
}

func (c *cluster) command(into any, args ...string) {
	c.t.Helper()
	rig.Check(c.t, json.Unmarshal([]byte(browsertest.Command(c.t, "", c.program, append(args, "--json", "--store="+c.postgres.URL)...)), into))
}

type survey struct {
	Nodes  []struct{ Name, State string }
	Worlds []struct {
		World, Node string
		Players     int
	}
}

func (c *cluster) survey() (s survey) {
	c.command(&s, "nodes")
	return s
}

func (c *cluster) audit() (book audit.Ledger) {
	c.command(&book, "audit")
	return book
}

// townsNode returns nil while the town has none.
func (c *cluster) townsNode() *process {
	for _, w := range c.survey().Worlds {
		for _, node := range c.nodes {
			if w.World == "town" && w.Node == node.name {
				return node
			}
		}
	}
	return nil
}

func (c *cluster) townIsNotOn(node *process) bool {
	now := c.townsNode()
	return now != nil && now != node
}

// awaitCalm waits until every node serves, everyone is in a world, half have been saved again, and the resident plays.
func (c *cluster) awaitCalm() {
	c.t.Helper()
	type listing struct {
		Characters []struct {
			Account string
			Online  bool
			Written time.Time
		}
	}
	since, back := time.Now(), map[string]bool{}
	c.await("all is well", func() bool {
		var list listing
		c.command(&list, "characters", "list")
		saved, serving := 0, 0
		for _, character := range list.Characters {
			if character.Online {
				back[character.Account] = true
			}
			if character.Written.After(since) {
				saved++
			}
		}
		for _, node := range c.survey().Nodes {
			if node.State == "serving" {
				serving++
			}
		}
		return len(back) > *bots && saved >= *bots/2 && serving == len(c.nodes) && c.resident.plays()
	})
}

type botFigures struct {
	Trades, Travels, Disconnects, Moves int
	Pause                               float64 `json:"travel_pause_ms_p50"`
}

func (c *cluster) stopBots() (figures botFigures) {
	rig.Check(c.t, c.swarm.Process.Signal(os.Interrupt))
	if err := c.swarm.Wait(); err != nil || json.Unmarshal(c.report.Bytes(), &figures) != nil {
		c.t.Errorf("the bots ended with %v: %s", err, &c.report)
	}
	return figures
}

// process is one node. It keeps its address when it is started again.
type process struct {
	*cluster
	name, address, log string
	database           *proxy
	cmd                *exec.Cmd
}

func (p *process) start() {
	p.t.Helper()
	store := strings.Replace(p.postgres.URL, fmt.Sprint("127.0.0.1:", p.postgres.Port), p.database.Addr().String(), 1) + "?sslmode=disable"
	p.cmd = exec.Command(p.program, "serve", "--no-page", "--npcs=0", "--drain=0s", "--log-level=warn", "--node="+p.name, "--http="+p.address, "--store="+store, "--bus="+p.nats.URL)
	log, err := os.OpenFile(p.log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	rig.Check(p.t, err)
	rig.CloseAfter(p.t, log)
	p.cmd.Stderr = log
	out, err := p.cmd.StdoutPipe()
	rig.Check(p.t, err)
	rig.Check(p.t, p.cmd.Start())
	_, err = fmt.Fscanf(out, "vale is running at http://%s", &p.address)
	rig.Check(p.t, err)
	p.address = strings.TrimSuffix(p.address, "/")
}

func (p *process) signal(s os.Signal) { rig.Check(p.t, p.cmd.Process.Signal(s)) }
func (p *process) wait() error        { return p.cmd.Wait() }

func (p *process) cleanUp() {
	_ = p.cmd.Process.Kill() // it may have ended
	_ = p.wait()
	if text, err := os.ReadFile(p.log); err == nil && p.t.Failed() {
		p.t.Logf("%s said:\n%s", p.name, text)
	}
}

func (p *process) metric(name string) (value float64) {
	response, err := http.Get("http://" + p.address + "/metrics")
	rig.Check(p.t, err)
	text, err := io.ReadAll(response.Body)
	rig.Check(p.t, err)
	rig.Check(p.t, response.Body.Close())
	_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
	_, err = fmt.Sscan(rest, &value)
	rig.Check(p.t, err)
	return value
}

// proxy stands between one node and PostgreSQL.
type proxy struct {
	net.Listener
	// cut drops all that is sent. With loseReplies, the reply to every third commit ends its connection.
	cut, loseReplies atomic.Bool
	commits          atomic.Int64
}

func newProxy(t *testing.T, port int) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Check(t, err)
	rig.CloseAfter(t, listener)
	p := &proxy{Listener: listener}
	go func() {
		for node, err := p.Accept(); err == nil; node, err = p.Accept() {
			database, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
			if err != nil {
				_ = node.Close()
				continue
			}
			doomed := new(atomic.Bool)
			go p.carry(database, node, doomed, false)
			go p.carry(node, database, doomed, true)
		}
	}()
	return p
}

// carry copies one way. Doomed is set when the node has sent a commit whose reply is to be lost.
func (p *proxy) carry(to, from net.Conn, doomed *atomic.Bool, replies bool) {
	defer func() { _, _ = to.Close(), from.Close() }()
	buffer, broken := make([]byte, 64<<10), false
	for {
		n, err := from.Read(buffer)
		if err != nil || replies && doomed.Load() {
			return
		}
		if p.loseReplies.Load() && bytes.Contains(buffer[:n], []byte("UPDATE foretick_worlds")) && p.commits.Add(1)%3 == 0 {
			doomed.Store(true)
		}
		broken = broken || p.cut.Load()
		if broken {
			continue
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// resident is a player who stands in the town, and notes how long it goes without control.
type resident struct {
	mu      sync.Mutex
	last    time.Time
	longest time.Duration
}

func newResident(t *testing.T, url string) *resident {
	game, err := worlds.Game("town", false)
	rig.Check(t, err)
	c, err := client.New(game, client.Config{Name: "Resident", Guest: "resident"})
	rig.Check(t, err)
	conn, err := native.Dial(t.Context(), url, c, native.Config{})
	rig.Check(t, err)
	r := &resident{last: time.Now()}
	var playing sync.WaitGroup
	t.Cleanup(playing.Wait)
	playing.Go(func() {
		defer func() { _ = conn.Close() }()
		for verified := c.Stats().Verified; t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			if err := conn.Update(); err != nil {
				t.Errorf("the resident was disconnected: %v", err)
				return
			}
			if now := c.Stats().Verified; now != verified && c.Status() == client.Synchronised {
				r.mu.Lock()
				verified, r.longest, r.last = now, max(r.longest, time.Since(r.last)), time.Now()
				r.mu.Unlock()
			}
		}
	})
	return r
}

func (r *resident) plays() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Since(r.last) < 500*time.Millisecond
}

// longestPause returns the longest since the last call.
func (r *resident) longestPause() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	longest := r.longest
	r.longest = 0
	return longest
}

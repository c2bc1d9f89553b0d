//go:build e2e && !js

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/examples/vale/audit"
	"github.com/foretick/foretick/internal/test/browsertest"
)

var (
	bots  = flag.Int("bots", 10, "how many bots trade while the server is killed")
	kills = flag.Int("kills", 1, "how many times it is killed")
)

func TestKillsLeaveTheAuditExact(t *testing.T) {
	program, store := browsertest.Build(t, "."), "--store="+filepath.Join(t.TempDir(), "vale.db")
	server := browsertest.Serve(t, program, store, "--npcs=0")
	address, _ := url.Parse(server.URL)

	var report bytes.Buffer
	swarm := exec.CommandContext(t.Context(), program, "bots", "--script=trade", "--server="+server.URL, fmt.Sprint("--count=", *bots), "--seconds=0", "--json")
	swarm.Stdout = &report
	progress, _ := swarm.StderrPipe()
	if err := swarm.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan() && !strings.Contains(lines.Text(), "have joined"); {
		t.Log(lines.Text())
	}

	var book audit.Ledger
	for kill := range *kills {
		awaitMetric(t, server, "foretick_players", *bots)
		time.Sleep(2*time.Second + rand.N(4*time.Second))
		server.Kill()
		if err := json.Unmarshal([]byte(browsertest.Command(t, "", program, "audit", store, "--json")), &book); err != nil {
			t.Fatal(err)
		}
		if err := book.Balance(); err != nil {
			t.Errorf("after kill %d: %v", kill+1, err)
		}
		server = browsertest.Serve(t, program, store, "--npcs=0", "--http="+address.Host)
	}
	awaitMetric(t, server, "foretick_players", *bots)
	awaitMetric(t, server, "foretick_realm_travels_total", *bots/2) // a bot trades before it moves on

	_ = swarm.Process.Signal(os.Interrupt)
	var figures struct{ Trades, Travels int }
	err := swarm.Wait()
	if err != nil || json.Unmarshal(report.Bytes(), &figures) != nil || figures.Trades == 0 || book.Accounts() != *bots {
		t.Errorf("the store has %d accounts, and the bots ended with %v: %s", book.Accounts(), err, &report)
	}
	t.Logf("%+v", figures)
}

// awaitMetric waits until a metric, summed over the server's worlds, has reached a number.
func awaitMetric(t *testing.T, server *browsertest.Server, name string, least int) {
	for start := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		var sum int
		for line := range strings.Lines(server.Get("metrics")) {
			var n int
			if strings.HasPrefix(line, name+"{") || strings.HasPrefix(line, name+" ") {
				_, _ = fmt.Sscan(line[strings.LastIndex(line, " "):], &n)
			}
			sum += n
		}
		if sum >= least {
			return
		}
		if time.Since(start) > browsertest.Patience {
			t.Fatalf("%s is %d, want %d", name, sum, least)
		}
	}
}

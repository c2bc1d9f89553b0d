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
		awaitPlayers(t, server)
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
	awaitPlayers(t, server)

	_ = swarm.Process.Signal(os.Interrupt)
	var figures struct{ Trades, Travels int }
	err := swarm.Wait()
	if err != nil || json.Unmarshal(report.Bytes(), &figures) != nil || figures.Trades == 0 || book.Accounts() != *bots {
		t.Errorf("the store has %d accounts, and the bots ended with %v: %s", book.Accounts(), err, &report)
	}
	t.Logf("%+v", figures)
}

// awaitPlayers waits until all the bots are in the server's worlds.
func awaitPlayers(t *testing.T, server *browsertest.Server) {
	for start := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		var players int
		for line := range strings.Lines(server.Get("metrics")) {
			var n int
			if strings.HasPrefix(line, "foretick_players{") {
				_, _ = fmt.Sscan(line[strings.LastIndex(line, " "):], &n)
			}
			players += n
		}
		if players >= *bots {
			return
		}
		if time.Since(start) > browsertest.Patience {
			t.Fatalf("only %d bots have come back", players)
		}
	}
}

//go:build e2e && unix

package main

import (
	"flag"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var clusterFaults = flag.String("faults", "kill", `which faults three nodes suffer, with commas between, or "all"`)

// TestThreeNodesKeepTheAuditExact runs real nodes on PostgreSQL and NATS, with bots that trade and one player
// who stands in the town. Each fault strikes the node that has the town.
func TestThreeNodesKeepTheAuditExact(t *testing.T) {
	c := newCluster(t, 3)
	for _, fault := range []struct {
		name  string
		cause func(town *process)
	}{
		{"kill", func(town *process) {
			town.signal(syscall.SIGKILL)
			_ = town.wait() // it reports the signal
			c.await("another node has the town", func() bool { return c.townIsNotOn(town) })
			town.start()
		}},
		{"pause", func(town *process) {
			town.signal(syscall.SIGSTOP)
			c.await("another node has the town", func() bool { return c.townIsNotOn(town) })
			time.Sleep(5 * time.Second)
			town.signal(syscall.SIGCONT)
		}},
		{"postgres", func(*process) {
			c.postgres.Stop()
			time.Sleep(20 * time.Second)
			c.postgres.Start()
		}},
		{"nats", func(*process) {
			c.nats.Stop()
			time.Sleep(10 * time.Second)
			c.nats.Start()
		}},
		{"cut-off", func(town *process) {
			town.database.cut.Store(true)
			c.await("another node has the town", func() bool { return c.townIsNotOn(town) })
			time.Sleep(5 * time.Second)
			town.database.cut.Store(false)
		}},
		{"lost-reply", func(town *process) {
			const failures = "foretick_realm_commit_failures_total"
			before := town.metric(failures)
			town.database.loseReplies.Store(true)
			c.await("commits' replies are lost", func() bool { return town.metric(failures) >= before+3 })
			town.database.loseReplies.Store(false)
		}},
		{"rolling", func(*process) {
			for _, node := range c.nodes {
				node.signal(syscall.SIGTERM)
				if err := node.wait(); err != nil {
					t.Errorf("%s ended with %v", node.name, err)
				}
				node.start()
				c.awaitCalm()
			}
		}},
	} {
		if *clusterFaults != "all" && !slices.Contains(strings.Split(*clusterFaults, ","), fault.name) {
			continue
		}
		c.resident.longestPause()
		fault.cause(c.townsNode())
		c.awaitCalm()
		pause := c.resident.longestPause()
		book := c.audit()
		if err := book.Balance(); err != nil || book.Accounts() != *bots+1 {
			t.Errorf("after %s the store has %d accounts: %v", fault.name, book.Accounts(), err)
		}
		t.Logf("%s: the town's resident was out of control for at most %v", fault.name, pause.Round(10*time.Millisecond))
	}
	figures := c.stopBots()
	t.Logf("%+v", figures)
	if figures.Trades == 0 || figures.Travels == 0 || *clusterFaults == "rolling" && figures.Disconnects > 0 {
		t.Error("the bots did not trade and travel, or a restart in good order dropped some")
	}
}

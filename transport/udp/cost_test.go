//go:build linux && !race

package udp_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
)

const (
	crowdSize = 1000
	tick      = time.Second / 30
	crowdEnv  = "FORETICK_UDP_CROWD"
)

func TestSteadyTickAllocatesNothing(t *testing.T) {
	s := serve(t, transport.Limits{PacketsPerSecond: 1e6})
	// The server's datagrams are empty, since a client allocates for any other.
	client, conn := s.join(s.listener.Addr().String())
	frame := make([]byte, 150)
	allocations := testing.AllocsPerRun(50, func() {
		const each = 16
		for range each {
			_ = client.Send(frame[:25])
		}
		for got := 0; got < each; time.Sleep(100 * time.Microsecond) {
			got += len(s.Drain())
		}
		for range each {
			_ = conn.Send(nil)
		}
		s.Flush()
	})
	if allocations != 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	rig.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCrowd measures the server's CPU, kernel included, for 1,000 clients
// at 30 Hz that each send 25 bytes and receive 150 a tick. An operation is one
// tick of real time, and the clients run in another process.
func BenchmarkCrowd(b *testing.B) {
	if target := os.Getenv(crowdEnv); target != "" {
		runCrowd(b, target)
		return
	}
	s := serve(b, transport.Limits{})
	empty := liveHeap()
	crowd := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkCrowd$")
	crowd.Env = append(os.Environ(), crowdEnv+"="+s.listener.Addr().String()+" "+s.listener.PublicKey().String())
	rig.Check(b, crowd.Start())
	b.Cleanup(func() { _ = crowd.Wait() })

	var conns []*transport.Conn
	rig.Eventually(b, "the crowd", func() bool {
		for _, event := range s.Drain() {
			if event.Kind == transport.Opened {
				conns = append(conns, event.Conn)
			}
		}
		return len(conns) == crowdSize
	})
	bytesPerConn := float64(liveHeap()-empty) / crowdSize

	frame, ticks := make([]byte, 150), time.Tick(tick)
	step := func() {
		<-ticks
		s.Drain()
		for _, conn := range conns {
			if err := conn.Send(frame); err != nil {
				b.Fatal(err)
			}
		}
		s.Flush()
	}
	for range 30 {
		step()
	}
	b.ReportAllocs()
	start, before := cpuTime(b), s.hub.Stats()
	for b.Loop() {
		step()
	}
	spent, after, clientTicks := cpuTime(b)-start, s.hub.Stats(), float64(b.N*crowdSize)
	b.ReportMetric(float64(spent.Microseconds())/clientTicks, "cpu-µs/client-tick")
	b.ReportMetric(float64(after.DatagramsIn-before.DatagramsIn)/clientTicks, "in/client-tick")
	b.ReportMetric(float64(after.DatagramsOut-before.DatagramsOut)/clientTicks, "out/client-tick")
	b.ReportMetric(bytesPerConn, "B/conn")
}

// runCrowd spreads its sends over the tick, as clients across a network would,
// until the server closes or two minutes have passed.
func runCrowd(b *testing.B, target string) {
	address, text, _ := strings.Cut(target, " ")
	var key udp.PublicKey
	rig.Check(b, key.UnmarshalText([]byte(text)))
	ctx, cancel := context.WithTimeout(b.Context(), 2*time.Minute)
	defer cancel()

	clients, failures := make([]transport.Client, crowdSize), make(chan error)
	for i := range clients {
		go func() {
			var err error
			clients[i], err = udp.Dial(ctx, address, key, "a")
			failures <- err
		}()
	}
	for range clients {
		rig.Check(b, <-failures)
	}
	input, start := make([]byte, 25), time.Now()
	for sent := 0; ctx.Err() == nil; sent++ {
		time.Sleep(time.Until(start.Add(time.Duration(sent) * tick / crowdSize)))
		rig.Check(b, clients[sent%crowdSize].Send(input))
	}
}

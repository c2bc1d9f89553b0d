package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// mostPlayers is under the server's default limit of connections.
const mostPlayers = 8000

// workload is an example game, with the script and links of its bots.
type workload struct {
	name            string
	example, script string
	mixed           bool
	// step is how closely the search for the most players looks.
	step int
}

var (
	crowd      = workload{name: "The crowd", example: "crowd", script: "roam", step: 50}
	mixedCrowd = workload{name: "The crowd on mixed links", example: "crowd", script: "roam", mixed: true, step: 50}
	mixedFight = workload{name: "The fight on mixed links", example: "arena", script: "fight", mixed: true, step: 25}
)

// programs is a folder with the examples' programs.
type programs string

func (p programs) build(ctx context.Context) error {
	const examples = "github.com/foretick/foretick/examples/"
	output, err := exec.CommandContext(ctx, "go", "build", "-o", string(p), examples+"crowd", examples+"arena").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building the examples, which must be done inside the repository: %w\n%s", err, output)
	}
	return nil
}

// run measures a new server with some bots.
func (p programs) run(ctx context.Context, w workload, players int, length time.Duration) (run, error) {
	progress("%s with %d players", w.name, players)
	ctx, cancel := context.WithTimeout(ctx, length+patience)
	defer cancel()
	count := strconv.Itoa(players)
	server, err := start(ctx, serverCore, filepath.Join(string(p), w.example), "serve", "--script", w.script,
		"--players", count, "--http", "127.0.0.1:0", "--wt", "off", "--log-level", "warn")
	if err != nil {
		return run{}, err
	}
	defer server.stop()
	greeting, err := server.line()
	if err != nil {
		return run{}, err
	}
	url := strings.TrimSuffix(greeting[strings.LastIndex(greeting, " ")+1:], "/")
	idle, err := read(ctx, server, url)
	if err != nil {
		return run{}, err
	}

	bots, err := startSelf(ctx, loadCore, "bots", "--mixed="+strconv.FormatBool(w.mixed), url, w.script, count)
	if err != nil {
		return run{}, err
	}
	defer bots.stop()
	if _, err := bots.line(); err != nil {
		return run{}, err
	}
	before, _, err := observe(ctx, warmUp, server, bots, url)
	if err != nil {
		return run{}, err
	}
	after, seen, err := observe(ctx, length, server, bots, url)
	if err != nil {
		return run{}, err
	}
	return summarise(w, players, idle, before, after, seen), seen.check()
}

// reading is a server's counters at a moment.
type reading struct {
	at      time.Time
	cpu     time.Duration
	metrics map[string]float64
}

// observe waits, and then reads the server and the bots.
func observe(ctx context.Context, wait time.Duration, server, bots *process, url string) (r reading, seen botsReport, err error) {
	if err := pause(ctx, wait); err != nil {
		return r, seen, err
	}
	if r, err = read(ctx, server, url); err != nil {
		return r, seen, err
	}
	answer, err := bots.ask()
	if err != nil {
		return r, seen, err
	}
	err = json.Unmarshal([]byte(answer), &seen)
	return r, seen, err
}

func read(ctx context.Context, server *process, url string) (reading, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/metrics", nil)
	if err != nil {
		return reading{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reading{}, err
	}
	r := reading{at: time.Now(), metrics: map[string]float64{}}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, text, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			r.metrics[name] = value
		}
	}
	r.cpu, err = server.cpu()
	for _, name := range [...]string{ticks, inputs, bytesIn, bytesOut, shedding, slips, deferred, memory} {
		if _, ok := r.metrics[name]; !ok {
			err = errors.Join(err, fmt.Errorf("the server has no metric %s", name))
		}
	}
	return r, errors.Join(err, lines.Err(), response.Body.Close())
}

// The metrics that a run needs.
const (
	ticks    = "foretick_ticks_total"
	inputs   = "foretick_inputs_total"
	bytesIn  = "foretick_bytes_in_total"
	bytesOut = "foretick_bytes_out_total"
	shedding = "foretick_shedding_ticks_total"
	slips    = "foretick_slips_total"
	deferred = "foretick_deferred_total"
	memory   = "process_resident_memory_bytes"
)

func summarise(w workload, players int, idle, before, after reading, seen botsReport) run {
	rise := func(name string) float64 { return after.metrics[name] - before.metrics[name] }
	clientTicks := rise(ticks) * float64(players)
	r := run{
		name:     w.name,
		players:  players,
		micros:   float64((after.cpu - before.cpu).Microseconds()) / clientTicks,
		tickRate: rise(ticks) / after.at.Sub(before.at).Seconds(),
		up:       rise(bytesIn) / clientTicks,
		down:     rise(bytesOut) / clientTicks,
		visible:  seen.MeanVisible,
		memory:   (after.metrics[memory] - idle.metrics[memory]) / float64(players),
	}
	switch onTime := rise(inputs) / clientTicks; {
	case rise(shedding) > 0 || rise(slips) > 0 || r.tickRate < tickRate-0.5:
		r.fault = "the server fell behind"
	case onTime < 0.95:
		r.fault, r.loadLimited = fmt.Sprintf("only %.0f%% of inputs came in time", 100*onTime), true
	case w == crowd && rise(deferred) > 0: // loss defers some too, and so does the fight's budget
		r.fault, r.loadLimited = "acknowledgements came late, so updates were deferred", true
	}
	return r
}

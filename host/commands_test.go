package host_test

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestBadInputGetsOneLineThatNamesIt(t *testing.T) {
	t.Parallel()
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	rig.CloseAfter(t, tcp)
	busyTCP, busyUDP := tcp.Addr().String(), rig.Socket(t).LocalAddr().String()
	junk := writeFile(t, "junk.txt", "junk\n")

	const serve = "serve --http 127.0.0.1:0 "
	for args, want := range map[string]string{
		"dance":                                  "dance",
		"lab --bogus":                            "--bogus",
		"lab --rtt fast":                         "--rtt",
		"lab --rtt=-1s":                          "--rtt",
		"lab --loss NaN":                         "--loss",
		"lab --links fast":                       "--links",
		"lab --links mixed --loss 0.1":           "leave out --rtt, --jitter and --loss",
		"bots --loss 2":                          "--loss",
		"lab --players 0":                        "--players",
		"lab --seconds 0":                        "--seconds",
		"lab --tick-rate 1000":                   "--tick-rate",
		"lab --start-tick 4294967296":            "--start-tick",
		"lab --script dance":                     `"dance"; choose from wander, stand`,
		"lab --trace-up missing.trace":           "missing.trace",
		"lab --trace-down JUNK":                  "junk.txt",
		"bots --transport tcp":                   "--transport",
		"bots --count 0":                         "--count",
		"bots --server nowhere":                  `"nowhere"`,
		"bots --server nowhere --tokens JUNK":    "has 1, and --count is 8",
		"bots --server nowhere --ca JUNK":        "--ca",
		"serve --http " + busyTCP:                "cannot listen on " + busyTCP,
		"serve --http nonsense":                  "--http",
		serve + "--udp " + busyUDP:               "--udp",
		serve + "--wt " + busyUDP:                "--wt",
		serve + "--admin " + busyTCP:             "--admin",
		serve + "--udp-public 7777":              "--udp-public",
		serve + "--origins example.com":          "--origins",
		serve + "--proxies 10":                   "--proxies",
		serve + "--worlds a,a":                   "--worlds",
		serve + "--worlds a/b":                   "--worlds",
		serve + "--max-players=-1":               "--max-players",
		serve + "--log-level loud":               "--log-level",
		serve + "--tls-cert JUNK":                "--tls-key",
		serve + "--tls-cert JUNK --tls-key JUNK": "--tls-cert",
		serve + "--token-key JUNK":               "--server-name",

		serve + "--token-key JUNK --server-name a":    "--token-key",
		serve + "--token-secret JUNK --server-name a": "--token-secret",
	} {
		words := strings.Fields(args)
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, "JUNK", junk)
		}
		stdout, err := run(t, appOf(nil), words...)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || stdout != "" {
			t.Errorf("%s: got %v and %q, want one line with %q", args, err, stdout, want)
		}
	}
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	app := appOf(nil)
	app.Version = "v1.2.3"
	for args, want := range map[string]string{
		"--version":    "walkers v1.2.3\n",
		"--help":       "bots",
		"serve --help": "FORETICK_MAX_PLAYERS",
		"lab --help":   "wander (Walk about); stand",
	} {
		stdout, err := run(t, app, strings.Fields(args)...)
		if err != nil || !strings.Contains(strings.Join(strings.Fields(stdout), " ")+"\n", want) {
			t.Errorf("%s: got %v and no %q in:\n%s", args, err, want, stdout)
		}
	}
}

func TestTheGameGetsItsFlagsAndOptions(t *testing.T) {
	var flags struct{ Level string }
	var got host.Options
	refusal := errors.New("no such level")
	app := appOf(nil)
	app.Flags, app.NPCs = &flags, 3
	app.Game = func(options host.Options) (*foretick.Game, error) {
		got = options
		return nil, refusal
	}
	t.Setenv("FORETICK_LEVEL", "cave")
	t.Setenv("FORETICK_PLAYERS", "40")
	for _, c := range []struct {
		args, level string
		want        host.Options
	}{
		{"--http 127.0.0.1:0", "cave", host.Options{Command: "serve", World: "main", Players: 40, NPCs: 3}},
		{"--level keep --npcs 0 --players 9 --http 127.0.0.1:0", "keep", host.Options{Command: "serve", World: "main", Players: 9}},
		{"lab --level moor --npcs 2", "moor", host.Options{Command: "lab", World: "main", Script: "wander", Players: 8, NPCs: 2}},
		{"bots --server nowhere --count 5 --script stand", "cave", host.Options{Command: "bots", World: "main", Script: "stand", Players: 5}},
		{"check --level isle", "isle", host.Options{Command: "check", World: "main", NPCs: 3}},
		{"check --level isle --npcs 0", "isle", host.Options{Command: "check", World: "main"}},
	} {
		if _, err := run(t, app, strings.Fields(c.args)...); !errors.Is(err, refusal) || got != c.want || flags.Level != c.level {
			t.Errorf("%s: got %v, %+v and level %q", c.args, err, got, flags.Level)
		}
	}
}

func TestLabRepeatsItselfAndHeedsItsFlags(t *testing.T) {
	t.Parallel()
	measure := func(more ...string) map[string]any {
		fields := figures(t, appOf(nil), append([]string{"lab", "--players", "2", "--seconds", "2"}, more...)...)
		maps.DeleteFunc(fields, func(name string, _ any) bool { return strings.Contains(name, "_us_") }) // of real time
		return fields
	}
	plain := measure()
	if plain["client_ticks"] != 120.0 || plain["corrections"] != 0.0 || plain["mean_visible"] != 1.0 {
		t.Errorf("on a perfect link: %v", plain)
	}
	if difference := cmp.Diff(plain, measure()); difference != "" {
		t.Error(difference)
	}
	trace := "--trace-up=" + writeFile(t, "slow.trace", "200\n")
	for _, flag := range []string{
		"--seed=2", "--script=stand", "--rtt=300ms", "--jitter=80ms", "--loss=0.5", "--duplicate=0.5", "--frame-rate=20",
		"--tick-rate=60", "--links=mixed", trace, strings.Replace(trace, "-up", "-down", 1),
	} {
		if cmp.Equal(plain, measure(flag)) {
			t.Errorf("%s changes nothing", flag)
		}
	}
}

func TestLabPrintsTheGamesFiguresWithoutTheWarmUp(t *testing.T) {
	t.Parallel()
	app, name, start := appOf(nil), "ticks_counted", foretick.Tick(0)
	app.Setup = func(_ string, s *server.Server) error {
		start = s.World().Tick()
		return nil
	}
	app.Scripts[0].Measure = func(l *lab.Lab) error {
		l.OnTick(func() { l.Add(name, 1) })
		return nil
	}
	if fields := figures(t, app, "lab", "--seconds", "2", "--start-tick", "7"); fields[name] != 60.0 || fields["seconds"] != 2.0 || start != 7 {
		t.Errorf("from tick %d: %v", start, fields)
	}
	if table, err := run(t, app, "lab", "--seconds", "2"); !strings.HasSuffix(strings.Join(strings.Fields(table), " "), "ticks counted 60") {
		t.Errorf("got %v and:\n%s", err, table)
	}
	name = "missed_states"
	if fields := figures(t, app, "lab", "--seconds", "2"); fields[name] != 60.0 {
		t.Errorf("a figure whose name the lab took up later is %v", fields[name])
	}
	name = "corrections"
	if _, err := run(t, app, "lab", "--seconds", "1"); err == nil || !strings.Contains(err.Error(), `"corrections"`) {
		t.Errorf("a figure that hides the lab's own gave %v", err)
	}
}

func TestLabCanBeInterrupted(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	app := appOf(func(game *foretick.Game, _ host.Options) { game.Update = func(*foretick.World) { interrupt() } })
	if err := host.Run(ctx, app, []string{"lab"}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Errorf("got %v", err)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	app := appOf(nil)
	app.Check = func(*foretick.Game) (map[string]any, error) { return map[string]any{"triangles": 12}, nil }
	if fields := figures(t, app, "check"); fields["triangles"] != 12.0 || fields["kinds"] != 1.0 || fields["game"] != "walkers" {
		t.Errorf("got %v", fields)
	}
	broken := appOf(func(game *foretick.Game, _ host.Options) { game.Start = func(*foretick.World) { panic("no floor") } })
	if _, err := run(t, broken, "check"); err == nil || !strings.Contains(err.Error(), "no floor") {
		t.Errorf("a game that cannot start gave %v", err)
	}
}

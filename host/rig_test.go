package host_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/testgame"
)

// patience bounds every wait. It is long, since it only matters when a test fails.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		host.Main(savingApp(os.Stdout))
		return
	}
	goleak.VerifyTestMain(m)
}

func walkers() *foretick.Game { return testgame.New(testgame.WalkerKind()) }

// appOf returns the program of the test game, adjusted for each world.
func appOf(adjust func(*foretick.Game, host.Options)) host.App {
	return host.App{
		Name:    "walkers",
		Scripts: []host.Script{{Name: "wander", Summary: "Walk about.", Play: testgame.Wander}, {Name: "stand"}},
		Game: func(options host.Options) (*foretick.Game, error) {
			game := walkers()
			if adjust != nil {
				adjust(game, options)
			}
			return game, nil
		},
	}
}

// output is a buffer that a running command and a test can share.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// await returns the pattern's group, once the output has it.
func (o *output) await(t *testing.T, pattern string) string {
	t.Helper()
	var match []string
	eventually(t, "output like "+pattern, func() bool {
		match = regexp.MustCompile(pattern).FindStringSubmatch(o.String())
		return match != nil
	})
	return match[1]
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func run(t *testing.T, app host.App, args ...string) (string, error) {
	var stdout bytes.Buffer
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	err := host.Run(ctx, app, args, &stdout, io.Discard)
	return stdout.String(), err
}

// figures runs a command with --json.
func figures(t *testing.T, app host.App, args ...string) (fields map[string]any) {
	t.Helper()
	stdout, err := run(t, app, append(args, "--json")...)
	if err = errors.Join(err, json.Unmarshal([]byte(stdout), &fields)); err != nil {
		t.Errorf("%v: %v\n%s", args, err, stdout)
	}
	return fields
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// served is a server on a free port of loopback.
type served struct {
	t   *testing.T
	url string
	log output
	// stop asks it to stop, and returns what it ended with.
	stop func() error
}

func serve(t *testing.T, app host.App, args ...string) *served {
	t.Helper()
	return start(t, app, append([]string{"--http", "127.0.0.1:0"}, args...)...)
}

// start runs any command that serves.
func start(t *testing.T, app host.App, args ...string) *served {
	t.Helper()
	s, stdout, ended := &served{t: t}, new(output), make(chan error, 1)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		ended <- host.Run(ctx, app, args, stdout, &s.log)
	}()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { _ = s.stop() })
	eventually(t, "the server", func() bool { return stdout.String() != "" || len(ended) > 0 })
	if len(ended) > 0 {
		t.Fatal(s.stop())
	}
	s.url = stdout.await(t, `running at (\S+)\n`)
	return s
}

type answer struct {
	status int
	header http.Header
	body   string
}

// get makes a request, with headers given as names and values in turn.
func get(t *testing.T, url string, headers ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		t.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, string(body)}
}

func (s *served) metric(series string) float64 {
	s.t.Helper()
	for line := range strings.Lines(get(s.t, s.url+"metrics").body) {
		if text, ok := strings.CutPrefix(line, series+" "); ok {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err != nil {
				s.t.Fatal(err)
			}
			return value
		}
	}
	s.t.Fatalf("there is no metric %s", series)
	return 0
}

// player is a native client that a test pumps.
type player struct {
	*native.Conn
	client *client.Client
}

func dial(t *testing.T, url string, config client.Config, network native.Config) *player {
	t.Helper()
	c, err := client.New(walkers(), config)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := native.Dial(t.Context(), url, c, network)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &player{conn, c}
}

func over(transports ...native.Transport) native.Config { return native.Config{Transports: transports} }

// playUntil returns early with the error that ends the connection.
func (p *player) playUntil(t *testing.T, what string, done func() bool) (err error) {
	t.Helper()
	eventually(t, what, func() bool {
		err = p.Update()
		return err != nil || done()
	})
	return err
}

// walker returns nil until the player is in the game.
func (p *player) walker() *testgame.Walker {
	if p.client.Status() != client.Synchronised {
		return nil
	}
	_, walker := testgame.Own(p.client.World(), p.client.Player())
	return walker
}

func (p *player) join(t *testing.T) error {
	t.Helper()
	return p.playUntil(t, "the join", func() bool { return p.walker() != nil })
}

func (p *player) end(t *testing.T) error {
	t.Helper()
	return p.playUntil(t, "the end", func() bool { return false })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantDisconnect(t *testing.T, err error, reason client.Reason, words string) {
	t.Helper()
	d, ok := errors.AsType[*client.Disconnect](err)
	if !ok || d.Reason != reason || !strings.Contains(d.Message, words) {
		t.Errorf("got %v, want a disconnect for %q that says %q", err, reason, words)
	}
}

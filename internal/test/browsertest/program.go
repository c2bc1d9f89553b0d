//go:build e2e

package browsertest

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"testing"
	"time"
)

// buildPatience allows for a page that is built from nothing.
const buildPatience = 8 * time.Minute

// Workspace returns the root of the repository, with its npm packages installed.
func Workspace(t testing.TB) string {
	t.Helper()
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(file), "..", "..", "..")
	if _, err := os.Stat(filepath.Join(root, "node_modules", "playwright-core")); err != nil {
		t.Fatalf("the npm packages are missing: run `npm ci` in %s", root)
	}
	return root
}

// Command runs a program in a folder, and returns its standard output.
func Command(t testing.TB, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &complaints)
	}
	return string(out)
}

// Build compiles the main package in a folder, and returns the program's path.
func Build(t testing.TB, dir string, flags ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "game.exe")
	Command(t, dir, "go", append([]string{"build", "-buildvcs=false", "-o", program}, flags...)...)
	return program
}

// Server is a game that is being served until its test ends.
type Server struct {
	// URL is that of the page.
	URL string

	t       testing.TB
	process *os.Process
	ended   chan struct{}
	output  output
}

// Serve runs a game's serve command on free ports of loopback, in an empty folder.
// It returns when the page is built.
func Serve(t testing.TB, program string, flags ...string) *Server {
	t.Helper()
	cmd := exec.Command(program, append([]string{"serve", "--http=127.0.0.1:0"}, flags...)...)
	cmd.Dir = t.TempDir()
	return Start(t, cmd)
}

// Start is Serve for a command that the test has prepared.
func Start(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := &Server{t: t, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &s.output, &s.output
	check(t, cmd.Start())
	s.process = cmd.Process
	go func() {
		_ = cmd.Wait() // the output says more than the status
		close(s.ended)
	}()
	t.Cleanup(func() {
		if s.Stop(); t.Failed() {
			t.Logf("the server said:\n%s", s.output.String())
		}
	})
	s.URL = s.Await(`(https?://\S+?)/?\s`) + "/"
	s.awaitPage()
	return s
}

// Await returns the first group of a pattern, once the server has printed it.
func (s *Server) Await(pattern string) string {
	s.t.Helper()
	wanted, deadline := regexp.MustCompile(pattern), time.After(buildPatience)
	for running := true; ; {
		if match := wanted.FindStringSubmatch(s.output.String()); match != nil {
			return match[1]
		}
		if !running {
			s.t.Fatalf("the server never printed %s", pattern)
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-s.ended:
			running = false
		case <-deadline:
			running = false
		}
	}
}

func (s *Server) awaitPage() {
	s.t.Helper()
	for start := time.Now(); ; {
		response, body := s.fetch("")
		if response.StatusCode == http.StatusOK {
			return
		}
		// The server holds each request for a while, and asks for a refresh if it is still building.
		if response.Header.Get("Refresh") == "" || time.Since(start) > buildPatience {
			s.t.Fatalf("there is no page: %s", body)
		}
	}
}

// Get returns the body of a path, such as "metrics".
func (s *Server) Get(path string) string {
	s.t.Helper()
	response, body := s.fetch(path)
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s: %s", path, response.Status, body)
	}
	return body
}

func (s *Server) fetch(path string) (http.Response, string) {
	s.t.Helper()
	response, err := (&http.Client{Timeout: Patience}).Get(s.URL + path)
	check(s.t, err)
	body, err := io.ReadAll(response.Body)
	check(s.t, errors.Join(err, response.Body.Close()))
	return *response, string(body)
}

// Kill ends the server with no warning, and waits for it.
func (s *Server) Kill() {
	check(s.t, s.process.Kill())
	<-s.ended
}

// Stop asks the server to stop, and waits for it.
func (s *Server) Stop() {
	if s.process.Signal(os.Interrupt) != nil {
		_ = s.process.Kill() // it has ended, or this is Windows
	}
	select {
	case <-s.ended:
	case <-time.After(Patience):
		_ = s.process.Kill()
		s.t.Error("the server did not stop when asked")
	}
}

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

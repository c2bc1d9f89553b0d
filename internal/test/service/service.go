//go:build unix

// Package service starts PostgreSQL, PgBouncer, NATS and nginx on loopback, each in a folder of
// its own, for tests behind the build tag e2e. A test can stop one and start it again.
package service

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Service is a server program that lasts as long as a test.
type Service struct {
	// URL is how to reach it.
	URL string
	// Dir is its folder. It holds cert.pem, which the server's TLS presents for 127.0.0.1.
	Dir  string
	Port int

	t       testing.TB
	command []string
	// ready is what its log says once it takes connections.
	ready string
	// halt ends it and its children with no time to tidy up.
	halt    os.Signal
	process *exec.Cmd
}

// newService makes a folder that the account of [unprivileged] can use.
func newService(t testing.TB) *Service {
	dir, err := os.MkdirTemp("", "foretick-service-")
	check(t, err)
	s := &Service{t: t, Dir: dir, halt: os.Kill}
	t.Cleanup(func() {
		s.Stop()
		check(t, os.RemoveAll(dir))
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	s.Port = listener.Addr().(*net.TCPAddr).Port
	check(t, errors.Join(listener.Close(), disown(dir)))
	s.writeCertificate()
	return s
}

// Start runs it, and waits until it is ready.
func (s *Service) Start() {
	s.t.Helper()
	log, err := os.Create(s.path("log"))
	check(s.t, err)
	s.process = unprivileged(s.Dir, s.command...)
	s.process.Stdout, s.process.Stderr = log, log
	check(s.t, errors.Join(s.process.Start(), log.Close()))
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		said, _ := os.ReadFile(log.Name()) // what cannot be read is not ready
		if strings.Contains(string(said), s.ready) {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("%s did not start:\n%s", s.command[0], said)
		}
	}
}

// Stop ends it at once, as a crash would. It keeps its port and its data.
func (s *Service) Stop() {
	if s.process != nil {
		check(s.t, s.process.Process.Signal(s.halt))
		_ = s.process.Wait() // it reports the signal
		s.process = nil
	}
}

func (s *Service) path(name string) string { return filepath.Join(s.Dir, name) }

func (s *Service) write(name, format string, args ...any) {
	check(s.t, errors.Join(os.WriteFile(s.path(name), fmt.Appendf(nil, format, args...), 0o600), disown(s.path(name))))
}

// find looks for a program on the PATH, and then where Debian puts it.
func find(t testing.TB, name, folders string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	paths, _ := filepath.Glob(filepath.Join(folders, name)) // the pattern is ours
	if len(paths) == 0 {
		t.Fatalf("%s is not installed: run .ci/run install", name)
	}
	return paths[len(paths)-1]
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

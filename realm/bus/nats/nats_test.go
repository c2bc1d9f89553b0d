//go:build e2e

package nats_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/service"
	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/realm/bus/bustest"
	"github.com/foretick/foretick/realm/bus/nats"
)

// lines passes on the message of each line of a log.
type lines struct {
	slog.Handler
	said chan string
}

func (lines) Enabled(context.Context, slog.Level) bool { return true }

func (l lines) Handle(_ context.Context, r slog.Record) error {
	l.said <- r.Message
	return nil
}

func await(t *testing.T, said <-chan string, want string) {
	t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case got := <-said:
			if strings.Contains(got, want) {
				return
			}
		case <-deadline:
			t.Fatalf("%q did not come", want)
		}
	}
}

func TestOnARealServer(t *testing.T) {
	server, log := service.NATS(t), lines{said: make(chan string, 100)}
	open := func(t *testing.T, realm string) bus.Bus {
		b, err := nats.Driver.Open(t.Context(), server.URL, bus.Options{Realm: realm, Logger: slog.New(log)})
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	t.Run("it conforms", func(t *testing.T) { bustest.Run(t, open) })

	t.Run("it comes back by itself", func(t *testing.T) {
		b, heard := open(t, "ours"), make(chan string, 100)
		defer func() { _ = b.Close() }()
		if err := b.Subscribe("chat", func(message []byte) { heard <- string(message) }); err != nil {
			t.Fatal(err)
		}
		server.Stop()
		await(t, log.said, "lost")
		b.Publish("chat", []byte("into the void"))
		server.Start()
		await(t, log.said, "back")
		b.Publish("chat", []byte("hello again"))
		await(t, heard, "hello again")
	})

	t.Run("a bad start is one line without the password", func(t *testing.T) {
		plain, _, _ := strings.Cut(server.URL, "?")
		for url, want := range map[string]string{
			strings.Replace(server.URL, "-word", "-wrong", 1): "Authorization",
			strings.Replace(server.URL, "-word", "/word", 1):  "not well formed",
			strings.Replace(server.URL, "-word", ",word", 1):  "not well formed",
			plain:                              "certificate",
			plain + "?s3cret":                  "takes only",
			server.URL + "&creds=absent.creds": "absent.creds",
		} {
			_, err := nats.Driver.Open(t.Context(), url, bus.Options{Realm: "ours", Logger: slog.New(log)})
			if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "\n") || strings.Contains(got, "s3cret") {
				t.Errorf("%s gave %q, want %q", url, got, want)
			}
		}
	})
}

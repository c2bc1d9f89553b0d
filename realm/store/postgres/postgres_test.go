//go:build e2e

package postgres_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/foretick/foretick/internal/test/service"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/postgres"
	"github.com/foretick/foretick/realm/store/storetest"
)

var serve = store.Options{Serve: true, Create: true}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) store.Store {
	t.Helper()
	s, err := postgres.Driver.Open(t.Context(), url, serve)
	must(t, err)
	return s
}

func execute(t *testing.T, url, statement string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	_, err = conn.Exec(t.Context(), statement)
	must(t, err)
	must(t, conn.Close(t.Context()))
}

func TestOnARealServer(t *testing.T) {
	server := service.Postgres(t)
	pooler := service.PgBouncer(t, server)
	empty := func(t *testing.T) { execute(t, server.URL, "DROP SCHEMA public CASCADE; CREATE SCHEMA public") }
	verified := server.URL + "?sslmode=verify-full&sslrootcert=" + server.Dir + "/cert.pem"

	for way, url := range map[string]string{"over TLS": verified, "through a pooler": pooler.URL} {
		t.Run("it conforms "+way, func(t *testing.T) {
			storetest.Run(t, func(t *testing.T) store.Store {
				empty(t)
				return open(t, url)
			})
		})
		t.Run("nodes migrate at once "+way, func(t *testing.T) {
			empty(t)
			var nodes sync.WaitGroup
			for range 6 {
				nodes.Go(func() {
					s, err := postgres.Driver.Open(t.Context(), url, serve)
					if err != nil {
						t.Error(err)
						return
					}
					_ = s.Close()
				})
			}
			nodes.Wait()
		})
	}

	t.Run("a write outlives a crash", func(t *testing.T) {
		empty(t)
		s := open(t, server.URL+"?synchronous_commit=off")
		defer func() { must(t, s.Close()) }()
		must(t, s.Write(t.Context(), 1, []store.Change{{Table: store.Characters, Group: "ann"}}))
		server.Stop()
		if _, err := s.Read(t.Context()); err == nil {
			t.Error("a read succeeded with the server down")
		}
		server.Start()
		snapshot, err := s.Read(t.Context(), store.Query{Table: store.Characters})
		if err != nil || len(snapshot.Rows[0]) != 1 {
			t.Errorf("after the restart it read %v and %v", snapshot.Rows, err)
		}
	})

	t.Run("a bad start is one line without the password", func(t *testing.T) {
		refused := func(url string, options store.Options, want string) {
			t.Helper()
			_, err := postgres.Driver.Open(t.Context(), url, options)
			if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "\n") || strings.Contains(got, "s3cret") {
				t.Errorf("%s gave %q, want %q", url, got, want)
			}
		}
		empty(t)
		refused(server.URL, store.Options{}, "holds no realm")
		refused(strings.Replace(server.URL, "-word", "-wrong", 1), serve, "password authentication failed")
		refused(server.URL+"x", serve, `"postgresx" does not exist`)
		refused(server.URL+"?sslmode=verify-full&sslrootcert="+pooler.Dir+"/cert.pem", serve, "certificate")
		refused(server.URL+"?sslmode=perhaps&password=s3cret", serve, "sslmode")
		refused(server.URL+"?default_transaction_read_only=on", serve, "read-only")
		for _, password := range []string{"s3cret/x", "12/s3cret", "12#s3cret", "12?s3cret", "s3cret%", "s3cret x"} {
			refused(strings.Replace(server.URL, service.Password, password, 1), serve, "not well formed")
		}
		must(t, open(t, server.URL).Close())
		execute(t, server.URL, "INSERT INTO foretick_schema (version_id, is_applied) VALUES (99, true)")
		refused(server.URL, serve, "version 99, from a newer release")
		server.Stop()
		refused(server.URL, serve, "connection refused")
	})
}

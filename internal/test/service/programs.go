//go:build unix

package service

import (
	"fmt"
	"strconv"
	"syscall"
	"testing"
)

// Password is that of the user "realm" on every service.
const Password = "s3cret-word"

// Postgres starts a server with an empty database, "postgres".
func Postgres(t testing.TB) *Service {
	s := newService(t)
	const folders = "/usr/lib/postgresql/*/bin"
	s.write("password", Password)
	initdb := unprivileged(s.Dir, find(t, "initdb", folders), "--no-sync", "--no-locale", "-E", "UTF8",
		"-A", "scram-sha-256", "-U", "realm", "--pwfile", s.path("password"), s.path("data"))
	if said, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, said)
	}
	s.command = []string{
		find(t, "postgres", folders), "-D", s.path("data"), "-h", "127.0.0.1", "-p", strconv.Itoa(s.Port), "-k", "",
		"--ssl=on", "--ssl_cert_file=" + s.path("cert.pem"), "--ssl_key_file=" + s.path("key.pem"),
	}
	s.ready, s.halt = "ready to accept connections", syscall.SIGQUIT
	s.URL = fmt.Sprintf("postgres://realm:%s@127.0.0.1:%d/postgres", Password, s.Port)
	s.Start()
	return s
}

// PgBouncer starts a pooler in transaction mode, with two connections to each database.
func PgBouncer(t testing.TB, postgres *Service) *Service {
	s := newService(t)
	s.write("users", "%q %q\n", "realm", Password)
	s.write("pgbouncer.ini", `[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %s
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
`, postgres.Port, s.Port, s.path("users"))
	s.command, s.ready = []string{find(t, "pgbouncer", "/usr/sbin"), s.path("pgbouncer.ini")}, "process up"
	s.URL = fmt.Sprintf("postgres://realm:%s@127.0.0.1:%d/postgres", Password, s.Port)
	s.Start()
	return s
}

// NATS starts a server that wants TLS and a password.
func NATS(t testing.TB) *Service {
	s := newService(t)
	s.command = []string{
		find(t, "nats-server", "/usr/sbin"), "--addr", "127.0.0.1", "--port", strconv.Itoa(s.Port), "--user", "realm", "--pass", Password,
		"--tls", "--tlscert", s.path("cert.pem"), "--tlskey", s.path("key.pem"),
	}
	s.ready = "Server is ready"
	s.URL = fmt.Sprintf("nats://realm:%s@127.0.0.1:%d?ca=%s", Password, s.Port, s.path("cert.pem"))
	s.Start()
	return s
}

// Nginx starts a reverse proxy that serves an HTTP server under a path, such as "/play/", and
// nothing at its root. Its location is that of docs/deploying.md.
func Nginx(t testing.TB, path, server string) *Service {
	s := newService(t)
	s.write("nginx.conf", `daemon off;
master_process off;
pid nginx.pid;
error_log stderr notice;
events {}
http {
	access_log access.log;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi;
	scgi_temp_path scgi;
	server {
		listen 127.0.0.1:%d;
		location / { return 404; }
		location %s {
			proxy_pass %s;
			proxy_http_version 1.1;
			proxy_set_header Host $http_host;
			proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
			proxy_set_header Upgrade $http_upgrade;
			proxy_set_header Connection $http_connection;
		}
	}
}
`, s.Port, path, server)
	s.command = []string{find(t, "nginx", "/usr/sbin"), "-p", s.Dir, "-c", s.path("nginx.conf"), "-e", "stderr"}
	s.ready, s.URL = "RLIMIT_NOFILE", fmt.Sprintf("http://127.0.0.1:%d%s", s.Port, path) // it logs that once it listens
	s.Start()
	return s
}

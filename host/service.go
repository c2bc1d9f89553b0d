package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

// service is a running server: its worlds, and the HTTP that leads to them.
type service struct {
	sockets *sockets
	worlds  worldSet
	metrics *metrics
	// invites reports whether a guest at an address may join.
	invites func(netip.Addr) bool
	routes  *http.ServeMux
	// playback is the path that controls a recording, if one is being watched.
	playback string
}

func newService(sockets *sockets, worlds worldSet, invites func(netip.Addr) bool) *service {
	return &service{sockets: sockets, worlds: worlds, invites: invites, metrics: newMetrics(sockets.hub), routes: http.NewServeMux()}
}

// serve runs until ctx ends or no world is left, and returns the worlds' faults.
func (s *service) serve(ctx context.Context, p *program) error {
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()

	s.worlds.measure(s.metrics)
	s.route(ctx)
	page := p.openPage(ctx, s.sockets, &background)
	s.routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.share(w, r) // a page elsewhere fetches game.wasm
		page.ServeHTTP(w, r)
	})

	var failures [2]error // of the two HTTP servers
	var servers []*http.Server
	start := func(server *http.Server, listener net.Listener, failure *error) {
		servers = append(servers, server)
		background.Go(func() {
			*failure = serveHTTP(server, listener)
			stop()
		})
	}
	players := s.httpServer(s.routes)
	httpLimiter := newHTTPLimiter(s.sockets.hub.Limits(), s.sockets.flags.Proxies)
	s.metrics.count("foretick_http_refused_total", "HTTP connections over a limit on connections.", &httpLimiter.refused)
	players.TLSConfig, players.ConnState = s.sockets.tls, httpLimiter.track
	start(players, s.sockets.http, &failures[0])
	if s.sockets.admin != nil {
		admin := s.adminRoutes(ctx)
		s.worlds.operate(admin)
		start(s.httpServer(admin), s.sockets.admin, &failures[1])
	}
	s.announce(p)

	faults := errors.Join(s.worlds.run(ctx), p.shutDown())
	stop()
	for _, server := range servers {
		shutDown(server)
	}
	background.Wait()
	s.sockets.log.Info("stopped")
	return errors.Join(faults, failures[0], failures[1])
}

func (s *service) announce(p *program) {
	f := s.sockets
	addresses := []any{"version", p.version(), "http", f.address()}
	if f.udp != nil {
		addresses = append(addresses, "udp", f.udp.Addr())
	}
	if f.webtransport != nil {
		addresses = append(addresses, "webtransport", f.webtransport.Addr())
	}
	if f.admin != nil {
		addresses = append(addresses, "admin", f.admin.Addr().String())
	}
	f.log.Info("listening", addresses...)
	fmt.Fprintf(p.stdout, "%s is running at %s\n", p.app.Name, f.url())
	if p.running != nil {
		p.running(f.url())
	}
}

// httpServer bounds everything that waits. A WebSocket sheds these deadlines for
// the hub's own.
func (s *service) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: s.sockets.hub.Limits().HandshakeTimeout,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute, // the browser client is megabytes
		IdleTimeout:       30 * time.Second,
		MaxHeaderBytes:    16 << 10,
		// Strangers cause most of these errors, and could fill the log with them.
		ErrorLog: slog.NewLogLogger(s.sockets.log.Handler(), slog.LevelDebug),
	}
}

func serveHTTP(server *http.Server, listener net.Listener) (err error) {
	if server.TLSConfig != nil {
		err = server.ServeTLS(listener, "", "")
	} else {
		err = server.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func shutDown(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // it cuts off the requests that outlasted our patience
	}
}

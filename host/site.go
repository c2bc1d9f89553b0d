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

// site is a running server: its worlds, and the HTTP that leads to them.
type site struct {
	front   *front
	worlds  worldSet
	metrics *metrics
	// invites reports whether a guest at an address may join.
	invites func(netip.Addr) bool
	routes  *http.ServeMux
	// playback is the path that controls a recording, if one is being watched.
	playback string
}

func newSite(f *front, worlds worldSet, invites func(netip.Addr) bool) *site {
	return &site{front: f, worlds: worlds, invites: invites, metrics: newMetrics(f.hub), routes: http.NewServeMux()}
}

// serve runs until ctx ends or no world is left, and returns the worlds' faults.
func (s *site) serve(ctx context.Context, p *program) error {
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()

	s.worlds.measure(s.metrics)
	s.route(ctx)
	page := p.openPage(ctx, s.front, &background)
	s.routes.Handle("/", page)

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
	door := newDoor(s.front.hub.Limits(), s.front.flags.Proxies)
	s.metrics.count("foretick_http_refused_total", "HTTP connections over a limit on connections.", &door.refused)
	players.TLSConfig, players.ConnState = s.front.tls, door.track
	start(players, s.front.http, &failures[0])
	if s.front.admin != nil {
		admin := s.adminRoutes(ctx)
		s.worlds.operate(admin)
		start(s.httpServer(admin), s.front.admin, &failures[1])
	}
	s.announce(p)

	faults := errors.Join(s.worlds.run(ctx), p.shutDown())
	stop()
	for _, server := range servers {
		shutDown(server)
	}
	background.Wait()
	s.front.log.Info("stopped")
	return errors.Join(faults, failures[0], failures[1])
}

func (s *site) announce(p *program) {
	f := s.front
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
func (s *site) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: s.front.hub.Limits().HandshakeTimeout,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute, // the browser client is megabytes
		IdleTimeout:       30 * time.Second,
		MaxHeaderBytes:    16 << 10,
		// Strangers cause most of these errors, and could fill the log with them.
		ErrorLog: slog.NewLogLogger(s.front.log.Handler(), slog.LevelDebug),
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

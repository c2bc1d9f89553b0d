package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"net/netip"
	"strconv"
	"strings"

	"github.com/foretick/foretick/host/internal/join"
)

// route sets up all that players reach, but for the page. Its ctx ends when the
// server starts to stop.
func (s *service) route(ctx context.Context) {
	s.routes.HandleFunc("GET /join", s.serveJoin)
	s.routes.HandleFunc("GET "+assetsPath+"{hash}", serveAsset)
	s.routes.HandleFunc("GET /ws/", s.serveWebSocket)
	s.routeHealth(ctx, s.routes)

	admin := s.adminRoutes(ctx)
	local := func(w http.ResponseWriter, r *http.Request) {
		if s.sockets.admin != nil || s.sockets.public() || !s.asker(r).IsLoopback() {
			http.Error(w, "metrics and profiles are served on the --admin address", http.StatusNotFound)
			return
		}
		admin.ServeHTTP(w, r)
	}
	s.routes.HandleFunc("/metrics", local)
	s.routes.HandleFunc("/debug/pprof/", local)
}

func (s *service) adminRoutes(ctx context.Context) *http.ServeMux {
	routes := http.NewServeMux()
	s.routeHealth(ctx, routes)
	routes.Handle("GET /metrics", s.metrics.handler())
	routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return routes
}

func (s *service) routeHealth(ctx context.Context, routes *http.ServeMux) {
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := s.worlds.health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if ctx.Err() != nil || !s.worlds.ready(r.URL.Query().Get("world")) {
			http.Error(w, "not taking players", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}

func (s *service) asker(r *http.Request) netip.Addr { return asker(r, s.sockets.flags.Proxies) }

func (s *service) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	if remote, err := netip.ParseAddrPort(r.RemoteAddr); err == nil {
		r = r.Clone(r.Context())
		r.RemoteAddr = netip.AddrPortFrom(s.asker(r), remote.Port()).String()
	}
	s.sockets.websocket.ServeHTTP(w, r)
}

// share lets a page from another origin read the answer. It reports false if that origin may not.
func (s *service) share(w http.ResponseWriter, r *http.Request) bool {
	w.Header().Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if s.sockets.hub.CheckOrigin(origin, r.Host) != nil {
		return false
	}
	w.Header().Set("Access-Control-Allow-Origin", origin)
	return true
}

func (s *service) serveJoin(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if !s.share(w, r) {
		http.Error(w, "pages from this origin may not connect: see --origins", http.StatusForbidden)
		return
	}
	world, err := s.worlds.find(r.Context(), r.URL.Query().Get("world"))
	if err != nil {
		status := http.StatusServiceUnavailable
		if errors.Is(err, errNoWorld) {
			status = http.StatusNotFound
		}
		http.Error(w, err.Error(), status)
		return
	}
	offer, err := s.offer(world, r)
	if err != nil {
		s.sockets.log.Error("cannot make a certificate", "error", err)
		http.Error(w, "the server cannot make a certificate", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(offer) // it fails only if the asker has gone
}

func (s *service) offer(w destination, r *http.Request) (join.Offer, error) {
	f := s.sockets
	offer := join.Offer{Version: join.Version, Game: w.game, World: w.name, Guests: s.invites(s.asker(r)), WebSocket: "/ws/" + w.name}
	offer.Playback, offer.Assets = s.playback, strings.TrimSuffix(f.flags.AssetsURL, "/")+assetsPath
	if f.udp != nil {
		key := f.udp.PublicKey()
		offer.UDP = &join.UDP{Address: cmp.Or(f.flags.UDPPublic, reachable(f.udp.Addr(), hostOf(r))), Key: key[:]}
	}
	if f.webtransport == nil {
		return offer, nil
	}
	address := reachable(f.webtransport.Addr(), hostOf(r))
	if f.tls != nil { // a certificate is for a name
		address = net.JoinHostPort(hostOf(r), strconv.Itoa(int(f.webtransport.Addr().Port())))
	}
	offer.WebTransport = &join.WebTransport{URL: "https://" + cmp.Or(f.flags.WTPublic, address) + "/" + w.name}
	if f.tls != nil {
		return offer, nil
	}
	hashes, err := f.selfSigned.Hashes()
	for _, hash := range hashes {
		offer.WebTransport.Hashes = append(offer.WebTransport.Hashes, hash[:])
	}
	return offer, err
}

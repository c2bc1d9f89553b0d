// Package websocket carries datagrams as binary WebSocket messages, one each.
// It is the browser's fallback where WebTransport is blocked: TCP loses
// nothing, but one lost packet delays all that follow it.
//
// Mount a [Handler] on any path of an HTTP server. The last element of a
// request's path names the world:
//
//	mux.Handle("/ws/", websocket.NewHandler(hub))
//
// A page then opens "wss://example.com/ws/arena", and a native client passes
// the same URL to [Dial]. A text message, or one larger than
// [transport.MaxDatagram], ends the connection.
//
// The hub's limits start at the request. Before that, the HTTP server's own
// time-outs apply. Behind a proxy, set the request's RemoteAddr to the player's
// address before it reaches the handler.
package websocket

import (
	"bufio"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"path"
	"time"

	"github.com/coder/websocket"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/pump"
	"github.com/foretick/foretick/transport/internal/refusal"
)

// A Handler hands WebSocket connections to the worlds of a hub.
type Handler struct {
	hub    *transport.Hub
	server *pump.Server
}

// NewHandler returns a handler for the worlds of hub.
func NewHandler(hub *transport.Hub) *Handler {
	return &Handler{hub: hub, server: pump.NewServer(hub, "websocket")}
}

// ServeHTTP upgrades the request, and returns when the connection has ended.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handshake, err := h.begin(r)
	if err != nil {
		refusal.Write(w, err)
		return
	}
	defer handshake.Abandon()
	world := path.Base(r.URL.Path)
	if err := handshake.Check(world); err != nil {
		refusal.Write(w, err)
		return
	}
	hijacker := &hijacker{ResponseWriter: w}
	conn, err := websocket.Accept(hijacker, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // the hub has checked the origin
		OnPingReceived:     slowPings,
		OnPongReceived:     slowPongs,
	})
	if err != nil {
		h.hub.Count(transport.Malformed) // Accept has answered
		return
	}
	h.server.Serve(handshake, world, countingSocket{newSocket(conn, hijacker.conn), h.hub})
}

func (h *Handler) begin(r *http.Request) (*transport.Handshake, error) {
	if h.server.Closed() {
		return nil, transport.ErrClosed
	}
	if err := h.hub.CheckOrigin(r.Header.Get("Origin"), r.Host); err != nil {
		return nil, err
	}
	return h.hub.Begin(remoteAddr(r))
}

// remoteAddr accepts an address without a port, as proxy middleware leaves it.
// Peers with no IP address at all share the zero address and its limits.
func remoteAddr(r *http.Request) netip.AddrPort {
	if addr, err := netip.ParseAddr(r.RemoteAddr); err == nil {
		return netip.AddrPortFrom(addr, 0)
	}
	addr, _ := netip.ParseAddrPort(r.RemoteAddr)
	return addr
}

// Close sends what is queued, closes every connection and waits for them, two
// seconds at most. An HTTP server's own Shutdown leaves WebSockets open.
func (h *Handler) Close() error {
	h.server.Close()
	return nil
}

// A hijacker keeps the network connection that the upgrade takes over.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.conn = conn
	return conn, buffers, conn.SetDeadline(time.Time{})
}

// A countingSocket tells the hub why a peer's message was rejected.
type countingSocket struct {
	*socket
	hub *transport.Hub
}

func (s countingSocket) Read() ([]byte, error) {
	message, err := s.socket.Read()
	switch {
	case errors.Is(err, transport.ErrTooLarge):
		s.hub.Count(transport.Oversized)
	case errors.Is(err, errText):
		s.hub.Count(transport.Malformed)
	}
	return message, err
}

package transport

import (
	"fmt"
	"hash/maphash"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/foretick/foretick/transport/internal/rate"
)

// MaxWorldName is the length in bytes of the longest name of a world.
const MaxWorldName = 64

// Config configures a [Hub]. The zero value is fit for a public address.
type Config struct {
	Limits Limits

	// Origins lists the pages that may connect besides the server's own:
	// "https://play.example.com", "http://localhost:*" for any port, or "*"
	// for every page. Native clients send no origin and are not affected.
	Origins []string
	// AllowsOrigin, if set, is asked about the origins that are not listed, in lower
	// case and without a default port. It is called from any goroutine.
	AllowsOrigin func(origin string) bool
}

// A Hub routes connections from any number of listeners to any number of
// worlds, within one set of limits. It is safe for concurrent use, and has no
// goroutine or socket of its own.
type Hub struct {
	limits  Limits
	origins []string
	allows  func(origin string) bool
	counts  counters
	buffers sync.Pool // of *buffer

	mu         sync.Mutex
	endpoints  map[string]*Endpoint
	pollers    []*func() // replaced, never changed in place
	open       int
	halfOpen   int
	perAddress map[netip.Prefix]int
	handshakes rate.Bucket

	// Addresses share these buckets by a hash that they cannot predict, so
	// that remembering their rates takes a fixed amount of memory.
	addressHandshakes [4096]rate.Bucket
	seed              maphash.Seed
}

// NewHub returns a hub with no worlds.
func NewHub(config Config) (*Hub, error) {
	h := &Hub{
		limits:     config.Limits.withDefaults(),
		allows:     config.AllowsOrigin,
		buffers:    sync.Pool{New: func() any { return new(buffer) }},
		endpoints:  map[string]*Endpoint{},
		perAddress: map[netip.Prefix]int{},
		seed:       maphash.MakeSeed(),
	}
	if err := h.limits.validate(); err != nil {
		return nil, err
	}
	for _, origin := range config.Origins {
		pattern, err := parseOriginPattern(origin)
		if err != nil {
			return nil, err
		}
		h.origins = append(h.origins, pattern)
	}
	return h, nil
}

// Limits returns the limits in force, with the defaults filled in.
func (h *Hub) Limits() Limits { return h.limits }

// Open starts taking connections for a world. A name is made of ASCII letters,
// digits, '-' and '_', so that it can stand in a URL as it is.
func (h *Hub) Open(world string) (*Endpoint, error) {
	if world == "" || len(world) > MaxWorldName || strings.ContainsFunc(world, barredFromName) {
		return nil, fmt.Errorf("transport: world name %q must be 1 to %d letters, digits, '-' or '_'", world, MaxWorldName)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.endpoints[world] != nil {
		return nil, fmt.Errorf("transport: world %q is already open", world)
	}
	endpoint := &Endpoint{arrivals: make(chan struct{}, 1), hub: h, world: world, conns: map[*Conn]struct{}{}}
	h.endpoints[world] = endpoint
	return endpoint, nil
}

func barredFromName(r rune) bool {
	letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	digit := '0' <= r && r <= '9'
	return !letter && !digit && r != '-' && r != '_'
}

// OnDrain makes every [Endpoint.Drain] call poll first, until stop is called.
// It lets a transport leave datagrams to gather in the kernel without any of
// them missing a tick. poll must not wait for the network.
func (h *Hub) OnDrain(poll func()) (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pollers = append(slices.Clone(h.pollers), &poll)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.pollers = slices.DeleteFunc(slices.Clone(h.pollers), func(p *func()) bool { return p == &poll })
	}
}

func (h *Hub) poll() {
	h.mu.Lock()
	pollers := h.pollers
	h.mu.Unlock()
	for _, poll := range pollers {
		(*poll)()
	}
}

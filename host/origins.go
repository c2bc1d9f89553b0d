package host

import (
	"net/url"
	"strings"
	"sync"
)

// originSet holds the origins of a realm's nodes. One that has gone stays, since its pages
// may still be open. It is safe for concurrent use.
type originSet struct{ origins sync.Map }

// add takes a node's URL. One on loopback may have been opened under any of loopback's names.
func (s *originSet) add(address string) {
	u, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return
	}
	port := strings.TrimPrefix(u.Host, strings.TrimSuffix(u.Host, ":"+u.Port()))
	hosts := []string{strings.TrimSuffix(u.Host, port)}
	if isLoopback(u.Hostname()) {
		hosts = append(hosts, "localhost", "127.0.0.1", "[::1]")
	}
	if u.Scheme+port == "http:80" || u.Scheme+port == "https:443" {
		port = ""
	}
	for _, host := range hosts {
		s.origins.LoadOrStore(u.Scheme+"://"+host+port, true)
	}
}

func (s *originSet) has(origin string) bool {
	_, ok := s.origins.Load(origin)
	return ok
}

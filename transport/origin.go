package transport

import (
	"fmt"
	"strings"
)

// CheckOrigin returns [ErrOrigin], and counts it, unless a request with this
// Origin header may connect. ownHosts are the values of "host" or "host:port"
// under which the server serves its own page.
func (h *Hub) CheckOrigin(origin string, ownHosts ...string) error {
	if origin == "" {
		return nil
	}
	origin = withoutDefaultPort(strings.ToLower(origin))
	for _, host := range ownHosts {
		host = strings.ToLower(host)
		if origin == withoutDefaultPort("http://"+host) || origin == withoutDefaultPort("https://"+host) {
			return nil
		}
	}
	for _, pattern := range h.origins {
		if matchOrigin(pattern, origin) {
			return nil
		}
	}
	if h.allows != nil && h.allows(origin) {
		return nil
	}
	h.counts.origin.Add(1)
	return ErrOrigin
}

func parseOriginPattern(text string) (string, error) {
	if text == "*" {
		return text, nil
	}
	pattern := strings.TrimSuffix(strings.ToLower(text), "/")
	scheme, host, _ := strings.Cut(strings.TrimSuffix(pattern, ":*"), "://")
	if scheme == "" || host == "" || strings.ContainsAny(host, "/*?#@ ") {
		return "", fmt.Errorf(`transport: origin %q must look like "https://example.com", "http://localhost:*" or "*"`, text)
	}
	return withoutDefaultPort(pattern), nil
}

func matchOrigin(pattern, origin string) bool {
	site, anyPort := strings.CutSuffix(pattern, ":*")
	if !anyPort {
		return pattern == "*" || pattern == origin
	}
	port, hasPort := strings.CutPrefix(origin, site+":")
	return origin == site || hasPort && strings.Trim(port, "0123456789") == ""
}

// withoutDefaultPort writes an origin as browsers do.
func withoutDefaultPort(origin string) string {
	if strings.HasPrefix(origin, "https://") {
		return strings.TrimSuffix(origin, ":443")
	}
	return strings.TrimSuffix(origin, ":80")
}

package native

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/host/internal/join"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
	"github.com/foretick/foretick/transport/websocket"
	"github.com/foretick/foretick/transport/webtransport"
)

const (
	// fallbackAfter is how long a transport is tried when another is left.
	fallbackAfter = 3 * time.Second
	offerTimeout  = 10 * time.Second
	maxOffer      = 16 << 10
)

var errNotOffered = errors.New("the server does not offer it")

// dialer opens sockets to one world.
type dialer struct {
	join       *url.URL
	transports []Transport
	tls        *tls.Config
}

func newDialer(address string, config Config) (dialer, error) {
	d := dialer{transports: slices.Clone(config.Transports), tls: config.TLS}
	if len(d.transports) == 0 {
		d.transports = []Transport{UDP, WebSocket}
	}
	for _, t := range d.transports {
		if t != UDP && t != WebSocket && t != WebTransport {
			return d, fmt.Errorf("there is no transport %q; choose from udp, websocket and webtransport", t)
		}
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return d, fmt.Errorf("a server's URL looks like http://127.0.0.1:8080, not %q", address)
	}
	d.join = base.JoinPath("join")
	d.join.RawQuery, d.join.Fragment = "", ""
	if world := cmp.Or(config.World, base.Query().Get("world")); world != "" {
		d.join.RawQuery = url.Values{"world": {world}}.Encode()
	}
	return d, nil
}

// persist dials, after a pause, until that works or ctx ends.
func (d *dialer) persist(ctx context.Context, pause time.Duration) socket {
	for ; ; pause = min(2*pause+retryPause, 8*retryPause) {
		select {
		case <-ctx.Done():
			return socket{}
		case <-time.After(pause):
		}
		if s, err := d.dial(ctx); err == nil {
			return s
		}
	}
}

// dial asks the way each time, since keys and ports change when a server restarts.
func (d *dialer) dial(ctx context.Context) (socket, error) {
	offer, err := d.fetchOffer(ctx)
	if err != nil {
		return socket{}, err
	}
	var failures error
	for i, kind := range d.transports {
		patience := fallbackAfter
		if i == len(d.transports)-1 {
			patience = offerTimeout
		}
		attempt, cancel := context.WithTimeout(ctx, patience)
		c, err := d.open(attempt, kind, offer)
		cancel()
		switch {
		case err == nil:
			return socket{c, kind}, nil
		case failures == nil:
			failures = fmt.Errorf("cannot connect over %s: %w", kind, err)
		default:
			failures = fmt.Errorf("%w; nor over %s: %w", failures, kind, err)
		}
	}
	return socket{}, failures
}

func (d *dialer) fetchOffer(ctx context.Context) (offer join.Offer, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.join.String(), nil)
	if err != nil {
		return offer, err
	}
	web := http.Client{
		Timeout:   offerTimeout,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: d.tls.Clone(), DisableKeepAlives: true},
		// A redirect could lead from HTTPS to a key that anybody may have written.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := web.Do(request)
	if err != nil {
		return offer, fmt.Errorf("cannot reach the server: %w", err)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxOffer))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return offer, fmt.Errorf("%s: %w", d.join, err)
	}
	if response.StatusCode != http.StatusOK {
		return offer, fmt.Errorf("%s answered %d: %.100q", d.join, response.StatusCode, strings.TrimSpace(string(body)))
	}
	if offer, err = parseOffer(body); err != nil {
		return offer, fmt.Errorf("%s: %w", d.join, err)
	}
	return offer, nil
}

func parseOffer(text []byte) (offer join.Offer, err error) {
	if json.Unmarshal(text, &offer) != nil || offer.Version == 0 {
		return offer, errors.New("the answer is not that of a Foretick server")
	}
	if offer.Version != join.Version {
		return offer, fmt.Errorf("the answer is of version %d, and this client reads version %d", offer.Version, join.Version)
	}
	if offer.UDP != nil && len(offer.UDP.Key) != len(udp.PublicKey{}) {
		return offer, errors.New("the UDP key has the wrong length")
	}
	wrongLength := func(hash []byte) bool { return len(hash) != len(webtransport.Hash{}) }
	if offer.WebTransport != nil && slices.ContainsFunc(offer.WebTransport.Hashes, wrongLength) {
		return offer, errors.New("a certificate's hash has the wrong length")
	}
	return offer, nil
}

func (d *dialer) open(ctx context.Context, kind Transport, offer join.Offer) (transport.Client, error) {
	switch {
	case kind == UDP && offer.UDP != nil:
		return udp.Dial(ctx, offer.UDP.Address, udp.PublicKey(offer.UDP.Key), offer.World)
	case kind == WebSocket && offer.WebSocket != "":
		target, err := d.join.Parse(offer.WebSocket)
		if err != nil {
			return nil, err
		}
		target.Scheme = strings.Replace(target.Scheme, "http", "ws", 1)
		return websocket.Dial(ctx, target.String(), websocket.DialConfig{TLS: d.tls})
	case kind == WebTransport && offer.WebTransport != nil:
		config := webtransport.DialConfig{TLS: d.tls}
		for _, hash := range offer.WebTransport.Hashes {
			config.Hashes = append(config.Hashes, webtransport.Hash(hash))
		}
		return webtransport.Dial(ctx, offer.WebTransport.URL, config)
	}
	return nil, errNotOffered
}

package native

import (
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
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
	"github.com/foretick/foretick/transport/websocket"
	"github.com/foretick/foretick/transport/webtransport"
)

const maxOffer = 16 << 10

var errNotOffered = errors.New("the server does not offer it")

// dialer opens sockets.
type dialer struct {
	tls        *tls.Config
	conditions Conditions
	// secure means that the client began on HTTPS, and so follows no route that leaves it.
	secure bool
}

func parseServer(address string) (*url.URL, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("a server's URL looks like http://127.0.0.1:8080, not %q", address)
	}
	return base, nil
}

// dial asks the way each time, since keys and ports change when a server restarts.
func (d dialer) dial(ctx context.Context, line *journey.Line) outcome {
	base, err := parseServer(line.URL)
	if err == nil && d.secure && base.Scheme != "https" {
		err = fmt.Errorf("%s does not use HTTPS", base)
	}
	if err != nil {
		return outcome{err: err, failure: journey.Refused}
	}
	address := base.JoinPath("join")
	address.RawQuery, address.Fragment = "", ""
	if line.World != "" {
		address.RawQuery = url.Values{"world": {line.World}}.Encode()
	}
	offer, err := d.fetchOffer(ctx, address, line.AskWithin)
	if err != nil {
		return outcome{err: err, failure: journey.Unreachable}
	}

	ctx, cancel := context.WithTimeout(ctx, line.OpenWithin)
	defer cancel()
	conn, err := d.open(ctx, Transport(line.Transport), offer, address)
	if err != nil {
		return outcome{err: err, failure: journey.TransportFailed}
	}
	opened := outcome{conn: d.conditions.apply(conn)}
	if offer.Assets != "" {
		opened.assets, _ = join.Resolve(address, offer.Assets) // without it they come over the connection
	}
	return opened
}

func (d dialer) http() *http.Transport {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: d.tls.Clone(), DisableKeepAlives: true}
}

func (d dialer) fetchOffer(ctx context.Context, address *url.URL, patience time.Duration) (offer join.Offer, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return offer, err
	}
	web := http.Client{
		Timeout:   patience,
		Transport: d.http(),
		// A redirect could lead from HTTPS to a key that anybody may have written.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := web.Do(request)
	if err != nil {
		return offer, fmt.Errorf("cannot reach the server: %w", err)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxOffer))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return offer, fmt.Errorf("%s: %w", address, err)
	}
	if response.StatusCode != http.StatusOK {
		return offer, fmt.Errorf("%s answered %d: %.100q", address, response.StatusCode, strings.TrimSpace(string(body)))
	}
	if offer, err = parseOffer(body); err != nil {
		return offer, fmt.Errorf("%s: %w", address, err)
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

func (d dialer) open(ctx context.Context, kind Transport, offer join.Offer, address *url.URL) (transport.Client, error) {
	switch {
	case kind == UDP && offer.UDP != nil:
		return udp.Dial(ctx, offer.UDP.Address, udp.PublicKey(offer.UDP.Key), offer.World)
	case kind == WebSocket && offer.WebSocket != "":
		target, err := join.Resolve(address, offer.WebSocket)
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

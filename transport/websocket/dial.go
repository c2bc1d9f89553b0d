package websocket

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"

	"github.com/coder/websocket"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/pump"
	"github.com/foretick/foretick/transport/internal/refusal"
)

// DialConfig configures [Dial]. The zero value trusts the system's authorities.
type DialConfig struct {
	TLS *tls.Config
}

// Dial connects to a "ws" or "wss" URL whose last element names the world. It
// gives up when ctx is done, or after ten seconds.
func Dial(ctx context.Context, url string, config DialConfig) (transport.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, pump.DialTimeout)
	defer cancel()
	var network net.Conn
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { network = info.Conn },
	})
	dialer := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		TLSClientConfig:        config.TLS,
		MaxResponseHeaderBytes: 16 << 10,
	}
	defer dialer.CloseIdleConnections()

	//nolint:bodyclose // the library owns the body
	conn, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{
		HTTPClient:     &http.Client{Transport: dialer, CheckRedirect: refuseRedirect},
		OnPingReceived: slowPings,
		OnPongReceived: slowPongs,
	})
	if err != nil {
		if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			err = refusal.Err(response.StatusCode)
		}
		return nil, fmt.Errorf("websocket: dial %s: %w", url, err)
	}
	return pump.NewClient(newSocket(conn, network)), nil
}

// refuseRedirect does as browsers do: a server cannot send its client elsewhere.
func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// Package native connects a client in a Go program to a real server.
//
// [Dial] takes the URL that the server prints. From then on the game's own loop
// calls [Conn.Update] for each frame, in place of the client's Update. Nothing
// touches the client between those calls, so it needs no lock.
//
// When the connection drops, a Conn dials again by itself, on any transport that it
// may use, and the client gets its player back. It follows the server to other worlds,
// and fetches the assets that the client lacks over HTTP.
package native

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/journey"
)

// Transport is a way to reach a server.
type Transport string

// The transports, under the names that a server and a page report.
const (
	UDP          Transport = "udp"
	WebSocket    Transport = "websocket"
	WebTransport Transport = "webtransport"
)

// Config sets up a connection. A field left at zero takes the default in brackets.
type Config struct {
	// World names the one to join [the URL's ?world=, or else the server's first].
	World string
	// Transports are tried in order, for 3 s each but the last [UDP, WebSocket].
	Transports []Transport
	// Grace is how long to try to resume [30 s, as on the server]. A negative one
	// is none. In a realm it is at least 90 s.
	Grace time.Duration
	// TLS is for a server whose certificate the system does not trust.
	TLS *tls.Config
	// Entrances are the URLs of other servers of the same realm, to try if the first does not answer.
	Entrances []string
	// AssetCache is the folder that keeps up to 1 GB of downloaded assets, or [NoCache]
	// [foretick/assets in the user's cache folder].
	AssetCache string
	// Conditions make the network worse than it is [no worse].
	Conditions Conditions
}

// fallbackAfter is how long a transport is tried when another is left.
const fallbackAfter = 3 * time.Second

// Conn drives a client with the real clock and sockets. Like the client, it belongs
// to one goroutine.
type Conn struct {
	_       [0]func() // as with any handle, only its pointers compare
	journey *journey.Journey
	network *network
}

// Open is [Dial] for a program that cannot wait. It only checks its arguments, and a server
// that cannot be reached is reported by [Conn.Update].
func Open(url string, c *client.Client, config Config) (*Conn, error) {
	plan, err := config.journey(url)
	if err != nil {
		return nil, err
	}
	if err := config.Conditions.check(); err != nil {
		return nil, err
	}
	n := newNetwork(dialer{config.TLS, config.Conditions, strings.HasPrefix(url, "https:")}, newAssetCache(config.AssetCache))
	return &Conn{journey: journey.New(c, plan, n), network: n}, nil
}

// Dial reaches the server at a URL such as "https://play.example.com", and has the
// client ask to join. The server's answer comes through [Conn.Update]. Only the
// dialling is bound to ctx.
func Dial(ctx context.Context, url string, c *client.Client, config Config) (*Conn, error) {
	conn, err := Open(url, c, config)
	if err != nil {
		return nil, err
	}
	n := conn.network
	for conn.Update() == nil {
		if conn.journey.Line() != nil {
			return conn, nil
		}
		if len(n.sockets) == 0 {
			continue // the next entrance is dialled at once
		}
		select {
		case <-n.dialled:
		case <-ctx.Done():
			return nil, errors.Join(fmt.Errorf("cannot reach the server: %w", ctx.Err()), conn.Close())
		}
	}
	n.closing.Wait()
	return nil, &dialError{conn.Update(), n.lastFailure}
}

// dialError says why no connection opened, and wraps the last cause.
type dialError struct{ end, cause error }

func (e *dialError) Unwrap() error { return e.cause }

func (e *dialError) Error() string {
	if disconnect, ok := errors.AsType[*client.Disconnect](e.end); ok {
		return disconnect.Message
	}
	return e.end.Error()
}

func (c Config) journey(address string) (journey.Config, error) {
	plan := journey.Config{World: c.World, FallbackAfter: fallbackAfter, Grace: c.Grace}
	for _, t := range c.Transports {
		if t != UDP && t != WebSocket && t != WebTransport {
			return plan, fmt.Errorf("there is no transport %q; choose from udp, websocket and webtransport", t)
		}
		plan.Transports = append(plan.Transports, string(t))
	}
	if len(plan.Transports) == 0 {
		plan.Transports = []string{string(UDP), string(WebSocket)}
	}
	plan.Entrances = append([]string{address}, c.Entrances...)
	for _, entrance := range plan.Entrances {
		base, err := parseServer(entrance)
		if err != nil {
			return plan, err
		}
		plan.World = cmp.Or(plan.World, base.Query().Get("world"))
	}
	return plan, nil
}

// Update hands the client what has arrived, and updates it. It never waits. An
// error is final: a [*client.Disconnect] that could not be resumed from, or a fault
// in the rules.
func (c *Conn) Update() error {
	c.network.deliver()
	return c.journey.Update(time.Since(c.network.epoch))
}

// Next returns the latest time for the next call of Update, for a loop that has no
// frame rate of its own.
func (c *Conn) Next() time.Time { return c.network.epoch.Add(c.journey.Next()) }

// Transport returns the one in use, or nothing between two connections.
func (c *Conn) Transport() Transport {
	if line := c.journey.Line(); line != nil {
		return Transport(line.Transport)
	}
	return ""
}

// Resuming returns why the connection dropped, until the client plays again. It is
// otherwise nil.
func (c *Conn) Resuming() *client.Disconnect { return c.journey.Resuming() }

// Close leaves the game for good, and frees the sockets. It is needed after an
// error too.
func (c *Conn) Close() error {
	c.journey.Close()
	c.network.closing.Wait()
	return nil
}

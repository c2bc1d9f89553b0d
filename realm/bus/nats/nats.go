// Package nats lets the nodes of a realm talk through core NATS.
//
// The URL is nats://HOST:PORT, or tls://HOST:PORT to insist on TLS. It may list the servers
// of a cluster, with commas between them. Credentials go before the host, as USER:PASSWORD@
// or TOKEN@, and files after the last server:
//
//	?creds=FILE           a user's JWT and key
//	?ca=FILE              the authority that signed the server's certificate
//	?cert=FILE&key=FILE   this node's own certificate
//
// A realm's subjects begin with "foretick." and its name.
package nats

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/foretick/foretick/realm/bus"
)

// Driver opens a bus by a nats:// or tls:// URL.
var Driver = bus.Driver{
	Name:  "NATS",
	Takes: func(url string) bool { return strings.HasPrefix(url, "nats://") || strings.HasPrefix(url, "tls://") },
	Open:  open,
}

// queued is how many messages may wait for a slow connection before more are dropped.
const queued = 4096

type connection struct {
	conn   *nats.Conn
	prefix string
	// outbox keeps Publish from waiting, as the client does when its socket is full.
	outbox  chan *nats.Msg
	closing chan struct{}
	close   func()
}

func open(_ context.Context, address string, options bus.Options) (bus.Bus, error) {
	servers, hosts, settings, err := parse(address)
	if err != nil {
		return nil, err
	}
	conn, err := nats.Connect(servers, append(settings, behaviour(options.Logger)...)...)
	if err != nil {
		return nil, fmt.Errorf("the bus at %s: %w", hosts, err)
	}
	c := &connection{conn: conn, prefix: "foretick." + options.Realm + ".", outbox: make(chan *nats.Msg, queued), closing: make(chan struct{})}
	var sender sync.WaitGroup
	sender.Go(c.send)
	c.close = sync.OnceFunc(func() {
		close(c.closing)
		sender.Wait()
		conn.Close()
	})
	return c, nil
}

// parse returns the servers for the client, and their hosts alone for messages.
func parse(address string) (servers, hosts string, settings []nats.Option, err error) {
	// In a URL that is not well formed, nothing says which part is the password.
	malformed := errors.New("the bus's URL is not well formed: write nats://USER:PASSWORD@HOST:PORT, with percent escapes in the password")
	servers, query, _ := strings.Cut(address, "?")
	var names []string
	for server := range strings.SplitSeq(servers, ",") {
		parsed, err := url.Parse(server)
		if err != nil || parsed.Host == "" || len(parsed.Path) > 1 || parsed.Fragment != "" {
			return "", "", nil, malformed
		}
		names = append(names, parsed.Host)
	}
	files, err := url.ParseQuery(query)
	if err != nil {
		return "", "", nil, malformed
	}
	for name := range files {
		switch name {
		case "creds":
			settings = append(settings, nats.UserCredentials(files.Get(name)))
		case "ca":
			settings = append(settings, nats.RootCAs(files.Get(name)))
		case "cert", "key":
			settings = append(settings, nats.ClientCert(files.Get("cert"), files.Get("key")))
		default:
			return "", "", nil, errors.New("after ? the bus's URL takes only creds, ca, cert and key")
		}
	}
	return servers, strings.Join(names, ","), settings, nil
}

func behaviour(log *slog.Logger) []nats.Option {
	return []nats.Option{
		nats.Name("foretick"),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500 * time.Millisecond),
		nats.ReconnectBufSize(-1), // chat that has waited out an outage is stale
		nats.PingInterval(5 * time.Second),
		nats.FlusherTimeout(2 * time.Second),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("the bus is lost, so topics have stopped", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("the bus is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("the bus reports an error", "error", err)
		}),
	}
}

func (c *connection) Publish(subject string, message []byte) {
	select {
	case c.outbox <- &nats.Msg{Subject: c.prefix + subject, Data: message}:
	default:
	}
}

// send passes on what is published, and spends up to a second on what is left at the end.
func (c *connection) send() {
	for {
		select {
		case message := <-c.outbox:
			_ = c.conn.PublishMsg(message) // a bus may lose messages, and an outage is logged
		case <-c.closing:
			for deadline := time.Now().Add(time.Second); len(c.outbox) > 0 && time.Now().Before(deadline); {
				_ = c.conn.PublishMsg(<-c.outbox) // likewise
			}
			return
		}
	}
}

func (c *connection) Subscribe(subject string, receive func(message []byte)) error {
	_, err := c.conn.Subscribe(c.prefix+subject, func(m *nats.Msg) { receive(m.Data) })
	if err != nil || !c.conn.IsConnected() { // it subscribes again when it reconnects
		return err
	}
	return c.conn.Flush()
}

func (c *connection) Close() error {
	c.close()
	return nil
}

package host

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
	"github.com/foretick/foretick/transport/websocket"
	"github.com/foretick/foretick/transport/webtransport"
)

// off is the address that turns a listener off.
const off = "off"

type listenFlags struct {
	HTTP      string `default:"127.0.0.1:8080" help:"Where to serve the page and WebSocket. Port 0 picks a free one, and \":8080\" is every address."`
	UDP       string `placeholder:"ADDR" help:"Where to take native clients, or \"off\". The default is the HTTP address."`
	UDPPublic string `placeholder:"ADDR" help:"The UDP address that clients are told to use, behind NAT or a relay."`
	WT        string `name:"wt" placeholder:"ADDR" help:"Where to take WebTransport, or \"off\". The default is the next port after HTTP's."`
	WTPublic  string `name:"wt-public" placeholder:"ADDR" help:"The WebTransport address that clients are told to use."`
	Admin     string `placeholder:"ADDR" help:"Serve metrics and profiles here. Without it they are served only if the HTTP address is loopback."`

	TLSCert   string         `and:"tls" placeholder:"FILE" help:"Certificate chain for HTTPS and WebTransport, reloaded when it changes."`
	TLSKey    string         `and:"tls" placeholder:"FILE" help:"The certificate's key."`
	Origins   []string       `placeholder:"URL" help:"Other sites whose pages may connect, such as https://example.com."`
	Proxies   []netip.Prefix `placeholder:"CIDR" help:"Reverse proxies, besides loopback, whose X-Forwarded-For is believed."`
	AssetsURL string         `placeholder:"URL" help:"A CDN in front of this server, from which clients fetch the game's assets."`
	NoPage    bool           `help:"Do not build or serve the browser client."`
}

// public reports whether the flags let another machine reach a world.
func (f *listenFlags) public() bool {
	return slices.ContainsFunc([]string{f.HTTP, f.UDP, f.WT, f.UDPPublic, f.WTPublic}, func(address string) bool {
		host, _, err := net.SplitHostPort(address)
		return err == nil && !isLoopback(host)
	})
}

// sockets holds a process's sockets, which all its worlds share.
type sockets struct {
	flags *listenFlags
	log   *slog.Logger
	hub   *transport.Hub
	// peers are the other nodes of a realm, whose pages may connect.
	peers originSet

	http, admin net.Listener
	// tls is nil without certificate files. WebTransport then uses selfSigned.
	tls        *tls.Config
	selfSigned webtransport.DevCertificate

	websocket    *websocket.Handler
	udp          *udp.Listener          // nil if off
	webtransport *webtransport.Listener // nil if off
}

// listen opens every socket, or none.
func listen(flags *listenFlags, limits transport.Limits, log *slog.Logger) (*sockets, error) {
	s := &sockets{flags: flags, log: log}
	err := cmp.Or(checkPublic("--udp-public", flags.UDPPublic), checkPublic("--wt-public", flags.WTPublic), checkAssetsURL(flags.AssetsURL), s.loadCertificate())
	if err == nil {
		err = s.open(limits)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func checkPublic(flag, address string) error {
	host, port, _ := net.SplitHostPort(address) // both are empty after an error
	if number, err := strconv.ParseUint(port, 10, 16); address != "" && (host == "" || err != nil || number == 0) {
		return fmt.Errorf("%s must be a host and a port, such as play.example.com:8080, not %q", flag, address)
	}
	return nil
}

func (s *sockets) loadCertificate() error {
	if s.flags.TLSCert == "" {
		return nil
	}
	files, err := webtransport.LoadCertificateFiles(s.flags.TLSCert, s.flags.TLSKey, func(err error) {
		if err != nil {
			s.log.Error("the certificate changed, but the last one stays in use", "error", err)
			return
		}
		s.log.Info("certificate reloaded")
	})
	if err != nil {
		return fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	s.tls = &tls.Config{GetCertificate: files.GetCertificate, MinVersion: tls.VersionTLS12}
	return nil
}

func (s *sockets) open(limits transport.Limits) (err error) {
	if s.http, err = net.Listen("tcp", s.flags.HTTP); err != nil {
		return listenError("--http", s.flags.HTTP, err)
	}
	if s.flags.Admin != "" {
		if s.admin, err = net.Listen("tcp", s.flags.Admin); err != nil {
			return listenError("--admin", s.flags.Admin, err)
		}
	}
	if s.hub, err = transport.NewHub(transport.Config{Limits: limits, Origins: s.origins(), AllowsOrigin: s.peers.has}); err != nil {
		return fmt.Errorf("--origins: %w", err)
	}
	s.websocket = websocket.NewHandler(s.hub)

	err = s.listenBeside("--udp", s.flags.UDP, 0, func(address string) (err error) {
		s.udp, err = udp.Listen(s.hub, address, udp.GenerateKey())
		return err
	})
	if err != nil {
		return err
	}
	config := webtransport.Config{GetCertificate: s.selfSigned.GetCertificate, PagePort: int(s.address().Port())}
	if s.tls != nil {
		config.GetCertificate = s.tls.GetCertificate
	}
	return s.listenBeside("--wt", s.flags.WT, 1, func(address string) (err error) {
		s.webtransport, err = webtransport.Listen(s.hub, address, config)
		return err
	})
}

// listenBeside listens where a flag says, or else on the HTTP address with its port
// raised by offset. Any free port will do where no firewall can expect a fixed one.
func (s *sockets) listenBeside(flag, address string, offset int, listen func(address string) error) error {
	if address == off {
		return nil
	}
	if address != "" {
		return listenError(flag, address, listen(address))
	}
	host, port := s.address().Addr().String(), min(int(s.address().Port())+offset, math.MaxUint16)
	address = net.JoinHostPort(host, strconv.Itoa(port))
	err := listen(address)
	if _, asked, _ := net.SplitHostPort(s.flags.HTTP); err != nil && (asked == "0" || !s.public()) {
		err = listen(net.JoinHostPort(host, "0"))
	}
	return listenError(flag, address, err)
}

// listenError names the flag to change, and keeps only the system's reason.
func listenError(flag, address string, err error) error {
	if err == nil {
		return nil
	}
	if system, ok := errors.AsType[*os.SyscallError](err); ok {
		err = system.Err
	}
	return fmt.Errorf("cannot listen on %s: %w; choose another address with %s", address, err, flag)
}

// origins adds the other names of loopback, since a page opened as localhost is
// told to dial WebTransport by number.
func (s *sockets) origins() []string {
	var own []string
	for _, host := range []string{"localhost", "127.0.0.1", "[::1]"} {
		own = append(own, fmt.Sprintf("%s://%s:%d", s.scheme(), host, s.address().Port()))
	}
	return append(own, s.flags.Origins...)
}

// address returns the one that HTTP is bound to.
func (s *sockets) address() netip.AddrPort {
	bound := s.http.Addr().(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port())
}

func (s *sockets) public() bool { return !s.address().Addr().IsLoopback() }

func (s *sockets) scheme() string {
	if s.tls != nil {
		return "https"
	}
	return "http"
}

// url returns where the page is, as seen from this machine.
func (s *sockets) url() string {
	return s.scheme() + "://" + reachable(s.address(), "127.0.0.1") + "/"
}

// reachable names a bound address. One that is bound everywhere takes a given host.
func reachable(bound netip.AddrPort, host string) string {
	if !bound.Addr().IsUnspecified() {
		host = bound.Addr().Unmap().String()
	}
	return net.JoinHostPort(host, strconv.Itoa(int(bound.Port())))
}

// close sends what is queued and frees the sockets.
func (s *sockets) close() {
	var err error
	if s.udp != nil {
		err = errors.Join(err, s.udp.Close())
	}
	if s.webtransport != nil {
		err = errors.Join(err, s.webtransport.Close())
	}
	if s.websocket != nil {
		err = errors.Join(err, s.websocket.Close())
	}
	for _, listener := range []net.Listener{s.http, s.admin} {
		if listener != nil {
			_ = listener.Close() // its HTTP server, if it got one, has closed it already
		}
	}
	if err != nil {
		s.log.Warn("a socket did not close cleanly", "error", err)
	}
}

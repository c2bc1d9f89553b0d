package host

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host/native"
)

// Server is a game's server inside another program, such as a native client that plays off
// line or that its friends join.
type Server struct {
	url   string
	stop  context.CancelFunc
	ended chan struct{}
	err   error
}

// Start runs the serve command in the background, and returns once it takes players. The
// arguments are that command's flags. Unless they say otherwise, it listens on a free port of
// loopback and has no page. The end of ctx stands for a signal to stop.
func Start(ctx context.Context, app App, args []string, log io.Writer) (*Server, error) {
	ctx, stop := context.WithCancel(ctx)
	s, running := &Server{stop: stop, ended: make(chan struct{})}, make(chan string, 1)
	p := &program{app: app, stdout: io.Discard, stderr: log, source: callerDir(), running: func(url string) { running <- url }}
	go func() {
		defer close(s.ended)
		defer stop()
		s.err = p.run(ctx, append([]string{"serve", "--http", "127.0.0.1:0", "--no-page"}, args...))
	}()
	select {
	case s.url = <-running:
		return s, nil
	case <-s.ended:
		return nil, cmp.Or(s.err, errors.New("the server stopped before it took players"))
	}
}

// URL returns where clients on this machine reach it.
func (s *Server) URL() string { return s.url }

// Join has a client in this process ask to join, as [native.Dial] does. It is admitted by the
// same rules as any client on this machine.
func (s *Server) Join(ctx context.Context, c *client.Client, config native.Config) (*native.Conn, error) {
	return native.Dial(ctx, s.url, c, config)
}

// Stop saves and closes the worlds, and returns what the server ended with.
func (s *Server) Stop() error {
	s.stop()
	<-s.ended
	return s.err
}

package host

import (
	"context"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/tool/page"
)

// pagePatience is how long a request waits for a page that is being built.
const pagePatience = 20 * time.Second

// openPage builds the page in the background, so that native clients and health
// checks need not wait for it, and go on being served if it fails.
func (p *program) openPage(ctx context.Context, sockets *sockets, background *sync.WaitGroup) http.Handler {
	if sockets.flags.NoPage {
		return refuse(http.StatusNotFound, "This server was started with --no-page.")
	}
	pending := &pendingPage{built: make(chan struct{})}
	background.Go(func() {
		defer close(pending.built)
		var err error
		if pending.handler, err = page.Open(ctx, p.pageSource(), p.stderr); err == nil {
			return
		}
		pending.handler = refuse(http.StatusServiceUnavailable, "The page could not be built. The server's log says why.")
		if ctx.Err() == nil {
			sockets.log.Error("there is no page, so only native clients can join", "error", err)
		}
	})
	return pending
}

func (p *program) pageSource() page.Source {
	source := page.Source{Name: p.app.Name, Files: p.app.Page, Dir: p.source}
	if info, ok := debug.ReadBuildInfo(); ok {
		source.Package = info.Path
	}
	return source
}

// pendingPage holds requests until it has been built.
type pendingPage struct {
	built   chan struct{}
	handler http.Handler
}

func (p *pendingPage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case <-p.built:
		p.handler.ServeHTTP(w, r)
	case <-r.Context().Done():
	case <-time.After(pagePatience):
		w.Header().Set("Refresh", "1")
		http.Error(w, "The page is still being built, and will load by itself.", http.StatusServiceUnavailable)
	}
}

func refuse(status int, reason string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, reason, status) })
}

package host

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/server"
)

const playbackPath = "/playback"

// watch serves the page, and a world that plays a recording to whoever opens it.
func (c *replayCommand) watch(ctx context.Context, p *program, playback *server.Playback) error {
	playback.AwaitSpectator, playback.Loop = true, true
	if c.Tick != nil {
		playback.Paused = true
		if err := playback.Seek(foretick.Tick(*c.Tick)); err != nil {
			return err
		}
	}
	log := slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	sockets, err := listen(&c.Listen, new(limitFlags).transport(), log)
	if err != nil {
		return err
	}
	defer sockets.close()
	if sockets.public() {
		log.Warn("anyone who can reach this address can watch and control the recording")
	}
	endpoint, err := sockets.hub.Open(defaultWorld)
	if err != nil {
		return err
	}
	w := newWorld(defaultWorld, playback.Server, endpoint, log)
	service := newService(sockets, fixedWorlds{w}, func(netip.Addr) bool { return true })
	remote := &remote{playback: playback, sockets: sockets}
	w.turn, service.playback = &remote.turn, playbackPath
	service.routes.HandleFunc("GET "+playbackPath, remote.serve)
	service.routes.HandleFunc("POST "+playbackPath, remote.serve)
	return service.serve(ctx, p)
}

// remote controls a playback over HTTP.
type remote struct {
	sockets *sockets
	// turn is held by whoever uses the playback's server.
	turn     sync.Mutex
	playback *server.Playback
}

type playbackOrder struct {
	Paused *bool  `json:"paused"`
	Step   int32  `json:"step"`
	Seek   *int64 `json:"seek"`
}

type playbackState struct {
	Tick   foretick.Tick `json:"tick"`
	First  foretick.Tick `json:"first"`
	Last   foretick.Tick `json:"last"`
	Rate   sim.Rate      `json:"rate"`
	Paused bool          `json:"paused"`
}

func (m *remote) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if origin := r.Header.Get("Origin"); origin != "" && m.sockets.hub.CheckOrigin(origin, r.Host) != nil {
		http.Error(w, "pages from this origin may not control the recording: see --origins", http.StatusForbidden)
		return
	}
	var order playbackOrder
	if r.Method == http.MethodPost {
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&order); err != nil {
			http.Error(w, `send {"paused":true}, {"step":1} or {"seek":100}: `+err.Error(), http.StatusBadRequest)
			return
		}
	}
	state, err := m.obey(order)
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(state) // it fails only if the asker has gone
}

// obey carries out an order. A step pauses, and both it and a seek stop at the ends.
func (m *remote) obey(order playbackOrder) (playbackState, error) {
	m.turn.Lock()
	defer m.turn.Unlock()
	p := m.playback
	if order.Paused != nil {
		p.Paused = *order.Paused
	}
	var err error
	if order.Seek != nil {
		err = p.Seek(m.clamp(int64(foretick.Tick(*order.Seek).Sub(p.First()))))
	}
	if now := p.Server.World().Tick(); order.Step != 0 {
		p.Paused = true
		if to := m.clamp(int64(now.Sub(p.First())) + int64(order.Step)); to.Before(now) {
			err = errors.Join(err, p.Seek(to))
		} else {
			err = errors.Join(err, p.Advance(to))
		}
	}
	w := (*sim.World)(p.Server.World())
	return playbackState{w.Tick(), p.First(), p.Last(), w.Setup().Rate, p.Paused}, err
}

// clamp returns the recording's tick that is nearest to some ticks after its first.
func (m *remote) clamp(after int64) foretick.Tick {
	first, last := m.playback.First(), m.playback.Last()
	return first.Add(foretick.Ticks(min(max(after, 0), int64(last.Sub(first)))))
}

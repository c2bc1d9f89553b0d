package client

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
)

// untypedAccess lets a page or another language in, through [untyped.Of].
type untypedAccess = untyped.Access

// untypedClient is the client as an [untyped.Client].
type untypedClient Client

func (u *untypedClient) SetInput(id sim.EntityID, t *sim.Type, v sim.Value) error {
	return (*Client)(u).setInput(id, t, func(held sim.Value) { held.Set(v) })
}

func (u *untypedClient) Send(m *sim.Message, v sim.Value) error {
	if u.status < Synchronising {
		return ErrNotJoined
	}
	if u.config.Spectate {
		return errSpectator
	}
	if err := m.FromClient(); err != nil {
		return err
	}
	if err := v.Quantize(nil); err != nil {
		return err
	}
	protocol.WriteGameMessage(&u.block, m, v)
	u.link.WriteBulk(u.block.Bytes())
	return nil
}

func (u *untypedClient) OnNotice(listen func(*untyped.Notice)) {
	u.events.listeners = append(u.events.listeners, listen)
}

func (u *untypedClient) OnKillCam(listen func(*untyped.Notice)) {
	u.killCamListeners = append(u.killCamListeners, listen)
}

func (u *untypedClient) KindInKillCamAt(i int) *sim.Kind { return u.killCam.drawn.Entities[i].kind }

func (u *untypedClient) OnMessage(receive func(*sim.Message, sim.Value)) {
	u.receivers = append(u.receivers, receive)
}

func (u *untypedClient) KindAt(i int) *sim.Kind { return u.view.Entities[i].kind }

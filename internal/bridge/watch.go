package bridge

import (
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/untyped"
)

// Spectate has the client watch, and not play. It comes before Start.
func (b *Bridge) Spectate() { b.spectate = true }

// reportSpectating gives the server's terms, and whom the view follows if there is one.
func (b *Bridge) reportSpectating(view *client.View) {
	terms, ok := b.client.Spectating()
	if !ok {
		return
	}
	r := &b.report
	defer r.end(r.section(tagSpectating))
	r.add(float64(view.Following), float64(view.Viewpoint), terms.Delay.Seconds())
	r.flag(terms.FreeCamera)
}

// reportKillCam describes the kill cam, if one is playing, and then its entities.
func (b *Bridge) reportKillCam() {
	cam := b.client.KillCam()
	if cam == nil {
		return
	}
	r := &b.report
	head := r.section(tagKillCam)
	r.add(float64(cam.Following), float64(cam.Viewpoint), float64(cam.Moment))
	r.flag(cam.Holding)
	r.add(cam.Progress, cam.Time.Since(cam.Time.Tick)+float64(cam.Time.Tick), cam.Predicted.Since(cam.Predicted.Tick)+float64(cam.Predicted.Tick))
	r.end(head)
	for i, e := range cam.Entities {
		b.reportEntity(tagKillCamEntity, e, b.untyped.KindInKillCamAt(i), BlendedStates)
	}
}

func (b *Bridge) noteKillCamEvent(e *untyped.Notice) { b.noteNotice(tagKillCamEvent, e) }

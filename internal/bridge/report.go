package bridge

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
)

// A report is the status, the player, the progress and the figures, and then sections. Each
// section is a tag and a block, so that a reader can skip it.
const (
	tagEnded = iota
	tagRoster
	tagEvent
	tagMessage
	tagExplanation
	tagEntity
	tagWhereabouts
	tagTravel
	tagDial
	tagHangup
	tagFetch
	tagOwner
	tagRollback
	tagSpectating
	tagKillCam
	tagKillCamEntity
	tagKillCamEvent
)

// Update runs the client, and reports what happened since the last call and, if
// asked to draw, the view. The result is good until the next call.
func (b *Bridge) Update(now time.Duration, draw bool) []float64 {
	end, detail := b.journey.Update(now), NoEntities
	if draw {
		detail = VerifiedStates
	}
	return b.Report(end, b.journeyWhereabouts(), detail)
}

// Detail says how much of the view a report holds.
type Detail uint8

// Each holds all that the one before does.
const (
	NoEntities Detail = iota
	BlendedStates
	VerifiedStates
)

var noView client.View

// Backlog returns how many numbers of news wait for the next report.
func (b *Bridge) Backlog() int { return len(b.news) }

// Report is the second half of Update, for a front end that has not called Join and
// updates the client in some other way. End is the error that has stopped that, if any.
func (b *Bridge) Report(end error, where Whereabouts, detail Detail) []float64 {
	r := &b.report
	*r = (*r)[:0]
	progress := b.client.Progress()
	r.add(float64(b.client.Status()), float64(b.client.Player()), float64(progress.Loaded), float64(progress.Total))
	for _, f := range b.figures() {
		r.add(f.value)
	}
	b.reportWhereabouts(where)
	b.reportRoster()
	view := &noView
	if detail > NoEntities {
		view = b.client.View() // which can itself make news
	}
	r.add(b.news...)
	b.news = b.news[:0]
	if end != nil {
		b.reportEnd(end)
	}
	for i, e := range view.Entities {
		b.reportEntity(tagEntity, e, b.untyped.KindAt(i), detail)
	}
	b.reportSpectating(view)
	if detail > NoEntities {
		b.reportKillCam()
	}
	return *r
}

func (b *Bridge) names() []float64 {
	var n numbers
	list(&n, b.rules.Kinds, func(k *sim.Kind) string { return k.Name })
	list(&n, b.rules.Events, func(e *sim.Event) string { return e.Name })
	list(&n, b.rules.Messages, func(m *sim.Message) string { return m.Name })
	figures := b.figures()
	list(&n, figures[:], func(f figure) string { return f.name })
	b.report = n
	return n
}

func list[T any](n *numbers, items []T, name func(T) string) {
	n.add(float64(len(items)))
	for _, item := range items {
		n.text(name(item))
	}
}

type figure struct {
	name  string
	value float64
}

// figures fills the front end's Stats, by its names.
func (b *Bridge) figures() [23]figure {
	s, rate := b.client.Stats(), float64(b.rules.Rate)
	if w := b.client.World(); w != nil {
		rate = float64((*sim.World)(w).Setup().Rate)
	}
	return [...]figure{
		{"tickRate", rate},
		{"predictedTick", float64(s.Predicted)},
		{"verifiedTick", float64(s.Verified)},
		{"lead", float64(s.Lead)},
		{"interpolationDelay", s.InterpolationDelay},
		{"rtt", s.RTT.Seconds() * 1000},
		{"jitter", s.Jitter.Seconds() * 1000},
		{"lossUp", s.LossUp},
		{"lossDown", s.LossDown},
		{"ticks", float64(s.Ticks)},
		{"replayedTicks", float64(s.ReplayedTicks)},
		{"corrections", float64(s.Corrections)},
		{"rollbacks", float64(s.Rollbacks)},
		{"softCorrections", float64(s.SoftCorrections)},
		{"resyncs", float64(s.Resyncs)},
		{"doubleTicks", float64(s.DoubleTicks)},
		{"pauses", float64(s.Pauses)},
		{"bytesIn", float64(s.BytesIn)},
		{"bytesOut", float64(s.BytesOut)},
		{"badDatagrams", float64(s.BadDatagrams)},
		{"missingBaselines", float64(s.MissingBaselines)},
		{"visible", float64(s.Visible)},
		{"viewTime", float64(s.View.Tick) + s.View.Since(s.View.Tick)},
	}
}

func (b *Bridge) reportEnd(err error) {
	end, ok := errors.AsType[*client.Disconnect](err)
	if !ok {
		end = &client.Disconnect{Reason: "fault", Message: err.Error()}
	}
	r := &b.report
	defer r.end(r.section(tagEnded))
	r.text(string(end.Reason))
	r.text(end.Message)
}

// reportRoster lists the players if they have changed.
func (b *Bridge) reportRoster() {
	w := b.client.World()
	if w == nil || b.rosterIs(w) {
		return
	}
	b.roster = slices.AppendSeq(b.roster[:0], w.Players())
	r := &b.report
	defer r.end(r.section(tagRoster))
	r.add(float64(len(b.roster)))
	for _, p := range b.roster {
		r.add(float64(p.ID), float64(p.Team))
		r.text(p.Name)
	}
}

func (b *Bridge) rosterIs(w *foretick.World) bool {
	count := 0
	for p := range w.Players() {
		if count == len(b.roster) || b.roster[count] != p {
			return false
		}
		count++
	}
	return count == len(b.roster)
}

func (b *Bridge) reportEntity(tag float64, e *client.Entity, kind *sim.Kind, detail Detail) {
	r := &b.report
	defer r.end(r.section(tag))
	r.add(float64(kind.Index), float64(e.ID), float64(e.Owner), float64(e.Driver), float64(e.Team), float64(e.Policy))
	r.pose(e.Pose)
	state := r.block()
	*r = kind.Flatten(*r, e.State)
	r.end(state)
	if detail == VerifiedStates && e.Verified != nil {
		r.pose(e.VerifiedPose)
		*r = kind.Flatten(*r, e.Verified)
	}
}

func (b *Bridge) noteEvent(e *untyped.Notice) { b.noteNotice(tagEvent, e) }

func (b *Bridge) noteNotice(tag float64, e *untyped.Notice) {
	n := &b.news
	defer n.end(n.section(tag))
	n.add(float64(e.Event.Index), float64(e.Stage), float64(e.Entity), float64(e.Tick), float64(e.Serial))
	if e.Stage == untyped.Overheard {
		n.add(e.Place.X, e.Place.Y, e.Place.Z)
	}
	*n = e.Value.Flatten(*n)
}

func (b *Bridge) noteMessage(m *sim.Message, v sim.Value) {
	n := &b.news
	defer n.end(n.section(tagMessage))
	n.add(float64(m.Index))
	*n = v.Flatten(*n)
}

func (b *Bridge) noteExplanation(e client.Explanation) {
	if b.explain != nil {
		b.explain(e)
	}
	n := &b.news
	defer n.end(n.section(tagExplanation))
	n.add(float64(e.Tick), float64(e.Entity), e.Distance)
	n.flag(e.Own)
	n.text(e.Kind)
	n.text(string(e.Cause))
	n.add(float64(len(e.Fields)))
	for _, f := range e.Fields {
		n.text(e.Label(f.Field))
		n.text(f.A)
		n.text(f.B)
	}
	for _, f := range e.Fields {
		n.text(f.Field) // only a page reads this far
	}
}

package client

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Cause is why a prediction was wrong.
type Cause string

const (
	// CauseInput is an input that reached the server late or never, or another
	// player's input that was guessed wrongly.
	CauseInput Cause = "input"
	// CauseWorld is a change made by the server or by another entity, or something
	// that the rules looked at and that a client cannot know exactly.
	CauseWorld Cause = "world"
	// CauseRules means that the rules gave two results from the same state and
	// input. It is a bug in the game, which the lab's sync test can locate.
	CauseRules Cause = "rules"
)

// Explanation describes one wrong prediction of one entity.
type Explanation struct {
	// Tick is the verified tick on which the difference showed.
	Tick   foretick.Tick
	Entity foretick.EntityID
	Kind   string
	// Own means that the player owns or drives the entity.
	Own   bool
	Cause Cause
	// Fields holds each field that differs, with A as predicted and B as verified.
	// What the engine keeps about an entity is in brackets, such as "(exists)".
	Fields []wire.Difference
	// Labels holds what the kind calls some of those, by their paths. See [Explanation.Label].
	Labels map[string]string
	// Distance is how far the predicted pose was from the verified one.
	Distance float64
}

// Label returns what the kind calls a field, such as "run_speed", or else the field's path.
func (x Explanation) Label(path string) string { return cmp.Or(x.Labels[path], path) }

func (x Explanation) String() string {
	kind := x.Kind
	if kind == "player" {
		kind = "player entity" // or its id would be taken for a player's
	}
	var b strings.Builder
	fmt.Fprintf(&b, "tick %d, %s %d: %s", x.Tick, kind, x.Entity, x.Cause.describe())
	for _, f := range x.Fields {
		fmt.Fprintf(&b, "; %s predicted %s, verified %s", x.Label(f.Field), f.A, f.B)
	}
	return b.String()
}

func (c Cause) describe() string {
	switch c {
	case CauseInput:
		return "an input was late, lost or guessed wrongly"
	case CauseWorld:
		return "the server or another entity changed the outcome"
	case CauseRules:
		return "the rules gave two results from the same state and input"
	}
	return string(c)
}

// SetExplain replaces [Config.Explain]. Explanations start a round trip later, when
// the server has heard, and with nil they stop at once.
func (c *Client) SetExplain(explain func(Explanation)) { c.config.Explain = explain }

// explainer is what a connection keeps in order to explain.
type explainer struct {
	// asked means that the server has been asked for its summaries.
	// It is answered once one has come.
	asked, answered bool
	// found holds the explanations of the reconciliation under way.
	found []finding
	// missed is the latest stretch in which the server ran an entity with other
	// inputs than this client did.
	missed stretch
}

// stretch is the ticks after from, through to.
type stretch struct{ from, to sim.Tick }

// finding is an explanation whose cause may yet be revised.
type finding struct {
	Explanation
	entity *entity
	since  sim.Tick
}

// evidence is what a client keeps about one entity in order to explain.
type evidence struct {
	// notes is a ring that describes the newest prediction of each tick.
	notes []note
	// summary came with the entity's newest state.
	summary protocol.Summary
	// anchor is the state that was compared last, if its summary is not absent.
	anchor struct {
		tick    sim.Tick
		sum     uint64
		summary protocol.Summary
	}
	cause Cause // of its last correction
}

type note struct {
	tick          sim.Tick
	used          bool
	input         uint32
	moved, looked bool
	// start and end are checksums of the states before and after.
	start, end uint64
}

func (v *evidence) note(t sim.Tick) *note { return &v.notes[int(t)&(len(v.notes)-1)] }

// askForSummaries tells the server when explanations have been turned on or off. It
// waits for a frame, since a server that is still loading the player takes no such message.
func (c *Client) askForSummaries() {
	wanted := c.config.Explain != nil
	if !c.frames.any || wanted == c.explainer.asked {
		return
	}
	c.explainer = explainer{asked: wanted}
	protocol.StartMessage(&c.block, protocol.SubjectExplain)
	c.block.Bool(wanted)
	c.link.Write(c.block.Bytes())
	for _, e := range c.entities {
		e.Watch, e.evidence = nil, nil
	}
}

// investigate starts to keep evidence on an entity, if explanations are on.
func (c *Client) investigate(e *entity) bool {
	if c.explainer.asked && e.evidence == nil {
		e.Watch, e.evidence = sim.NewWatch(e.Kind), &evidence{notes: make([]note, c.depth())}
	}
	return c.explainer.asked
}

// takeSummary keeps the summary that came with an entity's newest state.
func (c *Client) takeSummary(e *entity, t sim.Tick, a protocol.Summary) {
	if (!e.confirmed() || t.After(e.newest)) && c.investigate(e) {
		e.evidence.summary = a
		c.explainer.answered = c.explainer.answered || a.Watched > 1
	}
}

// takeNote describes the tick that an entity has just been predicted through.
func (c *Client) takeNote(e *entity, saved *sim.Snapshot) {
	if e.evidence == nil {
		return
	}
	n := e.evidence.note(saved.Tick)
	*n = note{tick: saved.Tick, used: true, input: e.Watch.Input, moved: e.Watch.Moved, looked: e.Watch.Looked, end: c.checksum(saved)}
	if before := e.Simulated.At(saved.Tick.Add(-1)); before != nil {
		n.start = c.checksum(before)
	}
}

func (c *Client) checksum(s *sim.Snapshot) uint64 { return sim.Checksum(&c.block, s, wire.Owner) }

// examine explains an entity's newest state if it is not as predicted, and makes
// it the anchor from which the next is explained.
func (c *Client) examine(e *entity, predicted, verified *sim.Snapshot) {
	v := e.evidence
	if v == nil {
		return
	}
	since := stretch{v.anchor.tick, verified.Tick}
	cause := c.causeOf(v, since, predicted)
	switch {
	case predicted == nil:
	case !predicted.Alive:
		c.explainExistence(e, verified.Tick, true)
	case !sim.Same(predicted, verified, wire.Owner):
		x := c.explanation(e, verified.Tick, cause)
		x.Fields, x.Distance = sim.Differences(predicted, verified, wire.Owner), distance(e.Kind, predicted, verified)
		x.Labels = c.labels(e.Kind, x.Fields)
		c.explainer.found = append(c.explainer.found, finding{x, e, since.from})
	}
	v.anchor.tick, v.anchor.sum, v.anchor.summary = verified.Tick, c.checksum(verified), v.summary
}

func (c *Client) labels(k *sim.Kind, fields []wire.Difference) map[string]string {
	if k.Label == nil {
		return nil
	}
	labels := map[string]string{}
	for _, f := range fields {
		if label := k.Label(c.world, f.Field); label != "" {
			labels[f.Field] = label
		}
	}
	return labels
}

// explainExistence explains a spawn or removal that only one side made.
func (c *Client) explainExistence(e *entity, t sim.Tick, exists bool) {
	if c.explainer.asked {
		x := c.explanation(e, t, "")
		x.Fields = []wire.Difference{{Field: "(exists)", A: fmt.Sprint(!exists), B: fmt.Sprint(exists)}}
		c.explainer.found = append(c.explainer.found, finding{x, e, t})
	}
}

func (c *Client) explanation(e *entity, t sim.Tick, cause Cause) Explanation {
	header := &e.Header
	if e.confirmed() {
		header = &e.latest().Header
	}
	return Explanation{Tick: t, Entity: e.ID, Kind: e.Kind.Name, Own: c.owns(header), Cause: cause}
}

func distance(k *sim.Kind, a, b *sim.Snapshot) float64 {
	if k.Pose == nil {
		return 0
	}
	from, to := k.Pose(a.State, sim.Time{Tick: a.Tick}), k.Pose(b.State, sim.Time{Tick: b.Tick})
	if from.Parent != to.Parent {
		return 0
	}
	return from.Position.Dist(to.Position)
}

// causeOf compares the server's summary of a stretch with this client's notes, and
// returns the cause of any difference at its end, or nothing if either has a gap.
// It blames the rules only when all else is known to have been equal.
func (c *Client) causeOf(v *evidence, s stretch, predicted *sim.Snapshot) Cause {
	length, theirs := s.to.Sub(s.from), v.summary
	if predicted == nil || !predicted.Alive || v.anchor.summary.Watched == 0 || length <= 0 || theirs.Watched <= length {
		return ""
	}
	var ours note
	unbroken, state := true, v.anchor.sum
	for t := s.from.Add(1); !t.After(s.to); t = t.Add(1) {
		n := v.note(t)
		if !n.used || n.tick != t {
			return ""
		}
		ours.input += n.input
		ours.moved, ours.looked = ours.moved || n.moved, ours.looked || n.looked
		unbroken, state = unbroken && n.start == state, n.end
	}
	missed, moved := theirs.Inputs-v.anchor.summary.Inputs != ours.input, theirs.Unmoved < length
	if missed {
		c.explainer.missed = s
	}
	switch {
	case moved && !ours.moved:
		return CauseWorld
	case missed:
		return CauseInput
	case !unbroken || state != c.checksum(predicted):
		// An error that was mended without a replay has left a trace.
		return cmp.Or(v.cause, CauseWorld)
	case moved || ours.moved || ours.looked || theirs.Unaware < length:
		return CauseWorld
	}
	return CauseRules
}

// explain settles the causes of what has been found, and reports them. It comes
// before the rollback, which would erase the wrong predictions.
func (c *Client) explain() {
	found := c.explainer.found
	c.explainer.found = found[:0]
	for _, f := range found {
		switch {
		case f.Cause == "":
			f.Cause = c.causeNear(f.Tick)
		case f.Cause == CauseWorld && c.isErratic(f.entity, stretch{f.since, f.Tick}):
			f.Cause = CauseRules
		}
		if v := f.entity.evidence; v != nil {
			v.cause = f.Cause
		}
		if c.config.Explain != nil && c.explainer.answered {
			c.config.Explain(f.Explanation)
		}
	}
}

// causeNear is the cause of a difference of which the server gives no summary,
// such as a spawn that it did not make: an input that went missing just then, or
// else the server's own decision.
func (c *Client) causeNear(t sim.Tick) Cause {
	if m := c.explainer.missed; m.from != m.to && t.After(m.from) && t.Sub(m.to) <= c.rate.Ticks(protocol.Lateness) {
		return CauseInput
	}
	return CauseWorld
}

// isErratic runs a stretch several times, and reports whether an entity's results differ.
// It detects faulty rules that also read other entities, which causeOf puts down to the world.
func (c *Client) isErratic(e *entity, s stretch) bool {
	const rehearsals = 3
	var first uint64
	for i := range rehearsals {
		var sum uint64
		c.rehearse(s, c.tick, func() {
			if e.Alive {
				sum = c.checksum(&sim.Snapshot{Header: e.Header, State: e.State})
			}
		})
		if i > 0 && sum != first {
			return true
		}
		first = sum
	}
	return false
}

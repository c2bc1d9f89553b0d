package lab

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/server"
)

// Report holds the figures of a run, counted since [Lab.Measure].
type Report struct {
	Players int     `json:"players"`
	Seconds float64 `json:"seconds"`

	// ClientTicks counts the ticks predicted, over all clients, replays left out.
	ClientTicks uint64 `json:"client_ticks"`
	// Corrections counts verified ticks on which a client's own state differed from
	// its prediction.
	Corrections     uint64 `json:"corrections"`
	Rollbacks       uint64 `json:"rollbacks"`
	SoftCorrections uint64 `json:"soft_corrections"`
	// LateInputs counts client ticks that the server ran without the real input.
	LateInputs uint64 `json:"late_inputs"`
	// InputWaitTicks is the mean time from an input's first arrival to its use.
	InputWaitTicks float64 `json:"input_wait_ticks"`
	// InterpolationDelayTicks is the mean time by which the view trails the newest
	// frame, and LeadTicks that by which the prediction leads it.
	InterpolationDelayTicks float64 `json:"interpolation_delay_ticks"`
	LeadTicks               float64 `json:"lead_ticks"`
	// WrongStates counts decoded states that differ from what the server published,
	// since the lab started. It is always 0.
	WrongStates uint64 `json:"wrong_states"`
	// MissedUpdates counts the ticks on which a client got no state for some changed
	// entity in its range, whether through loss, a budget or a lower rate. MissedStates
	// counts each such entity. A state may take a second and a round trip to come. At the
	// end of a run it has only as long as its link should take.
	MissedUpdates uint64 `json:"missed_updates"`
	MissedStates  uint64 `json:"missed_states"`
	// UpdatesDelivered counts the states of other entities that clients decoded and stored.
	UpdatesDelivered uint64 `json:"updates_delivered"`
	Resyncs          uint64 `json:"resyncs"`
	Disconnects      uint64 `json:"disconnects"`

	// The bytes are all of Foretick's, before encryption.
	DownBytesPerClientSecond float64 `json:"down_bytes_per_client_s"`
	UpBytesPerClientSecond   float64 `json:"up_bytes_per_client_s"`
	LargestDatagram          int     `json:"largest_datagram"`
	// MeanVisible counts the other entities in a client's view.
	MeanVisible         float64 `json:"mean_visible"`
	BytesPerVisibleTick float64 `json:"bytes_per_visible_tick"`
	// BytesPerUpdate is all bytes down, divided by UpdatesDelivered or else by one. Unlike
	// BytesPerVisibleTick, it does not fall when clients are starved.
	BytesPerUpdate float64 `json:"bytes_per_update"`
	// ServerMicrosPerClientTick is real time inside the server's state machine.
	ServerMicrosPerClientTick float64 `json:"server_us_per_client_tick"`

	// These four are zero without [Lab.Watch]. ClientMicrosP99 is the real time of a frame,
	// which receives, updates and draws, and RollbackMicrosP99 that of a rollback.
	ClientMicrosP99   float64 `json:"client_us_p99"`
	RollbackMicrosP99 float64 `json:"rollback_us_p99"`
	// DrawnJumpP99 is the part of an entity's drawn movement in a frame that its velocity
	// does not explain, and DrawnErrorP99 its distance from where the server had it at the
	// time drawn. Both are in metres, and leave out entities that rest where they should.
	DrawnJumpP99  float64 `json:"drawn_jump_p99_m"`
	DrawnErrorP99 float64 `json:"drawn_error_p99_m"`

	// StateHash covers every tick of the server's state since the lab started.
	StateHash string `json:"state_hash"`

	// Causes counts the wrong predictions of any entity by cause, and Explanations
	// holds the first few of each. Both are empty without [Lab.Explain].
	Causes       map[client.Cause]uint64 `json:"-"`
	Explanations []client.Explanation    `json:"-"`

	// Extra holds the game's own figures: see [Lab.Add] and [Lab.Max].
	Extra map[string]float64 `json:"-"`
}

// tally holds the counts of a measurement.
type tally struct {
	since  time.Duration
	tick   foretick.Tick // the last before the start
	server server.Stats  // at the start

	serverTime             time.Duration
	connTicks, visible     uint64
	disconnects, delivered uint64
	missed                 misses

	frameMicros, rollbackMicros histogram
	drawnJump, drawnError       histogram

	frames      uint64
	delay, lead float64

	causes       map[client.Cause]uint64
	explanations []client.Explanation

	extra map[string]float64
}

func (t *tally) sample(s client.Stats) {
	t.frames++
	t.delay += s.InterpolationDelay
	t.lead += float64(s.Lead)
}

// Measure starts the figures afresh.
func (l *Lab) Measure() {
	extra := map[string]float64{}
	for name := range l.tally.extra {
		extra[name] = 0
	}
	l.tally = tally{since: l.now, tick: l.audit.world.Tick(), server: l.Server.Stats(), extra: extra}
	for _, p := range l.players {
		p.base = p.Client.Stats()
	}
}

// Add adds to one of the game's own figures, which starts at zero.
func (l *Lab) Add(name string, amount float64) { l.tally.extra[name] += amount }

// Max raises one of the game's own figures to a value.
func (l *Lab) Max(name string, value float64) { l.tally.extra[name] = max(l.tally.extra[name], value) }

// Share has the report work out one of the game's own figures as one of them divided by
// another. It is zero while that other is.
func (l *Lab) Share(name, part, whole string) { l.shares = append(l.shares, share{name, part, whole}) }

type share struct{ name, part, whole string }

// Report returns the figures so far.
func (l *Lab) Report() Report {
	t, now := &l.tally, l.Server.Stats()
	period := l.audit.world.Setup().Rate.Period()
	clientSeconds := float64(t.connTicks) * period.Seconds()
	down := float64(now.BytesOut - t.server.BytesOut)
	missed := l.missed()
	r := Report{
		Players:                   len(l.players),
		Seconds:                   (l.now - t.since).Seconds(),
		LateInputs:                now.LateInputs - t.server.LateInputs,
		InputWaitTicks:            ratio(float64(now.InputWait-t.server.InputWait)/float64(period), float64(now.Inputs-t.server.Inputs)),
		InterpolationDelayTicks:   ratio(t.delay, float64(t.frames)),
		LeadTicks:                 ratio(t.lead, float64(t.frames)),
		WrongStates:               l.audit.wrong,
		MissedUpdates:             missed.updates,
		MissedStates:              missed.states,
		UpdatesDelivered:          t.delivered,
		Disconnects:               t.disconnects,
		DownBytesPerClientSecond:  ratio(down, clientSeconds),
		MeanVisible:               ratio(float64(t.visible), float64(t.connTicks)),
		BytesPerVisibleTick:       ratio(down, float64(t.visible)),
		BytesPerUpdate:            down / float64(max(t.delivered, 1)),
		ServerMicrosPerClientTick: ratio(micros(t.serverTime), float64(t.connTicks)),
		ClientMicrosP99:           t.frameMicros.p99(),
		RollbackMicrosP99:         t.rollbackMicros.p99(),
		DrawnJumpP99:              t.drawnJump.p99(),
		DrawnErrorP99:             t.drawnError.p99(),
		StateHash:                 fmt.Sprintf("%016x", l.audit.hash),
		Extra:                     maps.Clone(t.extra),
		Causes:                    maps.Clone(t.causes),
		Explanations:              slices.Clone(t.explanations),
	}
	for _, s := range l.shares {
		r.Extra[s.name] = ratio(r.Extra[s.part], r.Extra[s.whole])
	}
	var up uint64
	for _, p := range l.players {
		s := p.Client.Stats()
		r.ClientTicks += s.Ticks - p.base.Ticks
		r.Corrections += s.Corrections - p.base.Corrections
		r.Rollbacks += s.Rollbacks - p.base.Rollbacks
		r.SoftCorrections += s.SoftCorrections - p.base.SoftCorrections
		r.Resyncs += s.Resyncs - p.base.Resyncs
		r.LargestDatagram = max(r.LargestDatagram, p.largest)
		up += s.BytesOut - p.base.BytesOut
	}
	r.UpBytesPerClientSecond = ratio(float64(up), clientSeconds)
	return r
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

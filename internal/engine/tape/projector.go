package tape

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// The reasons for which a projector stops.
var (
	ErrFinished = errors.New("the kill cam has finished")
	ErrLost     = errors.New("the server has no memory for so long a delay")
)

// Stream is a client's reliable stream.
type Stream interface {
	WriteBulk(message []byte) link.Mark
	Before(link.Mark) int
}

// Projector plays the tape to one client.
type Projector struct {
	tape      *Tape
	out       Stream
	screening protocol.Screening
	// next is the tick to play, and sent heads the last that had anything to send.
	next sim.Tick
	sent protocol.Still
	pace pace
	// props are the entities of the last picture, in its order.
	props []prop

	// as is the watched player, or zero.
	as sim.PlayerID
	// A kill cam is shown to a player, with one lag throughout. At its moment the others are
	// blended between the pictures of two ticks.
	to    sim.PlayerID
	lag   sim.Offset
	blend [2]sim.Tick
	// A spectator has the camera that it wished for when it was last aimed, and a roster.
	camera, wish protocol.Camera
	aimed        sim.Tick
	roster       []sim.Member
}

// Spectate starts to play a match, with the tape's delay or live. It is called before the
// present tick is recorded.
func (t *Tape) Spectate(out Stream, live bool) *Projector {
	w, s := t.scene.World, protocol.Screening{Show: protocol.ShowMatch, FreeCamera: t.game.Spectators.FreeCamera}
	if !live {
		s.Delay = t.config.Delay
	}
	s.Start = w.Tick().Add(-sim.Ticks(min(int64(s.Delay)+1, w.Age(w.Tick()))))
	return t.project(out, s)
}

// Order is a kill cam to be shown to a player.
type Order struct {
	sim.KillCam
	To     sim.PlayerID
	Moment sim.Tick
	// Drawn says how the watched player drew the other at that moment.
	Drawn sim.Drawn
}

// KillCam starts to play a kill cam of a tick that has been recorded. It returns nil if
// the tape has nothing of the watched player then.
func (t *Tape) KillCam(out Stream, cam Order) *Projector {
	moment := cam.Moment
	at, ok := t.at(moment)
	if !ok || at.outlookOf(cam.As) == nil {
		return nil
	}
	// The client draws the others some ticks later, so it needs that many more at each end.
	lag := at.outlookOf(cam.As).lags[at.offset]
	margin := (sim.Ticks(lag) + sim.Subticks - 1) / sim.Subticks
	s := protocol.Screening{Show: protocol.ShowKillCam, Start: moment.Add(-1), Moment: moment, Hold: t.rate.Ticks(cam.Hold)}
	s.Last = moment.Add(margin + t.rate.Ticks(cam.After))
	for range max(t.rate.Ticks(cam.Before), sim.Ticks(cam.Drawn.Back)) + margin {
		if at, ok := t.at(s.Start); ok && at.outlookOf(cam.As) != nil {
			s.Start = s.Start.Add(-1)
		}
	}
	p := t.project(out, s)
	p.as, p.to, p.lag = cam.As, cam.To, lag
	view := lag.From(moment).Tick
	p.blend = [2]sim.Tick{view.Add(-sim.Ticks(cam.Drawn.Back)), view.Add(1 + sim.Ticks(cam.Drawn.On))}
	if cam.Drawn.On < 0 { // it extrapolated, which a client that has the later pictures cannot
		p.blend = [2]sim.Tick{view, view.Add(1)}
	}
	return p
}

func (t *Tape) project(out Stream, s protocol.Screening) *Projector {
	s.Write(&t.writer)
	out.WriteBulk(t.writer.Bytes())
	return &Projector{tape: t, out: out, screening: s, next: s.Start.Add(1), sent: protocol.Still{Tick: s.Start}, aimed: s.Start.Add(-sim.Ticks(t.rate))}
}

// Moment returns the tick that a kill cam is of.
func (p *Projector) Moment() sim.Tick { return p.screening.Moment }

// Following returns the player whose view is shown, or zero.
func (p *Projector) Following() sim.PlayerID { return p.as }

// Aim takes a spectator's wish.
func (p *Projector) Aim(camera protocol.Camera) { p.wish = camera }

// Close lets go of what the projector holds. A nil one does nothing.
func (p *Projector) Close() {
	if p == nil {
		return
	}
	for _, o := range p.props {
		p.release(o)
	}
	p.props = nil
}

// Play sends what is due after a tick has been recorded. It keeps to a budget of bytes a
// second, and to what a link with some round trip carries, by leaving out pictures.
func (p *Projector) Play(budget int, rtt time.Duration) error {
	t, killCam := p.tape, p.screening.Show == protocol.ShowKillCam
	if t.now.tick().Sub(p.next) < p.screening.Delay {
		return nil // the match is younger than the delay
	}
	at, ok := t.at(p.next)
	if !ok {
		ending := protocol.Screening{Show: protocol.ShowNothing}
		ending.Write(&t.writer)
		p.out.WriteBulk(t.writer.Bytes())
		return ErrLost
	}
	picture := p.pace.allows(p.out, budget/int(t.rate), t.rate.Ticks(2*rtt+queueAllowed))
	if killCam {
		p.send(p.killCamLens(at), p.hasPicture(p.next, picture))
	} else {
		l := p.spectatorLens(at)
		p.sendRoster(at)
		p.sendMessages(at)
		p.send(l, picture)
	}
	p.next = p.next.Add(1)
	if killCam && p.next.After(p.screening.Last) {
		return ErrFinished
	}
	return nil
}

// hasPicture reports whether a tick of a kill cam has a picture. Whatever the pace allows,
// the moment is drawn from the very states that the watched player drew it from.
func (p *Projector) hasPicture(t sim.Tick, allowed bool) bool {
	needed := t == p.screening.Moment || t == p.screening.Last || t == p.blend[0] || t == p.blend[1]
	return needed || allowed && (t.Before(p.blend[0]) || t.After(p.blend[1]))
}

func (p *Projector) killCamLens(at spot) lens {
	allowed := p.tape.game.KillCams
	return lens{spot: at, outlook: at.outlookOf(p.as), private: allowed.Private, guarded: !allowed.Unseen, witness: at.outlookOf(p.to)}
}

// reaim is the least time between two moves of a spectator's camera, since each may bring
// a whole view to be read from the tape.
const reaim = 200 * time.Millisecond

// spectatorLens follows the player that was asked for, and in that one's absence any other.
// With nobody to follow it is a free camera, if the game has one.
func (p *Projector) spectatorLens(at spot) lens {
	if p.camera != p.wish && at.tick().Sub(p.aimed) >= p.tape.rate.Ticks(reaim) {
		p.camera, p.aimed = p.wish, at.tick()
	}
	l := lens{spot: at, free: p.screening.FreeCamera, eye: p.camera.Eye, private: p.tape.game.Spectators.Private}
	if !l.free || !p.camera.Free {
		l.outlook = cmp.Or(at.outlookOf(p.camera.Player), at.outlookOf(p.as))
		for i := 0; l.outlook == nil && i < len(at.outlooks); i++ {
			l.outlook = at.outlookOf(at.outlooks[i].player)
		}
	}
	p.as, p.lag = 0, 0
	if o := l.outlook; o != nil {
		p.as, p.lag = o.player, o.lags[at.offset]
	}
	return l
}

// sendRoster sends a spectator the entries that have changed. Of a private roster it gets
// only those of the players that it follows.
func (p *Projector) sendRoster(at spot) {
	roster, w := at.rosters[at.offset], &p.tape.writer
	byID := func(m sim.Member, id sim.PlayerID) int { return cmp.Compare(m.ID, id) }
	if len(roster) == len(p.roster) && (len(roster) == 0 || &roster[0] == &p.roster[0]) && p.as == p.sent.Player {
		return
	}
	var news []sim.Member
	for _, m := range roster {
		i, known := slices.BinarySearchFunc(p.roster, m.ID, byID)
		if private := p.tape.game.PrivateRoster; private && (m.ID == p.as || m.ID == p.sent.Player) || !private && (!known || p.roster[i] != m) {
			news = append(news, m)
		}
	}
	p.roster = roster
	if len(news) > 0 {
		protocol.WriteRoster(w, news...)
		p.out.WriteBulk(w.Bytes())
	}
}

func (p *Projector) sendMessages(at spot) {
	for i, end := at.noticeRange(); i < end; i++ {
		if n := &at.notices[i]; n.message {
			p.out.WriteBulk(at.payloadOf(n))
		}
	}
}

// send sends a tick's events, and its picture if that is wanted.
func (p *Projector) send(l lens, picture bool) {
	w, still := &p.tape.writer, protocol.Still{Tick: l.tick(), Picture: picture, Player: p.as, Lag: p.lag}
	if l.outlook != nil {
		still.Viewpoint = l.outlook.viewpoints[l.offset]
	}
	still.Write(w, &p.sent)
	eventful := false
	for i, end := l.noticeRange(); i < end; i++ {
		if n := &l.notices[i]; l.hears(i) {
			w.Bool(true)
			copyBits(w, l.payloadOf(n), int(n.bits))
			eventful = true
		}
	}
	w.Bool(false)
	switch {
	case picture:
		p.writePicture(w, &l)
		p.pace.spend(p.out.WriteBulk(w.Bytes()), len(w.Bytes()))
	case eventful:
		p.out.WriteBulk(w.Bytes())
	default:
		return
	}
	p.sent = still
}

func copyBits(w *wire.Writer, from []byte, n int) {
	for i, b := range from {
		w.Bits(uint64(b), min(n-8*i, 8))
	}
}

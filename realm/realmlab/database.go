package realmlab

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/realm/store"
)

// Flaw is a way in which a store breaks its contract.
type Flaw string

// The flaws. A test of what a game conserves should find each within some seeds.
const (
	// NoEpochCheck has characters and worlds written whoever owns them.
	NoEpochCheck Flaw = "no-epoch-check"
	// NoTransaction has the rows of a write stored one by one.
	NoTransaction Flaw = "no-transaction"
)

// storeTimeout is the longest that a node waits for an answer that does not come.
const storeTimeout = 5 * time.Second

var errNoAnswer = errors.New("the store did not answer")

// database is the store's server.
type database struct {
	rows  *store.Memory
	delay time.Duration
	// down is until when it answers nobody, and skew how wrong its clock is.
	down, skew time.Duration
	// lossy is until when a write's reply is lost, by the chance loss.
	lossy time.Duration
	loss  float64
}

// StoreDown stops the store for a while.
func (l *Lab) StoreDown(d time.Duration) {
	l.fault("store down", "for", d)
	l.database.down = max(l.database.down, l.now+d)
}

// SetStoreDelay changes the usual round trip to the store.
func (l *Lab) SetStoreDelay(d time.Duration) { l.database.delay = max(d, 0) }

// LoseReplies has a share of writes end in an error for a while. Such a write has happened, or
// happens some seconds later.
func (l *Lab) LoseReplies(share float64, d time.Duration) {
	l.fault("lost replies", "share", share, "for", d)
	l.database.lossy, l.database.loss = l.now+d, share
}

// JumpStoreClock sets the database's clock forward or back.
func (l *Lab) JumpStoreClock(by time.Duration) {
	l.fault("store clock jump", "by", by)
	l.database.skew += by
}

// remoteStore is the store as a process reaches it.
type remoteStore struct{ *process }

func (s remoteStore) reachable() bool {
	return s.lab.now >= s.lab.database.down && s.lab.now >= s.machine.cutOff
}

// way returns the time of one way between node and store.
func (s remoteStore) way() time.Duration {
	return s.lab.between(s.lab.database.delay/4, s.lab.database.delay*3/4)
}

// silence waits for an answer that does not come. Some connections fail at once, and some hang.
func (s remoteStore) silence(ctx context.Context) error {
	wait := s.way()
	if s.lab.random.IntN(4) == 0 {
		wait += s.lab.between(0, storeTimeout)
	}
	return errors.Join(errNoAnswer, s.sleep(ctx, wait))
}

func (s remoteStore) Read(ctx context.Context, queries ...store.Query) (store.Snapshot, error) {
	if err := s.sleep(ctx, s.way()); err != nil || !s.reachable() {
		return store.Snapshot{}, s.silence(ctx)
	}
	snapshot, err := s.lab.database.rows.Read(ctx, queries...)
	return snapshot, errors.Join(err, s.sleep(ctx, s.way()))
}

func (s remoteStore) Write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	if s.lab.config.Flaw != NoTransaction {
		return s.write(ctx, stamp, changes)
	}
	for part := range slices.Chunk(changes, 1) {
		if err := s.write(ctx, stamp, part); err != nil {
			return err
		}
	}
	return nil
}

// write sends a write on its way, where it is beyond the reach of a crash.
func (s remoteStore) write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	l := s.lab
	if ctx.Err() != nil || !s.reachable() {
		return s.silence(ctx)
	}
	there, lost := s.way(), l.now < l.database.lossy && l.random.Float64() < l.database.loss
	if lost && l.random.IntN(3) == 0 {
		there += l.between(0, storeTimeout)
	}
	answer := errNoAnswer
	l.after(there, func() {
		if l.now >= l.database.down {
			answer = l.apply(stamp, changes)
		}
	})
	if lost {
		return s.silence(ctx)
	}
	if err := s.sleep(ctx, there+s.way()); err != nil || !s.reachable() {
		return s.silence(ctx)
	}
	return answer
}

func (remoteStore) Close() error { return nil }

// apply makes a write in the store, and judges what that leaves.
func (l *Lab) apply(stamp store.Stamp, changes []store.Change) error {
	holdsData := false
	changes = slices.Clone(changes)
	for i := range changes {
		c := &changes[i]
		owned := c.Table == store.Characters || c.Table == store.Worlds
		holdsData = holdsData || c.Table == store.Letters || owned && !c.KeepData
		c.Force = c.Force || owned && l.config.Flaw == NoEpochCheck
	}
	err := l.database.rows.Write(context.Background(), stamp, changes)
	if err == nil && holdsData {
		l.committed()
	}
	return err
}

// BusDown stops the bus for a while.
func (l *Lab) BusDown(d time.Duration) {
	l.fault("bus down", "for", d)
	l.busDown = max(l.busDown, l.now+d)
}

// busDelay is the time that a message takes.
const busDelay = time.Millisecond

// remoteBus is the bus as a process reaches it.
type remoteBus struct {
	lab      *Lab
	subjects map[string]func([]byte)
}

func (b *remoteBus) Publish(subject string, message []byte) {
	for _, n := range b.lab.nodes {
		if p := n.process; n.Running() && b.lab.now >= b.lab.busDown {
			p.after(busDelay, func() { p.bus.subjects[subject](message) })
		}
	}
}

func (b *remoteBus) Subscribe(subject string, receive func([]byte)) error {
	if b.subjects == nil {
		b.subjects = map[string]func([]byte){}
	}
	b.subjects[subject] = receive
	return nil
}

func (b *remoteBus) Close() error { return nil }

package realmlab

import (
	"slices"
	"time"
)

const (
	// faultEvery is the mean time between two faults of a storm.
	faultEvery = 3 * time.Second
	// recovery is how long a realm has after a storm to meet what is expected of it.
	recovery = 2 * time.Minute
)

// Storm runs for a time with faults at random: nodes crash, drain, pause and are cut off, the
// store stops, slows and loses replies, the bus stops, clocks drift and jump, and players log in
// again. Each ends within about 15 s, but for an outage now and then of over a minute.
//
// It then runs on until every player is in control and all that was given to [Lab.Expect] is
// true. What is not, two minutes after the last fault, is a violation.
func (l *Lab) Storm(d time.Duration) error {
	for _, n := range l.nodes {
		n.SetDrift((l.random.Float64() - 0.5) / 50)
	}
	end := l.now + d
	calm := end
	for l.now < end {
		if err := l.Run(min(l.between(0, 2*faultEvery), end-l.now)); err != nil {
			return err
		}
		calm = max(calm, l.now+l.strike())
	}
	if err := l.Run(calm - l.now); err != nil {
		return err
	}
	for _, f := range l.judge.onCalm {
		f()
	}
	l.log.Warn("the last fault has ended", "at", l.now)
	return l.recover()
}

// strike causes one fault, and returns how long it lasts.
func (l *Lab) strike() time.Duration {
	n, d := l.nodes[l.random.IntN(len(l.nodes))], l.between(100*time.Millisecond, 15*time.Second)
	if busy := slices.DeleteFunc(slices.Clone(l.nodes), func(n *Node) bool { return len(n.worlds()) == 0 }); len(busy) > 0 && l.random.IntN(4) > 0 {
		n = busy[l.random.IntN(len(busy))]
	}
	jump := l.between(-time.Hour, time.Hour) >> l.random.IntN(12)
	switch kind := l.random.IntN(100); {
	case kind < 20:
		n.Crash()
		l.after(d, n.Start)
	case kind < 28:
		n.Drain(d / 2)
		l.after(d, n.Crash) // as a service manager does when its patience ends
		l.after(d, n.Start)
	case kind < 42:
		n.Pause(d)
	case kind < 54:
		n.CutOff(d)
	case kind < 55:
		d += time.Minute
		l.StoreDown(d)
	case kind < 62:
		l.StoreDown(d)
	case kind < 74:
		l.LoseReplies(l.random.Float64()*0.6, d)
		d += storeTimeout
	case kind < 78:
		l.fault("slow store", "for", d)
		l.SetStoreDelay(l.between(0, 2*time.Second))
		l.after(d, func() { l.SetStoreDelay(l.config.StoreDelay) })
	case kind < 83:
		l.BusDown(d)
	case kind < 88:
		n.JumpClock(jump)
		return 0
	case kind < 93:
		l.JumpStoreClock(jump)
		return 0
	default:
		if len(l.players) == 0 {
			return 0
		}
		if p := l.players[l.random.IntN(len(l.players))]; p.config.Rejoin {
			l.fault("second login", "account", p.Account())
			p.LogIn()
		}
		return 0
	}
	return d
}

// recover waits for what is expected. Meanwhile it starts nodes that stop, as a service manager does.
func (l *Lab) recover() error {
	unmet := append(slices.Clone(l.judge.expectations), expectation{"every player is in control", func() bool {
		return !slices.ContainsFunc(l.players, func(p *Player) bool { return p.config.Rejoin && !p.Playing() })
	}})
	for end := l.now + recovery; len(unmet) > 0 && l.now < end; {
		for _, n := range l.nodes {
			n.Start()
		}
		if err := l.Run(100 * time.Millisecond); err != nil {
			return err
		}
		unmet = slices.DeleteFunc(unmet, func(e expectation) bool { return e.met() })
	}
	for _, e := range unmet {
		l.Violate("%v after the last fault, it is still not so that %s", recovery, e.what)
	}
	return nil
}

//go:build e2e

package browsertest

import (
	"errors"
	"fmt"
	"time"
)

// heartbeat keeps in each page the longest time for which its timers did not run. Code
// that keeps the page busy on purpose calls heartbeat() as it goes.
const heartbeat = `{
	let last = performance.now(), longest = 0;
	globalThis.heartbeat = () => {
		const now = performance.now();
		longest = Math.max(longest, now - last);
		last = now;
	};
	globalThis.takeStall = () => {
		heartbeat();
		const stall = longest;
		longest = 0;
		return stall;
	};
	setInterval(heartbeat, 5);
}`

// maxAttempts bounds the attempts on a machine that stalls all the time.
const maxAttempts = 8

// Try runs an attempt that a stall can spoil, and fails the test with its error. It tries
// again only if this process or a visible page stood still for at least stall meanwhile.
func (b *Browser) Try(stall time.Duration, attempt func() error) {
	b.t.Helper()
	check(b.t, b.try(stall, attempt))
}

func (b *Browser) try(stall time.Duration, attempt func() error) error {
	b.t.Helper()
	var spoilt error
	for range maxAttempts {
		b.takeStall()
		stop := watchProcess()
		err := attempt()
		longest := max(stop(), b.takeStall()).Round(time.Millisecond)
		if err == nil {
			return nil
		}
		if longest < stall {
			return fmt.Errorf("%w (nothing stalled for more than %v)", err, longest)
		}
		err = fmt.Errorf("after a stall of %v: %w", longest, err)
		b.t.Log(err)
		spoilt = errors.Join(spoilt, err)
	}
	return fmt.Errorf("each of %d attempts stalled and failed:\n%w", maxAttempts, spoilt)
}

// takeStall returns the longest stall of any visible page since the last call.
func (b *Browser) takeStall() (longest time.Duration) {
	b.t.Helper()
	for _, tab := range b.tabs {
		millis := Eval[float64](tab, "document.hidden ? 0 : takeStall()")
		longest = max(longest, time.Duration(millis*float64(time.Millisecond)))
	}
	return longest
}

// watchProcess measures the longest time for which this process does not run. It stands
// for the server, which shares its machine.
func watchProcess() (stop func() time.Duration) {
	result := make(chan time.Duration)
	go func() {
		beat := time.NewTicker(5 * time.Millisecond)
		defer beat.Stop()
		for last, longest := time.Now(), time.Duration(0); ; {
			select {
			case <-beat.C:
				last, longest = time.Now(), max(longest, time.Since(last))
			case result <- longest:
				return
			}
		}
	}()
	return func() time.Duration { return <-result }
}

//go:build e2e

package browsertest

import (
	"errors"
	"testing"
	"time"
)

func TestOnlyAMeasuredStallEarnsAnotherAttempt(t *testing.T) {
	b := Launch(t)
	tab, missed, attempts := b.Open("data:text/html,"), errors.New("missed"), 0
	missOnce := func() error {
		if attempts++; attempts > 1 {
			return nil
		}
		tab.Run("for (const start = performance.now(); performance.now() - start < 300; );")
		return missed
	}
	if err := b.try(Patience, missOnce); !errors.Is(err, missed) || attempts != 1 {
		t.Errorf("a short stall gave %v after %d attempts", err, attempts)
	}
	attempts = 0
	if err := b.try(250*time.Millisecond, missOnce); err != nil || attempts != 2 {
		t.Errorf("a long stall gave %v after %d attempts", err, attempts)
	}
}

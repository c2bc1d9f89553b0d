package lab

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// chanceBytes is what a trace lets through at each of its times.
	chanceBytes = 1500
	// headerBytes is what IP, UDP and encryption add to a datagram.
	headerBytes = 60
)

// Trace is the recorded capacity of one direction of a link. It starts again when
// it ends. Each player has it to itself, from a starting point of its own.
type Trace struct {
	chances []time.Duration
}

// ReadTrace reads a trace in the format of Mahimahi: one number a line, each a
// millisecond at which the link can deliver 1,500 bytes from its queue.
func ReadTrace(r io.Reader) (*Trace, error) {
	var t Trace
	lines := bufio.NewScanner(r)
	for number := 1; lines.Scan(); number++ {
		text := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF"))
		if text == "" {
			continue
		}
		ms, err := strconv.ParseUint(text, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("line %d: %.40q is not a whole number of milliseconds", number, text)
		}
		at := time.Duration(ms) * time.Millisecond
		if len(t.chances) > 0 && at < t.length() {
			return nil, fmt.Errorf("line %d: %d comes before the line above: times must not fall", number, ms)
		}
		t.chances = append(t.chances, at)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("not a trace: %w", err)
	}
	if len(t.chances) == 0 || t.length() == 0 {
		return nil, errors.New("the trace has no length: it needs a time above 0")
	}
	return &t, nil
}

func (t *Trace) length() time.Duration { return t.chances[len(t.chances)-1] }

// tracePosition is the chance in use, counted over all laps, and its bytes spent.
type tracePosition struct{ chance, spent int }

func (t *Trace) timeOf(chance int) time.Duration {
	return time.Duration(chance/len(t.chances))*t.length() + t.chances[chance%len(t.chances)]
}

// chanceFrom returns the first chance that is not before a time.
func (t *Trace) chanceFrom(now time.Duration) int {
	next, _ := slices.BinarySearch(t.chances, now%t.length())
	return int(now/t.length())*len(t.chances) + next
}

// send queues some bytes, and returns when the last of them leaves.
func (t *Trace) send(p *tracePosition, now time.Duration, bytes int) time.Duration {
	if t.timeOf(p.chance) < now {
		*p = tracePosition{chance: t.chanceFrom(now)}
	}
	for p.spent += bytes; p.spent > chanceBytes; p.spent -= chanceBytes {
		p.chance++
	}
	return t.timeOf(p.chance)
}

// move takes a queue from one trace to another. Either may be nil.
func (p *tracePosition) move(from, to *Trace, now time.Duration) {
	if from == to {
		return
	}
	queued := 0
	if from != nil && from.timeOf(p.chance) >= now {
		queued = (p.chance-from.chanceFrom(now))*chanceBytes + p.spent
	}
	*p = tracePosition{}
	if to != nil {
		to.send(p, now, queued)
	}
}

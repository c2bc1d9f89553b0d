package link

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick/wire"
)

const (
	// fenceBytes is the size of the position that opens each message of the bulk lane.
	fenceBytes = 4
	// never is the bulk lane's patience. It sends a segment again only once that is known
	// to be lost, or a link that pauses would be filled with copies.
	never = time.Duration(math.MaxInt64)
)

// lanes carries reliable messages in two streams. The prompt lane is for what play waits
// for, and goes first. The bulk lane takes only what the path has to spare.
//
// Messages arrive in the order in which they were written, except that one from Write may
// overtake those from WriteBulk. For that, each in the bulk lane opens with a fence: the
// length of the prompt lane when it was written, which the reader must reach first.
type lanes struct {
	prompt, bulk stream
	maxMessage   int
}

// Mark stands for all that had been written at some time.
type Mark struct{ prompt, bulk int }

// Write queues a message that play waits for, and returns the position of its end.
func (l *lanes) Write(message []byte) int { return l.prompt.write(nil, message) }

// Delivered returns the position up to which the peer has the messages from Write.
func (l *lanes) Delivered() int { return l.prompt.acked }

// WriteBulk queues a message that must not hold play up, however large it is. A small one
// that has nothing to wait for goes as promptly as any.
func (l *lanes) WriteBulk(message []byte) Mark {
	if unsent := l.prompt.written() - l.prompt.cut; l.bulk.queued() == 0 && unsent+len(message) <= MaxSegment {
		l.Write(message)
	} else {
		l.bulk.write(binary.LittleEndian.AppendUint32(nil, uint32(l.prompt.written())), message)
	}
	return Mark{l.prompt.written(), l.bulk.written()}
}

// Before returns how many bytes the peer has yet to receive of those up to a mark.
func (l *lanes) Before(m Mark) int {
	return max(m.prompt-l.prompt.acked, 0) + max(m.bulk-l.bulk.acked, 0)
}

// Queued returns how many bytes the peer does not have yet.
func (l *lanes) Queued() int { return l.prompt.queued() + l.bulk.queued() }

func (l *lanes) lane(bulk bool) *stream {
	if bulk {
		return &l.bulk
	}
	return &l.prompt
}

// readSegments reads a datagram's segments, and reports whether any was of the bulk lane.
func (l *lanes) readSegments(r *wire.Reader) (anyBulk bool) {
	for r.Bool() {
		bulk := r.Bool()
		if bulk && len(l.bulk.in)-l.bulk.read > l.maxMessage+maxWindow*MaxSegment {
			r.Fail(errors.New("too much waits behind a fence")) // the peer will send it again
			break
		}
		l.lane(bulk).readSegment(r)
		anyBulk = anyBulk || bulk
	}
	return anyBulk
}

// NextMessage returns the next whole message, or nil. It is good until the next call.
func (l *lanes) NextMessage() ([]byte, error) {
	if len(l.bulk.in) > 0 {
		if message, err := l.nextBulk(); message != nil || err != nil {
			return message, err
		}
	}
	message, length, err := l.prompt.peek(0, l.maxMessage)
	l.prompt.take(length)
	return message, err
}

func (l *lanes) nextBulk() ([]byte, error) {
	message, length, err := l.bulk.peek(fenceBytes, l.maxMessage)
	switch {
	case message == nil:
		return nil, err
	case len(message) < fenceBytes:
		return nil, fmt.Errorf("a message of %d bytes has no fence", len(message))
	case int32(binary.LittleEndian.Uint32(message)-uint32(l.prompt.taken)) > 0:
		return nil, nil
	}
	l.bulk.take(length)
	return message[fenceBytes:], nil
}

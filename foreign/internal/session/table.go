// Package session is the protocol between an engine and the Go client, which is the same
// through a library and through a child process.
//
// A request is a run of numbers: an operation, a handle, and the operation's arguments. Text
// and bytes are a length and then a number for each byte. The answer is a [Code] and a reply,
// which after an error is its text in UTF-8. foretick_internal.h and Link.cs are the other end.
package session

import (
	"errors"
	"fmt"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bridge"
)

// Version changes with this protocol, and with the layout of a report.
const Version = 1

// MaxRequest is the most numbers in a request.
const MaxRequest = 16 << 20

// Code is how a request went. These are the first of the C interface's ft_code.
type Code int32

// The codes.
const (
	OK Code = iota
	StaleHandle
	BadArgument
	ShortBuffer
	Mismatch
	Refused
	Fault
)

// The operations, with their arguments and replies.
const (
	opOpen    = iota // version, server, world, name, token, payload, guest, transports, and perhaps spectate → handle
	opClose          //
	opAgain          // → the reply that did not fit
	opNames          // → the names of kinds, events, messages and figures
	opBind           // group, name, layout → index
	opUpdate         // → a report
	opInput          // kind, entity, value
	opSend           // message, value
	opCall           // name, form in, form out, argument → result
	opExplain        // on
	opFollow         // player
	opRoam           // x, y, z
	opSkip           //
)

// codedError is an error that is not a plain refusal.
type codedError struct {
	code Code
	error
}

func fail(code Code, format string, args ...any) error {
	return codedError{code, fmt.Errorf(format, args...)}
}

// Table holds a process's clients by their handles. It is safe for concurrent use.
type Table struct {
	NewGame func() (*foretick.Game, error)
	Extras  bridge.Extras

	mu       sync.Mutex
	sessions map[int]*session
	last     int // handles are never used twice
}

// Exchange answers a request into reply, and returns the size of the whole answer. If that is
// more than fits, the code is ShortBuffer, and opAgain gets it. An error's text is cut to fit.
func (t *Table) Exchange(request []float64, reply []byte) (code Code, size int) {
	err := guard(func() error {
		return t.answer(request, func(whole []byte) {
			if size = len(whole); copy(reply, whole) < size {
				code = ShortBuffer
			}
		})
	})
	if err != nil {
		return codeOf(err), copy(reply, err.Error())
	}
	return code, size
}

func codeOf(err error) Code {
	if coded, ok := errors.AsType[codedError](err); ok {
		return coded.code
	}
	return Refused
}

// guard turns a panic, which would end the engine's process, into an error.
func guard(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fail(Fault, "panic: %v", cause)
		}
	}()
	return f()
}

// answer calls give with the reply, if there is no error, while the reply is still good.
func (t *Table) answer(request []float64, give func([]byte)) error {
	r := &reader{rest: request}
	op, handle := r.whole(), r.whole()
	if r.err != nil {
		return r.err
	}
	if op == opOpen {
		return t.open(r, give)
	}
	t.mu.Lock()
	s := t.sessions[handle]
	if op == opClose {
		delete(t.sessions, handle)
	}
	t.mu.Unlock()
	switch {
	case s == nil:
		return fail(StaleHandle, "there is no client %d: it was closed, or never opened", handle)
	case op == opClose:
		s.close()
		give(nil)
		return nil
	}
	return s.answer(op, r, give)
}

func (t *Table) open(r *reader, give func([]byte)) error {
	if version := r.whole(); version != Version {
		return fail(Mismatch, "the engine's sources have version %d of the interface and the Go client version %d: take both from one release", version, Version)
	}
	if t.NewGame == nil {
		return errors.New("the Go client has no game: call foreign.Offer from an init function")
	}
	game, err := t.NewGame()
	if err != nil {
		return err
	}
	s, err := open(bridge.New(game, t.Extras), r)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.sessions == nil {
		t.sessions = map[int]*session{}
	}
	t.last++
	t.sessions[t.last] = s
	give(bridge.Bytes([]float64{float64(t.last)}))
	return nil
}

// closeAll has every client leave its game.
func (t *Table) closeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for handle, s := range t.sessions {
		s.close()
		delete(t.sessions, handle)
	}
}

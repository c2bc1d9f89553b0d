package sim

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/foretick/foretick/internal/engine/row"
)

// EventCodes is how a game's events are coded.
type EventCodes struct {
	// Type codes which event it is, and On the entity that it was raised on.
	Type, On row.Number
	// Layouts is by event. It has nil for one that can have no layout.
	Layouts []*row.Layout
}

// NewEventCodes takes the codes of a game's events from a book.
func NewEventCodes(book *row.Book, events []*Event) EventCodes {
	codes := EventCodes{Type: book.Number("events/type", bits.Len(uint(len(events)))), On: book.Number("events/on", 8)}
	for _, e := range events {
		codes.Layouts = append(codes.Layouts, book.Event("event "+strconv.Quote(e.Name), e.Type.Schema))
	}
	return codes
}

// NewLayout takes the layout of what observers get of the kind from a book.
func (k *Kind) NewLayout(book *row.Book) *row.Layout {
	return book.State("kind "+strconv.Quote(k.Name), k.State.Schema)
}

// compileCodes lays out the kinds and events, and returns the hash of what was learnt.
func (d *Definition) compileCodes() (hash uint64, err error) {
	book, err := row.Open(d.Codes)
	if err != nil {
		return 0, fmt.Errorf("its Codes are not what replay --learn-codes wrote: %w", err)
	}
	for _, k := range d.Kinds {
		k.Layout = k.NewLayout(book)
	}
	d.EventCodes = NewEventCodes(book, d.Events)
	return book.Hash(), nil
}

package kittest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/server"
)

// Raised returns the server's events of a type, from tick 0 on.
func Raised[T any](s *Scene) []Event[T] {
	var found []Event[T]
	for _, e := range s.events {
		if value, ok := e.Value.(T); ok {
			found = append(found, Event[T]{value, e.Entity, e.Tick})
		}
	}
	return found
}

func (s *Scene) listen() {
	record[kit.Cast](s)
	record[kit.Shot](s)
	record[kit.Impact](s)
	record[kit.Verdict](s)
	record[kit.Refused](s)
	record[kit.Report](s)
	record[kit.Dealt](s)
	record[kit.BuffChange](s)
	record[kit.HiddenBuffChange](s)
	record[kit.Death](s)
	record[kit.Revival](s)
	record[kit.Overflow](s)
}

func record[T any](s *Scene) {
	add := func(log *[]Event[any], e client.Event[T]) {
		if verdict, ok := any(&e.Value).(*kit.Verdict); ok {
			verdict.Time = foretick.Time{} // it differs with the link
		}
		if tick := int(e.Tick.Sub(tickZero)); tick >= 0 {
			*log = append(*log, Event[any]{e.Value, e.Entity, tick})
		}
	}
	s.Must(server.On(s.Lab.Server, func(e server.Event[T]) {
		add(&s.events, client.Event[T]{Value: e.Value, Entity: e.Entity, Tick: e.Tick})
	}))
	s.Must(client.On(s.Player.Client, func(e client.Event[T]) { add(&s.told, e) }))
	s.Must(client.OnCancel(s.Player.Client, func(e client.Event[T]) { add(&s.cancelled, e) }))
}

// checkToldOnce demands that, cancelled ones aside, the client heard as many of
// each type of event on its hero as the server raised.
func (s *Scene) checkToldOnce(ticks int) {
	extra := map[string]int{}
	count := func(log []Event[any], weight int) {
		for _, e := range log {
			if e.Entity == s.ids[0] && e.Tick < ticks {
				extra[fmt.Sprintf("%T", e.Value)] += weight
			}
		}
	}
	count(s.told, 1)
	count(s.cancelled, -1)
	count(s.events, -1)
	for _, event := range slices.Sorted(maps.Keys(extra)) {
		if n := extra[event]; n != 0 {
			s.Errorf("the client heard %+d of %v, against what the server raised", n, event)
		}
	}
}

package native

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/transport"
)

// echo is a socket that receives what it sends, and then the end once it is closed.
type echo struct {
	transport.Client
	queue chan transport.Datagram
}

func (e echo) Send(data []byte) error {
	e.queue <- transport.Datagram{Data: data, At: time.Now()}
	return nil
}

func (e echo) Receive(poll context.Context) (transport.Datagram, error) {
	select {
	case d, open := <-e.queue:
		if !open {
			return d, transport.ErrPeerClosed
		}
		return d, nil
	default:
		return transport.Datagram{}, poll.Err()
	}
}

func (e echo) Close() error {
	close(e.queue)
	return nil
}

func TestConditionsDelayAndLoseInBothDirections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const sent = 2000
		socket := Conditions{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.5}.apply(echo{queue: make(chan transport.Datagram, sent)})
		poll, cancel := context.WithCancel(t.Context())
		cancel()
		start := time.Now()
		for range sent {
			if err := socket.Send([]byte("tick")); err != nil {
				t.Fatal(err)
			}
		}
		if err := socket.Close(); err != nil {
			t.Fatal(err)
		}

		var trips []time.Duration
		for d, err := socket.Receive(poll); !errors.Is(err, transport.ErrPeerClosed); d, err = socket.Receive(poll) {
			if err != nil {
				time.Sleep(time.Millisecond)
			} else if trips = append(trips, d.At.Sub(start)); d.At.After(time.Now()) {
				t.Fatal("a datagram came before its time")
			}
		}
		// A quarter get through both ways, give or take seven standard deviations.
		if len(trips) < 360 || len(trips) > 640 {
			t.Fatalf("%d of %d came back", len(trips), sent)
		}
		if first, last := trips[0].Milliseconds(), trips[len(trips)-1].Milliseconds(); first < 80 || first > 90 || last < 110 || last > 120 {
			t.Errorf("the round trips were from %d to %d ms", first, last)
		}
	})
}

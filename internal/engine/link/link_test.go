package link

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

const period = 30 * time.Millisecond

type parcel struct {
	due  time.Duration
	data []byte
}

func TestOnlyWhatWasAcceptedIsAcknowledgedAndTheStreamIsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := dmath.NewRand(rapid.Uint64().Draw(t, "seed"))
		loss, spread := rapid.IntRange(0, 40).Draw(t, "loss"), rapid.IntRange(1, 8).Draw(t, "spread")
		var sent, got [][]byte
		ends := [2]*Link[uint16]{New[uint16](period, 1<<16), New[uint16](period, 1<<16)}
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 4000), 1, 12).Draw(t, "sizes") {
			sent = append(sent, bytes.Repeat([]byte{byte(i)}, size))
			ends[0].Write(sent[i])
		}

		var flying [2][]parcel
		accepted, acked := [2]map[uint16]bool{{}, {}}, [2]map[uint16]bool{{}, {}}
		for now := time.Duration(0); ends[0].Queued() > 0; now += period {
			if now > time.Minute {
				t.Fatalf("%d bytes never arrived", ends[0].Queued())
			}
			for side, end := range ends {
				var w wire.Writer
				seq := end.Next()
				*end.Begin(&w, now, MaxSegment+segmentOverhead) = seq
				for range 2 {
					if random.IntN(100) >= 50+loss/2 {
						flying[1-side] = append(flying[1-side], parcel{now + time.Duration(random.IntN(spread))*period, w.Bytes()})
					}
				}
				flying[side] = slices.DeleteFunc(flying[side], func(p parcel) bool {
					if p.due > now {
						return false
					}
					var r wire.Reader
					r.Reset(p.data)
					h, err := end.Read(&r, now, func(seq *uint16) {
						if !accepted[1-side][*seq] || acked[side][*seq] {
							t.Fatalf("datagram %d was acknowledged twice, or without being accepted", *seq)
						}
						acked[side][*seq] = true
					})
					if err == nil && random.IntN(10) > 0 {
						end.Accept(h.Seq)
						accepted[side][h.Seq] = true
					}
					return true
				})
			}
			for m, _ := ends[1].NextMessage(); m != nil; m, _ = ends[1].NextMessage() {
				got = append(got, slices.Clone(m))
			}
		}
		if !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Fatalf("%d of %d messages arrived, or not as sent", len(got), len(sent))
		}
	})
}

func FuzzRead(f *testing.F) {
	sender := New[int](period, 100)
	sender.Write([]byte("hello"))
	var first, second wire.Writer
	sender.Begin(&first, 0, 8)
	sender.Begin(&second, 0, 100)
	f.Add(second.Bytes(), first.Bytes())
	f.Fuzz(func(t *testing.T, a, b []byte) {
		l := New[int](period, 100)
		l.Write(make([]byte, 3000))
		for i, datagram := range [][]byte{a, b, a} {
			now := time.Duration(i) * period
			l.Begin(new(wire.Writer), now, MaxSegment)
			var r wire.Reader
			r.Reset(datagram)
			if h, err := l.Read(&r, now, func(*int) {}); err == nil {
				l.Accept(h.Seq)
			}
			if m, _ := l.NextMessage(); len(m) > 100 || l.Queued() < 0 || l.RTT < 0 {
				t.Fatalf("a message of %d bytes, %d queued, a round trip of %v", len(m), l.Queued(), l.RTT)
			}
		}
	})
}

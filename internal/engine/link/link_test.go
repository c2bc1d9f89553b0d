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
		var bulk []bool
		ends := [2]*Link[uint16]{New[uint16](period, 1<<16), New[uint16](period, 1<<16)}
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 4000), 1, 12).Draw(t, "sizes") {
			sent = append(sent, bytes.Repeat([]byte{byte(i)}, size))
			if bulk = append(bulk, rapid.Bool().Draw(t, "bulk")); bulk[i] {
				ends[0].WriteBulk(sent[i])
			} else {
				ends[0].Write(sent[i])
			}
		}

		var flying [2][]parcel
		accepted, acked := [2]map[uint16]bool{{}, {}}, [2]map[uint16]bool{{}, {}}
		for now := time.Duration(0); ends[0].Queued() > 0; now += period {
			if now > 10*time.Minute {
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
		for i, m := range got {
			for _, later := range got[i+1:] {
				if later[0] < m[0] && (bulk[m[0]] || !bulk[later[0]]) {
					t.Fatalf("message %d overtook message %d", m[0], later[0])
				}
			}
		}
		if slices.SortFunc(got, bytes.Compare); !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Fatalf("%d of %d messages arrived, or not as sent", len(got), len(sent))
		}
	})
}

func TestAMessageThatWaitsForEverHoldsBackOnlySoMuch(t *testing.T) {
	const limit = 1 << 16
	sender, receiver := New[int](period, limit), New[int](period, limit)
	for range 100 {
		sender.bulk.write([]byte{0xff, 0xff, 0xff, 0x7f}, make([]byte, limit))
	}
	for now := time.Duration(0); now < time.Minute; now += period / 4 {
		for _, ends := range [][2]*Link[int]{{sender, receiver}, {receiver, sender}} {
			var w wire.Writer
			var r wire.Reader
			ends[0].Begin(&w, now, MaxSegment+segmentOverhead)
			r.Reset(w.Bytes())
			if h, err := ends[1].Read(&r, now, func(*int) {}); err == nil {
				ends[1].Accept(h.Seq)
			}
			if m, err := ends[1].NextMessage(); m != nil || err != nil {
				t.Fatalf("got %d bytes and %v", len(m), err)
			}
		}
	}
	if held := len(receiver.bulk.in); held < limit || held > limit+2*maxWindow*MaxSegment {
		t.Errorf("%d bytes are held", held)
	}
}

func FuzzRead(f *testing.F) {
	sender := New[int](period, 100)
	sender.Write([]byte("hello"))
	sender.WriteBulk(make([]byte, 2000))
	var first, second wire.Writer
	sender.Begin(&first, 0, 8)
	sender.Begin(&second, 0, 100)
	f.Add(second.Bytes(), first.Bytes())
	f.Fuzz(func(t *testing.T, a, b []byte) {
		l := New[int](period, 100)
		l.Write(make([]byte, 1500))
		l.WriteBulk(make([]byte, 1500))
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

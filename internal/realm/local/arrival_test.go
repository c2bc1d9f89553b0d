package local_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/realm/local"
)

func FuzzArrival(f *testing.F) {
	f.Add("realm 1\x00main\x00gate\x00dungeon\x0042\x001893456000000\x00data\x00more")
	f.Fuzz(func(t *testing.T, text string) {
		first, ok := local.ParseArrival(text)
		if again, _ := local.ParseArrival(string(first.Encode())); ok && !reflect.DeepEqual(first, again) {
			t.Errorf("%+v came back as %+v", first, again)
		}
	})
}

func TestAnArrivalOfTheFirstFormatIsRead(t *testing.T) {
	got, ok := local.ParseArrival("realm 1\x00main\x00gate\x00dungeon\x0042\x001000\x00a\x00b")
	want := local.Arrival{Character: "main", Point: "gate", From: local.Place{Type: "dungeon", Key: "42"}, Wall: time.UnixMilli(1000), Data: []byte("a\x00b")}
	if !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

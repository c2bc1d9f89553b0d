package lasting_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/server"
)

var noon = time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)

// at returns a context in a new world that stands at a tick.
func at(t rapid.TB, rate int, tick foretick.Tick, wall time.Time) lasting.Context {
	t.Helper()
	game := &foretick.Game{Name: "heroes", TickRate: rate, Declares: []foretick.Declaration{foretick.Kind[Hero, foretick.NoInput]{Name: "hero"}}}
	l, err := lab.New(game, lab.Config{Server: server.Config{StartTick: tick}})
	if err != nil {
		t.Fatal(err)
	}
	return lasting.Context{World: l.Server.World(), Wall: wall}
}

func encode(t rapid.TB, v lasting.Value, rest *lasting.Rest, at lasting.Context) []byte {
	t.Helper()
	data, err := lasting.Encode(v, rest, at)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t rapid.TB, data []byte, v lasting.Value, at lasting.Context) *lasting.Rest {
	t.Helper()
	rest, err := lasting.Decode(data, v, at)
	if err != nil {
		t.Fatal(err)
	}
	return rest
}

func fromJSON(t rapid.TB, fields string) []byte {
	t.Helper()
	var doc lasting.Document
	if err := json.Unmarshal([]byte(`{"version": 0, "fields": `+fields+`}`), &doc); err != nil {
		t.Fatal(err)
	}
	return doc.Encode()
}

func same[T any](t rapid.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Everything{}), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func sample() Everything {
	return Everything{
		Hero:   Hero{Gold: 70, Quests: []Quest{{3, 1}, {9, 2}}, Slots: [2]uint8{4, 5}},
		timers: timers{Rest: 1090, Bounty: [1]foretick.Tick{2800}, Played: 61},
		Flag:   true, Low: math.MinInt64, High: math.MaxUint64, Share: 0.1, Name: `Ægir "<b>"`, Blob: []byte{0, 255},
		Home: dmath.Vec3{X: 1, Y: -2.5}, Things: []Thing{{1, foretick.UniqueID{High: 7, Low: 8}}, {2, foretick.UniqueID{Low: 9}}},
		Pause: time.Minute, Tags: []string{"b", "a"},
	}
}

func TestVersion1StillOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.lasting")
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	var doc lasting.Document
	if err := json.Unmarshal(text, &doc); err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{data, doc.Encode()} {
		var got Everything
		if rest := decode(t, data, &got, at(t, 30, 1000, noon)); rest != nil {
			t.Errorf("the rest is %+v", rest)
		}
		same(t, sample(), got)
	}
}

func TestAnyValueSurvivesBytesAndJSON(t *testing.T) {
	here := at(t, 30, 1000, noon)
	rapid.Check(t, func(t *rapid.T) {
		want := sample()
		want.Low, want.High = rapid.Int64().Draw(t, "low"), rapid.Uint64().Draw(t, "high")
		want.Share, want.Home.Z = rapid.Float32().Draw(t, "share")+0, rapid.Float64().Draw(t, "z")+0
		want.Name, want.Blob = string(rapid.SliceOfN(rapid.Byte(), 0, 9).Draw(t, "name")), rapid.SliceOf(rapid.Byte()).Draw(t, "blob")
		want.Played = foretick.Ticks(rapid.Int32Range(-1e9, 1e9).Draw(t, "played"))
		want.Rest = 1000 + foretick.Tick(rapid.IntRange(0, 1e9).Draw(t, "rest"))
		if err := want.Codec().Quantize(&want, nil); err != nil {
			t.Skip(err)
		}
		doc, err := lasting.Parse(encode(t, &want, nil, here))
		text, err2 := json.Marshal(doc)
		var again lasting.Document
		if err := errors.Join(err, err2, json.Unmarshal(text, &again)); err != nil {
			t.Fatal(err)
		}
		var got Everything
		decode(t, again.Encode(), &got, here)
		same(t, want, got)
	})
}

func TestALaterBuildReadsAnEarlierOne(t *testing.T) {
	var none lasting.Context
	later := LaterHero{Title: "as spawned", Slots: [3]uint8{2: 9}}
	decode(t, encode(t, &Hero{Speed: 4, Gold: 70, Quests: []Quest{{3, 1}}, Slots: [2]uint8{4, 5}}, nil, none), &later, none)
	same(t, LaterHero{Coins: 70, Bags: 3, Title: "as spawned", Quests: []LaterQuest{{ID: 3, Stage: 1, Tries: 2}}, Slots: [3]uint8{4, 5, 9}}, later)
}

func TestAnEarlierBuildCarriesWhatItDoesNotKnow(t *testing.T) {
	var none lasting.Context
	later := LaterHero{Coins: 70, Title: "Sir", Quests: []LaterQuest{{ID: 3, Tries: 7}, {ID: 9, Tries: 8}}, Slots: [3]uint8{4, 5, 6}}
	var earlier Hero
	rest := decode(t, encode(t, &later, nil, none), &earlier, none)
	earlier.Gold++
	earlier.Quests = []Quest{{ID: 1}, {ID: 2}, {ID: 9, Stage: 1}}

	var got LaterHero
	decode(t, encode(t, &earlier, rest, none), &got, none)
	later.Coins, later.Quests = 71, []LaterQuest{{ID: 1, Tries: 2}, {ID: 2, Tries: 2}, {ID: 9, Stage: 1, Tries: 8}}
	same(t, later, got)
}

func TestMigrationRunsOnceAndOnlyForwards(t *testing.T) {
	var none lasting.Context
	var first, second MigratedHero
	rest := decode(t, encode(t, &Hero{Gold: 70}, nil, none), &first, none)
	migrated := encode(t, &first, rest, none)
	decode(t, migrated, &second, none)
	same(t, 7000, second.Copper)
	if _, err := lasting.Decode(migrated, new(Hero), none); err == nil || !strings.Contains(err.Error(), "newer build") {
		t.Errorf("the earlier build got %v", err)
	}
	if _, err := lasting.Decode(fromJSON(t, `{}`), &second, none); err == nil || !strings.Contains(err.Error(), "migration to version 1") {
		t.Errorf("a migration that panics gave %v", err)
	}
}

func TestDeadlinesMoveToAnotherWorld(t *testing.T) {
	for _, c := range []struct {
		name          string
		away          time.Duration
		written, want timers
	}{
		{"ahead", 20 * time.Second, timers{1090, [1]foretick.Tick{2800}, 30}, timers{50_180, [1]foretick.Tick{52_400}, 60}},
		{"passed while away", time.Hour, timers{1090, [1]foretick.Tick{2800}, 0}, timers{50_180, [1]foretick.Tick{50_000}, 0}},
		{"passed before", 0, timers{900, [1]foretick.Tick{900}, 0}, timers{50_000, [1]foretick.Tick{50_000}, 0}},
		{"none", time.Hour, timers{}, timers{}},
	} {
		var got Everything
		decode(t, encode(t, &Everything{timers: c.written}, nil, at(t, 30, 1000, noon)), &got, at(t, 60, 50_000, noon.Add(c.away)))
		if got.timers != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got.timers, c.want)
		}
	}
}

func TestBytesChangeOnlyWithWhatLasts(t *testing.T) {
	v := Everything{timers: timers{Rest: 900, Bounty: [1]foretick.Tick{2800}}}
	before := encode(t, &v, nil, at(t, 30, 1000, noon))
	v.Speed = 9
	if !bytes.Equal(before, encode(t, &v, nil, at(t, 30, 1300, noon.Add(10*time.Second)))) {
		t.Error("the bytes changed")
	}
}

func TestUnreadableDataIsNamedAndChangesNothing(t *testing.T) {
	good := fromJSON(t, `{"Gold": 1}`)
	for want, data := range map[string][]byte{
		"not lasting data":                     []byte("{}"),
		"checksum":                             good[:len(good)-1],
		"Gold: -1 does not fit":                fromJSON(t, `{"Gold": -1}`),
		"Gold: 1.5 does not fit":               fromJSON(t, `{"Gold": 1.5}`),
		"Low: 18446744073709551615 does not":   fromJSON(t, `{"Low": 18446744073709551615}`),
		"Share: 1e+300 does not fit":           fromJSON(t, `{"Share": 1e300}`),
		"Quests[1].Stage: the data holds text": fromJSON(t, `{"Gold": 1, "Quests": [{}, {"Stage": "x"}]}`),
		"Home: the data holds a list":          fromJSON(t, `{"Home": []}`),
		"two entries have the key 4":           fromJSON(t, `{"Quests": [{"ID": 4}, {"ID": 4}]}`),
		"Quests":                               fromJSON(t, `{"Quests": [{"ID": 1}, {"ID": 2}, {"ID": 3}, {"ID": 4}, {"ID": 5}]}`),
		`Rest: "soon" is neither`:              fromJSON(t, `{"Rest": "soon"}`),
	} {
		v := sample()
		if _, err := lasting.Decode(data, &v, at(t, 30, 1000, noon)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		same(t, sample(), v)
	}
}

func TestJSONThatWouldLoseSomethingIsRefused(t *testing.T) {
	for want, text := range map[string]string{
		"given twice":    `{"version": 0, "fields": {"Gold": 1, "Gold": 2}}`,
		`"Gold": null`:   `{"version": 0, "fields": {"Gold": null}}`,
		"32 hexadecimal": `{"version": 0, "fields": {"ID": {"$id": "12"}}}`,
		"out of range":   `{"version": 0, "fields": {"Gold": 99999999999999999999}}`,
		`just "version"`: `{"version": 0, "fields": {}, "Gold": 1}`,
		"nests deeper":   `{"version": 0, "fields": {"A": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}}`,
	} {
		if err := json.Unmarshal([]byte(text), new(lasting.Document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
}

func TestWithholdSetsAsideWhatIsHeldElsewhere(t *testing.T) {
	v, here := sample(), at(t, 30, 1000, noon)
	traded, kept := v.Things[0], v.Things[1]
	doc, err := lasting.Parse(encode(t, &v, nil, here))
	if err != nil {
		t.Fatal(err)
	}
	same(t, []foretick.UniqueID{traded.ID}, doc.Withhold(func(id foretick.UniqueID) bool { return id == traded.ID }))
	same(t, []foretick.UniqueID{kept.ID}, doc.IDs())
	rest := decode(t, doc.Encode(), &v, here)
	same(t, []Thing{kept}, v.Things)
	if !bytes.Contains(encode(t, &v, rest, here), []byte(traded.ID.String())) {
		t.Error("the next save has no trace of the thing")
	}
}

func TestCheckFindsATagThatWasNotGenerated(t *testing.T) {
	type grown struct {
		Hero
		Fame int `lasting:""`
	}
	if err := errors.Join(lasting.Check(new(Everything)), lasting.Check(new(LaterHero)), lasting.Check(new(Quest))); err != nil {
		t.Error(err)
	}
	if lasting.Check(new(grown)) == nil {
		t.Error("Fame would not be saved, and Check passes")
	}
}

// FuzzDecode wants whatever opens to save again, and to mean the same as JSON.
func FuzzDecode(f *testing.F) {
	v, here := sample(), at(f, 30, 1000, noon)
	good := encode(f, &v, nil, here)
	doc, _ := lasting.Parse(good)
	text, _ := json.Marshal(doc)
	f.Add(good[:len(good)-crc32.Size])
	f.Add(text)
	f.Fuzz(func(t *testing.T, data []byte) {
		var doc lasting.Document
		if json.Unmarshal(data, &doc) == nil {
			data = doc.Encode()
		} else {
			data = binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))
		}
		doc, err := lasting.Parse(data)
		if err != nil {
			return
		}
		var again lasting.Document
		text, err := json.Marshal(doc)
		if err := errors.Join(err, json.Unmarshal(text, &again)); err != nil || !bytes.Equal(doc.Encode(), again.Encode()) {
			t.Fatalf("%s does not convert back: %v", text, err)
		}
		var v Everything
		if rest, err := lasting.Decode(data, &v, here); err == nil {
			decode(t, encode(t, &v, rest, here), &v, here)
		}
	})
}

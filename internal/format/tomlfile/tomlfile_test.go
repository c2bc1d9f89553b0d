package tomlfile_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/foretick/foretick/internal/format/tomlfile"
	"github.com/google/go-cmp/cmp"
)

type document struct {
	Title string
	Sizes map[string]int `toml:"sizes"`
	Lifts []lift         `toml:"lift"`
}

type lift struct {
	Speed    float64    `toml:"speed"`
	Position [3]float64 `toml:"position"`
	Stops    []struct {
		Floor uint8 `toml:"floor"`
	} `toml:"stops"`
}

const sample = `title = "Café"
sizes.small = 1

[[lift]]
speed = 2

[[lift]]
position = [1, 2.5, 3]
stops = [
  { floor = 1 },
  { floor = 2 },
]
`

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEveryEncodingGivesTheSameValuesAndLines(t *testing.T) {
	var want document
	if _, err := tomlfile.Decode("a.toml", []byte(sample), &want); err != nil || want.Title != "Café" {
		t.Fatal(want, err)
	}
	for name, text := range map[string]string{
		"plain":             sample,
		"BOM":               "\uFEFF" + sample,
		"CRLF":              strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(sample, "\n", "\r"),
		"UTF-16LE":          inUTF16(binary.LittleEndian, "\uFEFF"+sample),
		"UTF-16BE":          inUTF16(binary.BigEndian, "\uFEFF"+sample),
		"UTF-16LE, no mark": inUTF16(binary.LittleEndian, sample),
	} {
		t.Run(name, func(t *testing.T) {
			var got document
			root, err := tomlfile.Decode("a.toml", []byte(text), &got)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			second := root.Key("lift").Index(1)
			lines := []int{root.Key("sizes").Key("small").Line(), second.Line(), second.Key("stops").Index(1).Line()}
			if diff := cmp.Diff([]int{2, 7, 11}, lines); diff != "" {
				t.Error(diff)
			}
			if absent := second.Key("speed"); absent.Exists() || absent.Errorf("no").Error() != "a.toml:7: no" {
				t.Errorf("an absent key is at %v, exists %v", absent, absent.Exists())
			}
		})
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"[[lift]]\nsepeed = 1":                `a.toml:2: unknown key "sepeed"; did you mean "speed"?`,
		"[[lift]]\nSpeed = 1":                 `a.toml:2: unknown key "Speed"; did you mean "speed"?`,
		"\n[[lifts]]":                         `a.toml:2: unknown key "lifts"; did you mean "lift"?`,
		"zzz = 1":                             `a.toml:1: unknown key "zzz"; the choices are title, sizes, lift`,
		"[[lift]]\nstops = [\n{flor = 1}]":    `a.toml:3: unknown key "flor"; did you mean "floor"?`,
		"[[lift]]\nposition = [1, 2, 3, 4]":   "a.toml:2: position must have 3 values, not 4",
		"[[lift]]\nspeed = '1'":               "a.toml:2: speed must be a decimal number, not text in quotes",
		"[lift]":                              "a.toml:1: lift must be a list, not a table; a list of tables is written [[lift]]",
		"[[lift]]\nstops = [{floor = 300}]":   "a.toml:2: ",
		"title = 'a'\ntitle = 'b'":            "a.toml:2: ",
		"\n\ntitle = ":                        "a.toml:3: ",
		"title = 'a'\x00":                     "a.toml: the file holds NUL bytes",
		"a = " + strings.Repeat("[", 1000000): "a.toml:1: ",
	} {
		_, err := tomlfile.Decode("a.toml", []byte(text), new(document))
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := tomlfile.Decode("a.toml", data, new(document)); err != nil && !strings.HasPrefix(err.Error(), "a.toml:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

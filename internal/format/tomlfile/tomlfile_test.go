package tomlfile_test

import (
	"encoding/binary"
	"fmt"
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

func TestATableHasALimitOfKeysAndAFileNone(t *testing.T) {
	repeat := func(format string) string {
		var text strings.Builder
		for i := range 100_000 {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	for text, want := range map[string]string{
		"[[a]]\n" + repeat("k%d = 1\n"):           "x.toml:5002: this table has more than 5000 keys",
		repeat("[k%d]\n"):                         "x.toml:5001: this table has more than 5000 keys",
		repeat("[k%d]\nx = 1\n"):                  "x.toml:5001: this table has more than 5000 keys",
		"a = [{" + repeat("k%d = 1,") + "z = 1}]": "x.toml:1: this table has more than 5000 keys",
		repeat("[[a]]\nk%d = 1\n"):                "<nil>",
		"a = [" + repeat("{k%d = 1},") + "]":      "<nil>",
	} {
		var document map[string]any
		if _, err := tomlfile.Decode("x.toml", []byte(text), &document); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%.20q gave %v, want %s", text, err, want)
		}
	}
}

func TestAStrayCharacterIsNamedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nb\u00a0= 2\n": "x.toml:2: ",
		"a =\u00a01":          "U+00A0",
		"é = 1":               "U+00E9 'é'",
		"a = \"é\" “":         "U+201C '“'",
	} {
		var document map[string]any
		_, err := tomlfile.Decode("x.toml", []byte(text), &document)
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.ContainsAny(got, "ÂÃâ") {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

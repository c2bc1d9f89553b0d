package session

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/foreign/internal/fixture"
	"github.com/foretick/foretick/internal/bridge"
)

// numbers makes a request of numbers and text.
func numbers(parts ...any) (request []float64) {
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			request = append(request, float64(part))
		case string:
			request = append(request, float64(len(part)))
			for _, b := range []byte(part) {
				request = append(request, float64(b))
			}
		}
	}
	return request
}

// opened returns a table with client 1, whose server has no game.
func opened(t testing.TB) *Table {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	table := &Table{NewGame: func() (*foretick.Game, error) { return fixture.New(0), nil }}
	t.Cleanup(table.closeAll)
	if code, _ := table.Exchange(numbers(opOpen, 0, Version, server.URL, "", "", "", "", "", ""), make([]byte, 8)); code != OK {
		t.Fatal("opening gave the code", code)
	}
	return table
}

func TestEachBadRequestHasItsCode(t *testing.T) {
	table, reply := opened(t), make([]byte, 4096)
	for _, c := range []struct {
		request []float64
		code    Code
		words   string
	}{
		{nil, BadArgument, "cut short"},
		{[]float64{math.NaN(), 1}, BadArgument, "NaN"},
		{numbers(99, 1), BadArgument, "no operation 99"},
		{numbers(opUpdate, 2), StaleHandle, "no client 2"},
		{numbers(opOpen, 0, Version+1), Mismatch, "version"},
		{numbers(opOpen, 0, Version, "ftp://x", "", "", "", "", "", ""), BadArgument, "ftp"},
		{numbers(opBind, 1, groupEvent, "shout", "Bluff:bool"), OK, ""},
		{numbers(opBind, 1, groupEvent, "shout", "Bluff:bool More:int"), Mismatch, "no more fields where the engine's type has More:int"},
		{numbers(opBind, 1, groupMessage, "\xff", ""), BadArgument, "name is not UTF-8"},
		{numbers(opInput, 1, 0, 0, 1), Refused, "not a fixture.Input"},
		{numbers(opSend, 1, 0, 7, "\xff"), BadArgument, "Text is not UTF-8"},
		{numbers(opCall, 1, "nothing", 0, 1), Refused, "no function"},
		{numbers(opFollow, 1, 2), Refused, "only a spectator"},
		{numbers(opRoam, 1, 0, 0), BadArgument, "cut short"},
		{numbers(opClose, 1), OK, ""},
		{numbers(opClose, 1), StaleHandle, "closed"},
	} {
		if code, size := table.Exchange(c.request, reply); code != c.code || !strings.Contains(string(reply[:size]), c.words) {
			t.Errorf("%v gave %d and %q, want %d and %q", c.request, code, reply[:size], c.code, c.words)
		}
	}
}

func TestAReplyThatDoesNotFitIsKept(t *testing.T) {
	table := opened(t)
	code, size := table.Exchange(numbers(opNames, 1), make([]byte, 8))
	whole := make([]byte, size)
	if again, _ := table.Exchange(numbers(opAgain, 1), whole); code != ShortBuffer || again != OK || !bytes.HasPrefix(whole, bridge.Bytes(numbers(1, "runner"))) {
		t.Errorf("the codes are %d and %d, and the reply %v", code, again, whole[:16])
	}
}

func TestAChildLeavesItsGamesWhenItsInputEnds(t *testing.T) {
	table := opened(t)
	var answers bytes.Buffer
	request := slices.Concat(binary.NativeEndian.AppendUint64(nil, 2), bridge.Bytes(numbers(opUpdate, 1)))
	err := table.Serve(bytes.NewReader(request), &answers)
	if header := answers.Next(8); err != nil || len(table.sessions) > 0 || int(binary.NativeEndian.Uint32(header[4:])) != answers.Len() {
		t.Errorf("it ended with %v and %d clients, and answered %v and %d bytes", err, len(table.sessions), header, answers.Len())
	}
}

func TestTheEnginesSourcesHaveThisVersion(t *testing.T) {
	for path, want := range map[string]string{"../../c/foretick.h": "#define FT_VERSION %d\n", "../../csharp/Client.cs": "const int Version = %d;"} {
		if text, err := os.ReadFile(path); !strings.Contains(string(text), fmt.Sprintf(want, Version)) {
			t.Errorf("%s has another version (%v)", path, err)
		}
	}
}

// FuzzRequests opens nothing itself, so that no server is dialled but the test's own.
func FuzzRequests(f *testing.F) {
	table, reply := opened(f), make([]byte, 4096)
	f.Add(uint8(opBind), []byte("\x02\x05shout\x00"))
	f.Add(uint8(opSend), []byte("\x00\x07\x02hi"))
	f.Add(uint8(opInput), []byte{0, 0, 1, 0, 0})
	f.Fuzz(func(t *testing.T, op uint8, arguments []byte) {
		request := numbers(max(int(op), opAgain), 1)
		for _, b := range arguments {
			request = append(request, float64(int8(b)))
		}
		if code, size := table.Exchange(request, reply); code == Fault {
			t.Fatalf("%v: %s", request, reply[:size])
		}
	})
}

package native

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/transport/udp"
	"github.com/foretick/foretick/transport/webtransport"
)

func TestABrokenServerGetsAClearError(t *testing.T) {
	c, err := client.New(testgame.New(testgame.WalkerKind()), client.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for answer, want := range map[string]string{
		"<html>":                             "not that of a Foretick server",
		strings.Repeat(" ", maxOffer) + "{}": "not that of a Foretick server",
		`{"version":2}`:                      "version 2",
		`{"version":1}`:                      "over udp: the server does not offer it; nor over websocket",
		`{"version":1,"udp":{"key":"AAAA"}}`: "wrong length",

		`{"version":1,"webtransport":{"hashes":["AAAA"]}}`: "wrong length",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) }))
		if _, err := Dial(t.Context(), server.URL, c, Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", answer, err, want)
		}
		server.Close()
	}
}

func FuzzOffer(f *testing.F) {
	key := strings.Repeat("A", 43) + "="
	f.Add([]byte(`{"version":1,"udp":{"key":"` + key + `"},"webtransport":{"hashes":["` + key + `"]}}`))
	f.Fuzz(func(_ *testing.T, text []byte) {
		offer, err := parseOffer(text)
		// Dialling makes these conversions, which panic on too short a slice.
		if err == nil && offer.UDP != nil {
			_ = udp.PublicKey(offer.UDP.Key)
		}
		if err == nil && offer.WebTransport != nil {
			for _, hash := range offer.WebTransport.Hashes {
				_ = webtransport.Hash(hash)
			}
		}
	})
}

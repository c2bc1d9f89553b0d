// Package join defines what a server answers to GET /join: how to reach a world.
package join

import (
	"net/url"
	"strings"
)

// Version is that of the answer's format.
const Version = 1

// Offer lists the ways into one world. Bytes are in standard base64.
type Offer struct {
	Version int    `json:"version"`
	Game    string `json:"game"`
	World   string `json:"world"`
	// Guests says whether the asker may join without a token.
	Guests bool `json:"guests"`

	UDP *UDP `json:"udp,omitempty"`
	// WebSocket and Playback are for [Resolve].
	WebSocket    string        `json:"websocket"`
	WebTransport *WebTransport `json:"webtransport,omitempty"`
	// Assets, followed by an asset's SHA-256 in hexadecimal, is where to get it. It too is
	// for [Resolve].
	Assets string `json:"assets,omitempty"`
	// Playback is where a recording that is being watched is controlled.
	Playback string `json:"playback,omitempty"`
}

// Resolve returns the URL that an offer refers to. A server does not know where a proxy has
// put it, so its paths start at the folder of join, the URL that gave the offer.
func Resolve(join *url.URL, reference string) (*url.URL, error) {
	if strings.HasPrefix(reference, "/") && !strings.HasPrefix(reference, "//") {
		reference = "." + reference
	}
	return join.Parse(reference)
}

// UDP is the way in for native clients.
type UDP struct {
	Address string `json:"address"`
	Key     []byte `json:"key"`
}

// WebTransport has hashes if the certificate is self-signed.
type WebTransport struct {
	URL    string   `json:"url"`
	Hashes [][]byte `json:"hashes,omitempty"`
}

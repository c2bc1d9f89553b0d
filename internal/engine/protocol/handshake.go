package protocol

import (
	"fmt"
	"strings"

	"github.com/foretick/foretick/wire"
)

// Limits on what a Hello and a Goodbye carry, in bytes.
const (
	MaxName    = 64
	MaxToken   = 1000
	MaxPayload = 256
	MaxGuest   = 64
	// maxHelloText is what a datagram leaves for all the texts of a Hello together.
	maxHelloText = 1090
	maxReason    = 32
	maxMessage   = 500
)

// ResumeKey lets a dropped client take its player back.
type ResumeKey [16]byte

// Hello asks to join. The client repeats it until it is answered.
type Hello struct {
	Version uint16
	Session Session
	// Schema is the game's hash.
	Schema        uint64
	Resume        ResumeKey
	Name, Payload string
	// World is the one that the client asked for, which an entrance may not be.
	World string
	// A client shows one of these three. Guest is a secret that it has made up.
	Token, Ticket, Guest string
	// SendRate is how many frames a second are enough for the client, or zero.
	SendRate uint8
	// Spectate asks to watch, and not to play.
	Spectate bool
}

// CheckPayload reports a payload that does not fit a Hello.
func CheckPayload(name, token, payload string) error {
	if room := min(MaxPayload, maxHelloText-len(name)-len(token)); len(payload) > room {
		return fmt.Errorf("the payload has %d bytes, and beside this name and token the limit is %d", len(payload), room)
	}
	return nil
}

// Check reports a world's name that does not fit beside the other texts.
func (h *Hello) Check() error {
	others := len(h.Name) + len(h.Payload) + len(h.Token) + len(h.Ticket) + len(h.Guest)
	if room := min(MaxWorld, maxHelloText-others); len(h.World) > room {
		return fmt.Errorf("the world's name has %d bytes, and beside this name, token and payload the limit is %d", len(h.World), room)
	}
	return nil
}

// Write makes w the whole datagram.
func (h *Hello) Write(w *wire.Writer) {
	Start(w, TypeHello)
	w.Bits(uint64(h.Version), 16)
	w.Bits(uint64(h.Session), 32)
	w.Bits(h.Schema, 64)
	writeBytes(w, h.Resume[:])
	w.Text(h.Name)
	w.Text(h.Token)
	w.Text(h.Payload)
	w.Text(h.World)
	w.Text(h.Ticket)
	w.Text(h.Guest)
	w.Bits(uint64(h.SendRate), 8)
	w.Bool(h.Spectate)
}

// Read stops after the session if the version is another.
func (h *Hello) Read(r *wire.Reader) error {
	h.Version, h.Session = uint16(r.Bits(16)), Session(r.Bits(32))
	if h.Version == Version {
		h.Schema = r.Bits(64)
		readBytes(r, h.Resume[:])
		h.Name, h.Token, h.Payload = r.Text(MaxName), r.Text(MaxToken), r.Text(MaxPayload)
		h.World, h.Ticket, h.Guest = r.Text(MaxWorld), r.Text(MaxTicket), r.Text(MaxGuest)
		h.SendRate = uint8(r.Bits(8))
		h.Spectate = r.Bool()
	}
	return r.Err()
}

// The reasons for a Goodbye. Package client describes them.
const (
	ReasonVersion     = "version"
	ReasonSchema      = "schema"
	ReasonFull        = "full"
	ReasonDenied      = "denied"
	ReasonKicked      = "kicked"
	ReasonReplaced    = "replaced"
	ReasonShutdown    = "shutdown"
	ReasonTimeout     = "timeout"
	ReasonProtocol    = "protocol"
	ReasonLeft        = "left"
	ReasonUnavailable = "unavailable"
	ReasonAway        = "away"       // from a page that may be reloading
	ReasonRedirected  = "redirected" // never sent
	ReasonLost        = "lost"       // never sent
)

// Farewells is how many times a Goodbye is sent, since nobody acknowledges it.
const Farewells = 3

// Goodbye refuses a Hello or ends a connection.
type Goodbye struct{ Reason, Message string }

// Write makes w the whole datagram.
func (g *Goodbye) Write(w *wire.Writer) {
	Start(w, TypeGoodbye)
	w.Text(cutText(g.Reason, maxReason))
	w.Text(cutText(g.Message, maxMessage))
}

// cutText keeps the whole characters among the first bytes of a text.
func cutText(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

func (g *Goodbye) Read(r *wire.Reader) error {
	g.Reason, g.Message = r.Text(maxReason), r.Text(maxMessage)
	return r.Err()
}

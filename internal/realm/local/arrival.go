package local

import (
	"strconv"
	"strings"
	"time"
)

// Arrival is what a node has loaded for a player. It reaches Game.Join in Player.Data.
type Arrival struct {
	Character, Point string
	// From is the world that saved Data.
	From Place
	Wall time.Time
	Data []byte
}

// arrivalVersion starts an encoded arrival, which recordings hold.
const arrivalVersion = "realm 1"

// Encode joins the fields with zero bytes, which only the last may hold.
func (a Arrival) Encode() []byte {
	wall := strconv.FormatInt(a.Wall.UnixMilli(), 10)
	return append([]byte(strings.Join([]string{arrivalVersion, a.Character, a.Point, a.From.Type, a.From.Key, wall, ""}, "\x00")), a.Data...)
}

// ParseArrival undoes Encode, and reports whether the text is an arrival.
func ParseArrival(text string) (Arrival, bool) {
	f := strings.SplitN(text, "\x00", 7)
	if len(f) != 7 || f[0] != arrivalVersion {
		return Arrival{}, false
	}
	wall, err := strconv.ParseInt(f[5], 10, 64)
	return Arrival{Character: f[1], Point: f[2], From: Place{Type: f[3], Key: f[4]}, Wall: time.UnixMilli(wall), Data: []byte(f[6])}, err == nil
}

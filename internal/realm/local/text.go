package local

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Limits on text, in bytes. MaxName is for characters and nodes, and MaxKey for a world's key and
// an arrival point.
const (
	MaxAccount = 128
	MaxName    = 64
	MaxKey     = 128
)

// CheckText refuses what cannot be a row's group or key.
func CheckText(what, text string, limit int) error {
	control := func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }
	if text == "" || len(text) > limit || !utf8.ValidString(text) || strings.ContainsFunc(text, control) {
		return fmt.Errorf("%s must be 1 to %d bytes of text with no control character", what, limit)
	}
	return nil
}

// CheckAddress says why no account can have a character of a name, if none can.
func CheckAddress(account, character string) error {
	if err := CheckText("an account", account, MaxAccount); err != nil {
		return err
	}
	return CheckText("a character's name", character, MaxName)
}

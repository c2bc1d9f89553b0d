package journey

import (
	"errors"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/wire"
)

// bookmarkVersion opens a bookmark. A page may be reloaded into another release.
const bookmarkVersion = 1

// Suspend ends the journey as a page does that is being unloaded. The server keeps the
// player for a few seconds.
func (j *Journey) Suspend() {
	j.traveller.Away()
	if j.err == nil {
		j.end(&client.Disconnect{Reason: client.ReasonLeft, Message: "the page was unloaded"})
	}
}

// Bookmark returns what another journey needs to get this one's player back, or nil if
// there is none. It holds secrets.
func (j *Journey) Bookmark() []byte {
	if !j.played && j.pass == "" {
		return nil
	}
	var w wire.Writer
	w.Uint(bookmarkVersion)
	key := j.traveller.Key()
	w.Blob(key[:])
	(&protocol.Redirect{Route: j.route, Pass: j.pass, Entrances: j.entrances}).Write(&w)
	return w.Bytes()
}

// Restore has a journey that has not started go back to a bookmark. If the player has gone
// and the pass is too old, it logs in as usual.
func (j *Journey) Restore(bookmark []byte) error {
	var r wire.Reader
	var to protocol.Redirect
	var key protocol.ResumeKey
	r.Reset(bookmark)
	if r.Uint() != bookmarkVersion || copy(key[:], r.Blob(len(key))) != len(key) || to.Read(&r) != nil {
		return errors.New("the bookmark is damaged, or of another version")
	}
	j.next = j.legTo(j.next, &to)
	j.next.purpose, j.next.key = resume, key
	j.route, j.restored = j.next.route, true
	return nil
}

package ledger

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/foretick/foretick/realm"
)

// This file is the format of a store: the Meta of each table's rows.

// Life is one process's time as a node, from taking a name until it leaves or is expelled.
type Life struct {
	Node string `json:"node"`
	ID   ID     `json:"life"`
}

// Run is one start of a world, until it ends, crashes or moves.
type Run struct {
	Type string `json:"type"`
	Key  string `json:"key,omitempty"`
	ID   ID     `json:"run"`
}

// World returns the world that it is a run of.
func (r Run) World() realm.Place { return realm.Place{Type: r.Type, Key: r.Key} }

// Profile is what a login says of a player. It follows the player from world to world.
type Profile struct {
	Name    string `json:"name,omitempty"`
	Claims  []byte `json:"claims,omitempty"`
	Payload []byte `json:"payload,omitempty"`
}

// account is written by every login and claim, which makes them take turns. The
// world that holds the character never writes it in a commit.
type account struct {
	header
	Profile
	// Pass is the hash of the secret with which the latest login's client comes back.
	Pass   string `json:"pass,omitempty"`
	Ticket ticket `json:"ticket,omitzero"`
	// Made lists when the account lately caused a world to be made.
	Made []time.Time `json:"made,omitempty"`
}

// ticket lets a client into one run of a world, once. An account has one at a time.
type ticket struct {
	Hash      string    `json:"hash"`
	Character string    `json:"character"`
	To        Run       `json:"to"`
	Point     string    `json:"point,omitempty"`
	Made      time.Time `json:"made"`
	Spent     bool      `json:"spent,omitempty"`
	// From is the run that the player travels from, which lets go without being asked.
	From ID `json:"from,omitempty"`
}

// character has the game's data. While its holder can commit, nobody else writes it.
type character struct {
	header
	Name string `json:"name,omitempty"`
	// Epoch counts the claims.
	Epoch  int64 `json:"epoch"`
	Holder Run   `json:"holder,omitzero"`
	// Place is where it goes at a login, and Home where it goes if that world is gone.
	Place realm.Place `json:"place,omitzero"`
	Home  realm.Place `json:"home,omitzero"`
	// SavedIn is the world that wrote the data.
	SavedIn realm.Place `json:"saved_in,omitzero"`
	// Versions counts the earlier versions ever kept, and Versioned is when the last was.
	Versions  int       `json:"versions,omitempty"`
	Versioned time.Time `json:"versioned,omitzero"`
}

// version has the data that a character once had.
type version struct {
	header
	Character string `json:"character"`
	Number    int    `json:"number"`
}

// letter has the game's data.
type letter struct {
	header
	Character string `json:"character"`
	Name      string `json:"name"`
}

// world has the world's own entities, and is the row that every commit is conditional on.
type world struct {
	header
	// Epoch counts the runs that have been started and ended by others.
	Epoch int64 `json:"epoch"`
	Run   ID    `json:"run,omitempty"`
	Owner Life  `json:"owner,omitzero"`
	// Commit numbers the last one.
	Commit int64 `json:"commit"`
	// Saved is set once a commit has held its entities, and Entities counts them.
	Saved    bool `json:"saved,omitempty"`
	Entities int  `json:"entities,omitempty"`
}

// listing is a world's entry in the directory, while it runs or should. It is apart
// from the world's own row so that reserving a seat does not upset a commit.
type listing struct {
	header
	Run     ID     `json:"run,omitempty"`
	Owner   Life   `json:"owner,omitzero"`
	Players int    `json:"players"`
	Locked  bool   `json:"locked,omitempty"`
	Seats   []seat `json:"seats,omitempty"`
}

// seat is reserved for a player who is on the way.
type seat struct {
	Account string    `json:"account"`
	Ticket  string    `json:"ticket"`
	Made    time.Time `json:"made"`
}

// Status is what a node says of itself.
type Status struct {
	// URL is where clients reach it.
	URL     string `json:"url"`
	Version string `json:"version,omitempty"`
	Schema  ID     `json:"schema"`
	Worlds  int    `json:"worlds"`
	Players int    `json:"players"`
	// Types names those that its build has.
	Types []string `json:"types"`
	// Load is the share of a core that its worlds' ticks took lately.
	Load     float64 `json:"load"`
	Draining bool    `json:"draining,omitempty"`
}

// node is a lease, which runs from when the row was written.
type node struct {
	header
	Life ID `json:"life"`
	Status
}

// Act is what a [Request] asks for.
type Act string

// The acts.
const (
	Open    Act = "open"    // start a run that has been placed on the node
	Release Act = "release" // let go of a character, for a second login
	Kick    Act = "kick"    // let go of a character, for an operator
	End     Act = "end"     // end a world
)

// Request is left in the store for a node. Acting on one twice does no harm.
type Request struct {
	header
	Act     Act    `json:"act"`
	Run     Run    `json:"run"`
	Account string `json:"account,omitempty"`
	// Epoch is that of the claim to let go of.
	Epoch   int64  `json:"epoch,omitempty"`
	Message string `json:"message,omitempty"`
}

// usedToken is kept until the join token has expired.
type usedToken struct {
	header
	Expires time.Time `json:"expires"`
}

// visitor marks an account that has saved nothing yet, and is forgotten if it never does.
type visitor struct{ header }

// identity is the realm's own row.
type identity struct {
	header
	ID ID `json:"id"`
}

// EncodeEntities writes a world's Data: for each entity its kind and its data, each
// after its length as a varint.
func EncodeEntities(entities []realm.StoredEntity) (data []byte) {
	for _, e := range entities {
		data = append(binary.AppendUvarint(data, uint64(len(e.Kind))), e.Kind...)
		data = append(binary.AppendUvarint(data, uint64(len(e.Data))), e.Data...)
	}
	return data
}

func decodeEntities(r *row[world]) (entities []realm.StoredEntity, err error) {
	var fields [][]byte
	data := r.Data
	for len(data) > 0 {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			break
		}
		fields, data = append(fields, data[n:n+int(size)]), data[n+int(size):]
	}
	if len(data) > 0 || len(fields) != 2*r.meta.Entities {
		return nil, fmt.Errorf("world %q %q: %w: its list of entities is damaged", r.Group, r.Key, ErrUnreadable)
	}
	for i := 0; i < len(fields); i += 2 {
		entities = append(entities, realm.StoredEntity{Kind: string(fields[i]), Data: fields[i+1]})
	}
	return entities, nil
}

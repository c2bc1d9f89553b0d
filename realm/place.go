package realm

import "strings"

// Place names a world, and a point in it.
type Place struct {
	Type string `json:"type"`
	// Key tells the worlds of a type apart, in up to 128 bytes of text. A world on demand
	// needs one. For a channelled type it names the channel to prefer, if that has a seat.
	Key string `json:"key,omitempty"`
	// Point is handed to the rules there as [Arrival.Point], such as a spawn point's name.
	Point string `json:"point,omitempty"`
}

// ParsePlace reads "TYPE" or "TYPE/KEY".
func ParsePlace(world string) Place {
	name, key, _ := strings.Cut(world, "/")
	return Place{Type: name, Key: key}
}

// String names the world as "TYPE" or "TYPE/KEY".
func (p Place) String() string {
	if p.Key == "" {
		return p.Type
	}
	return p.Type + "/" + p.Key
}

// Address names a character, on line or not.
type Address struct {
	Account   string `json:"account"`
	Character string `json:"character"`
}

// Presence is a character that is on line.
type Presence struct {
	Address
	// Name is what other players see.
	Name  string `json:"name"`
	World Place  `json:"world"`
}

// Contents is all that a store holds of a game's own data, at one moment. Each
// piece of data is a document of package lasting.
type Contents struct {
	Characters []StoredCharacter
	Worlds     []StoredWorld
	Letters    []StoredLetter
}

// StoredCharacter is a character as it was last committed.
type StoredCharacter struct {
	Address
	// Name is what other players last saw.
	Name string
	// Data is empty until the character's first commit.
	Data []byte
}

// StoredWorld is a world's own entities as they were last committed.
type StoredWorld struct {
	World    Place
	Entities []StoredEntity
}

// StoredEntity is one of a world's own entities, with the name of its kind.
type StoredEntity struct {
	Kind string
	Data []byte
}

// StoredLetter has been posted and not yet taken. Name is that of its [Letter].
type StoredLetter struct {
	To   Address
	Name string
	Data []byte
}

package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// NodeEntry is a node, as an operator sees it.
type NodeEntry struct {
	Name string `json:"name"`
	// State is "serving", "draining" or [Lapsed].
	State string `json:"state"`
	Status
	// LeaseAge is the time since it last renewed its lease, in seconds.
	LeaseAge float64 `json:"lease_age_s"`
}

// Lapsed is the state of a node that has not renewed its lease in time.
const Lapsed = "lapsed"

// WorldEntry is a world in the directory, as an operator sees it.
type WorldEntry struct {
	World string `json:"world"`
	// Node is empty while it waits for one.
	Node     string `json:"node"`
	Players  int    `json:"players"`
	Reserved int    `json:"reserved"`
	Locked   bool   `json:"locked"`
}

// Survey is the nodes and the directory at one moment.
type Survey struct {
	Nodes  []NodeEntry  `json:"nodes"`
	Worlds []WorldEntry `json:"worlds"`
}

// Survey reads the nodes and the directory.
func (l *Ledger) Survey(ctx context.Context) (Survey, error) {
	var nodes roll
	var listings rows[listing]
	now, err := l.read(ctx, nodes.selection(), all(&listings, in(store.Directory)))
	s := Survey{Nodes: []NodeEntry{}, Worlds: []WorldEntry{}}
	for _, n := range nodes {
		state := "serving"
		if !within(now, n.Written, Lease) {
			state = Lapsed
		} else if n.meta.Draining {
			state = "draining"
		}
		s.Nodes = append(s.Nodes, NodeEntry{n.Group, state, n.meta.Status, now.Sub(n.Written).Round(time.Millisecond).Seconds()})
	}
	for _, r := range listings {
		e := WorldEntry{World: realm.Place{Type: r.Group, Key: r.Key}.String()}
		if nodes.living(r.meta.Owner) != nil {
			e.Node, e.Players, e.Reserved, e.Locked = r.meta.Owner.Node, r.meta.Players, len(r.meta.Seats), r.meta.Locked
		}
		s.Worlds = append(s.Worlds, e)
	}
	return s, err
}

// CharacterEntry is a character, as an operator sees it.
type CharacterEntry struct {
	realm.Address
	Name string `json:"name"`
	// World is where it is if Online, and otherwise where it was or is going.
	World   string    `json:"world"`
	Online  bool      `json:"online"`
	Epoch   int64     `json:"epoch"`
	Written time.Time `json:"written"`
}

// Characters lists those of some accounts, or with none, of all.
func (l *Ledger) Characters(ctx context.Context, accounts ...string) ([]CharacterEntry, error) {
	accounts = slices.Compact(slices.Sorted(slices.Values(accounts)))
	for _, account := range accounts {
		if err := checkText("an account", account, local.MaxAccount); err != nil {
			return nil, err
		}
	}
	var characters rows[character]
	var listings rows[listing]
	var nodes roll
	_, err := l.read(ctx, all(&characters, in(store.Characters, accounts...)), all(&listings, in(store.Directory)), nodes.selection())
	running, entries := runningOf(listings, nodes), []CharacterEntry{}
	for _, c := range characters {
		entries = append(entries, CharacterEntry{addressOf(c), c.meta.Name, c.meta.Place.String(), running[c.meta.Holder.ID], c.meta.Epoch, c.Written.UTC()})
	}
	return entries, err
}

// Find returns the characters of some accounts that are on line, or with none, of all.
func (l *Ledger) Find(ctx context.Context, accounts []string) (found []realm.Presence, err error) {
	characters, err := l.Characters(ctx, accounts...)
	for _, c := range characters {
		if c.Online {
			found = append(found, realm.Presence{Address: c.Address, Name: c.Name, World: realm.ParsePlace(c.World)})
		}
	}
	return found, err
}

// runningOf returns the runs that are on living nodes.
func runningOf(listings rows[listing], nodes roll) map[ID]bool {
	running := map[ID]bool{}
	for _, r := range listings {
		if nodes.living(r.meta.Owner) != nil {
			running[r.meta.Run] = true
		}
	}
	return running
}

func addressOf(c *row[character]) realm.Address {
	return realm.Address{Account: c.Group, Character: c.Key}
}

// Contents reads all of the game's data from one snapshot.
func (l *Ledger) Contents(ctx context.Context) (contents realm.Contents, err error) {
	var characters rows[character]
	var worlds rows[world]
	var letters rows[letter]
	_, err = l.read(ctx, all(&characters, in(store.Characters)).withData(), all(&worlds, in(store.Worlds)).withData(), all(&letters, in(store.Letters)).withData())
	if err != nil {
		return contents, err
	}
	for _, c := range characters {
		contents.Characters = append(contents.Characters, realm.StoredCharacter{Address: addressOf(c), Name: c.meta.Name, Data: c.Data})
	}
	for _, w := range worlds {
		entities, err := decodeEntities(w)
		if err != nil {
			return contents, err
		}
		contents.Worlds = append(contents.Worlds, realm.StoredWorld{World: realm.Place{Type: w.Group, Key: w.Key}, Entities: entities})
	}
	for _, letter := range lettersTo("", letters) {
		contents.Letters = append(contents.Letters, letter.StoredLetter)
	}
	return contents, nil
}

// CanCommit returns the runs that the store would take a commit from.
func (l *Ledger) CanCommit(ctx context.Context) (map[ID]bool, error) {
	var worlds rows[world]
	_, err := l.read(ctx, all(&worlds, in(store.Worlds)))
	runs := map[ID]bool{}
	for _, w := range worlds {
		runs[w.meta.Run] = true
	}
	return runs, err
}

// Package audit counts the gold and items in a vale's store.
package audit

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/realm"
)

// Holder is a character, with the letters that wait for it, or a world's ground.
type Holder struct {
	Name    string   `json:"name"`
	Account bool     `json:"account"`
	Gold    int64    `json:"gold"`
	Items   []string `json:"items"`
}

// Ledger is who holds what in a store.
type Ledger struct {
	Holders []Holder `json:"holders"`
}

// Of needs none of the game's types: a hero, a pile and a parcel each store their Gold under that name.
func Of(contents realm.Contents) (Ledger, error) {
	book, byAddress := Ledger{Holders: []Holder{}}, map[realm.Address]int{}
	open := func(name string, account bool) int {
		book.Holders = append(book.Holders, Holder{Name: name, Account: account, Items: []string{}})
		return len(book.Holders) - 1
	}
	for _, c := range contents.Characters {
		if len(c.Data) == 0 {
			continue // it has logged in, and has yet to be given anything
		}
		byAddress[c.Address] = open(c.Name, true)
		if err := book.Holders[byAddress[c.Address]].add(c.Data); err != nil {
			return book, err
		}
	}
	for _, letter := range contents.Letters {
		at, known := byAddress[letter.To]
		if !known {
			at = open("letter to "+letter.To.Account, false)
		}
		if err := book.Holders[at].add(letter.Data); err != nil {
			return book, err
		}
	}
	for _, w := range contents.Worlds {
		at := open(w.World.String(), false)
		for _, e := range w.Entities {
			if err := book.Holders[at].add(e.Data); err != nil {
				return book, err
			}
		}
	}
	return book, nil
}

func (h *Holder) add(data []byte) error {
	doc, err := lasting.Parse(data)
	if err != nil {
		return fmt.Errorf("%q: %w", h.Name, err)
	}
	gold, _ := doc.Fields["Gold"].(lasting.Int)
	h.Gold += int64(gold)
	for _, id := range doc.IDs() {
		h.Items = append(h.Items, id.String())
	}
	return nil
}

// Accounts counts the holders that are characters.
func (l Ledger) Accounts() (n int) {
	for _, h := range l.Holders {
		if h.Account {
			n++
		}
	}
	return n
}

// Balance reports gold or items that were made or lost, in a vale without monsters.
func (l Ledger) Balance() error {
	accounts := int64(l.Accounts())
	var gold int64
	var items []string
	for _, h := range l.Holders {
		gold, items = gold+h.Gold, append(items, h.Items...)
	}
	slices.Sort(items)
	all, distinct := int64(len(items)), int64(len(slices.Compact(items)))
	if gold != accounts*rules.StartingGold || all != accounts*rules.StartingItems || distinct != all {
		return fmt.Errorf("%d accounts hold %d gold and %d items, which have %d ids", accounts, gold, all, distinct)
	}
	return nil
}

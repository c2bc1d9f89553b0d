//go:build !js

package realmgame

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/realm"
)

// Trade is a bot that does something at random a few times a second, and travels every few seconds.
func Trade(b *lab.Bot) func() {
	worlds := []string{"town", "town", "wilds", "wilds", "dungeon/a", "dungeon/b", "house/a"}
	verbs := []Verb{Give, Give, Give, Give, Drop, Drop, PickUp, PickUp, PickUp, Post, Deed, Go}
	var due time.Duration
	return func() {
		if b.Now < due {
			return
		}
		due = b.Now + time.Duration(100+b.Rand.IntN(400))*time.Millisecond
		c := Command{Verb: verbs[b.Rand.IntN(len(verbs))]}
		switch c.Verb {
		case Go:
			c.Text = worlds[b.Rand.IntN(len(worlds))]
			if b.Rand.IntN(8) == 0 {
				c.Verb = GoAll
			}
		case Post:
			c.Text = fmt.Sprint("bot-", b.Rand.IntN(b.Index+2))
		}
		_ = client.Send(b.Client, c) // a command that is not sent is one less
	}
}

// Wreck is [Trade], and now and then it ends its world or makes it panic.
func Wreck(b *lab.Bot) func() {
	trade, due := Trade(b), 5*time.Second
	return func() {
		trade()
		if b.Now >= due {
			due = b.Now + time.Duration(2+b.Rand.IntN(20))*time.Second
			_ = client.Send(b.Client, Command{Verb: []Verb{End, End, Panic}[b.Rand.IntN(3)]}) // as in Trade
		}
	}
}

// Gold returns how much a store holds, and how much was handed out to the heroes in it.
func Gold(contents realm.Contents) (held, handedOut int, err error) {
	var all [][]byte
	for _, c := range contents.Characters {
		if len(c.Data) > 0 {
			all, handedOut = append(all, c.Data), handedOut+StartingGold
		}
	}
	for _, w := range contents.Worlds {
		for _, e := range w.Entities {
			all = append(all, e.Data)
		}
	}
	for _, letter := range contents.Letters {
		all = append(all, letter.Data)
	}
	for _, data := range all {
		document, err := lasting.Parse(data)
		if err != nil {
			return 0, 0, err
		}
		gold, _ := document.Fields["Gold"].(lasting.Int)
		held += int(gold)
	}
	return held, handedOut, nil
}

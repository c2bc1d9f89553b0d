//go:build !js

package realmgame

import (
	"slices"

	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

// CountGold has a lab check at every commit that the store holds what was handed out.
func CountGold(l *realmlab.Lab) {
	l.OnCommit(func(contents realm.Contents) {
		if held, handedOut, err := Gold(contents); err != nil || held != handedOut {
			l.Violate("the store holds %d gold of %d, with error %v", held, handedOut, err)
		}
	})
}

// Judge watches one lab of bots that [Trade]. The zero value is ready.
type Judge struct {
	lab     *realmlab.Lab
	durable map[string]uint32
	traded  map[string]bool
}

// Witness returns what the lab's game must be made with.
func (j *Judge) Witness() Witness {
	return Witness{
		Durable: func(account string, deeds uint32) { j.durable[account] = max(j.durable[account], deeds) },
		Joined: func(account string, hero Hero) {
			if hero.Deeds < j.durable[account] {
				j.lab.Violate("%s has %d deeds, and was told that %d were durable", account, hero.Deeds, j.durable[account])
			}
		},
		Traded: func(account string) {
			j.traded[account] = true
			j.lab.Add("trades", 1)
		},
	}
}

// Watch checks that gold is conserved, that nothing durable is lost, and that every bot trades and
// travels again after a storm.
func (j *Judge) Watch(l *realmlab.Lab) error {
	*j = Judge{lab: l, durable: map[string]uint32{}, traded: map[string]bool{}}
	CountGold(l)
	travels := map[*realmlab.Player]uint64{}
	l.OnCalm(func() {
		clear(j.traded)
		for _, p := range l.Players() {
			travels[p] = p.Client.Stats().Travels
		}
	})
	l.Expect("every bot has traded and travelled", func() bool {
		return !slices.ContainsFunc(l.Players(), func(p *realmlab.Player) bool {
			return !j.traded[p.Account()] || p.Client.Stats().Travels == travels[p]
		})
	})
	return nil
}

package keyed_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/foretick/foretick/keyed"
	"pgregory.net/rapid"
)

type Buff struct {
	ID     int8
	Stacks int
}

func (b Buff) Key() int8 { return b.ID }

func Example() {
	var buffs []Buff
	buffs = keyed.Put(buffs, Buff{ID: 7, Stacks: 1})
	buffs = keyed.Put(buffs, Buff{ID: 3, Stacks: 1})
	saved := buffs

	if b, ok := keyed.Get(buffs, 7); ok {
		b.Stacks++
		buffs = keyed.Put(buffs, b)
	}
	buffs = keyed.Delete(buffs, 3)
	fmt.Println(saved, buffs)
	// Output: [{3 1} {7 1}] [{7 2}]
}

func TestListsActLikeMapsAndNeverChangeInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list, model := make([]Buff, 0, 16), map[int8]Buff{}
		for range 30 {
			before, memory := list, slices.Clone(list[:cap(list)])
			b := Buff{rapid.Int8Range(-3, 3).Draw(t, "key"), rapid.IntRange(0, 2).Draw(t, "stacks")}
			want, present := model[b.ID]
			if got, ok := keyed.Get(list, b.ID); got != want || ok != present {
				t.Fatalf("Get(%v, %d) = %v, %v", list, b.ID, got, ok)
			}
			if b.Stacks == 0 {
				list = keyed.Delete(list, b.ID)
				delete(model, b.ID)
			} else {
				list, model[b.ID] = keyed.Put(list, b), b
			}
			sorted := slices.SortedFunc(maps.Values(model), func(a, b Buff) int { return int(a.ID - b.ID) })
			switch {
			case !slices.Equal(list, sorted):
				t.Fatalf("got %v, want %v", list, sorted)
			case !slices.Equal(before[:cap(before)], memory):
				t.Fatal("the old list was written to")
			case len(list) > 0 && slices.Equal(list, before) && &list[0] != &before[0]:
				t.Fatal("an unchanged list was copied")
			}
		}
	})
}

type bag struct {
	id    int
	coins []int
}

func (b bag) Key() int { return b.id }

func TestPutFuncCopiesOnlyForAChange(t *testing.T) {
	equal := func(a, b bag) bool { return slices.Equal(a.coins, b.coins) }
	list := []bag{{1, []int{5}}}
	if same := keyed.PutFunc(list, bag{1, []int{5}}, equal); &same[0] != &list[0] {
		t.Error("an equal entry made a copy")
	}
	if changed := keyed.PutFunc(list, bag{1, []int{6}}, equal); changed[0].coins[0] != 6 || list[0].coins[0] != 5 {
		t.Errorf("%v became %v", list, changed)
	}
}

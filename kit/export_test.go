package kit_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/server"
)

func veteranContent() content.Definitions {
	hardy := []content.Bonus{{Attribute: content.Health, Amount: 10}}
	return content.Definitions{
		Buffs:     []content.Buff{{Name: "hardy", Duration: 10 * time.Second, Interval: time.Second, Stacks: 3, Bonuses: hardy, Ramps: hardy}},
		Items:     []content.Item{{Name: "helm", Slot: content.Head, Lines: []content.Line{{Attribute: content.Health, Min: 50, Max: 50}}}, {Name: "coin", Stack: 99}},
		Abilities: []content.Ability{{Name: "shout", Cooldown: 8 * time.Second, ModuleSlots: 1}},
		Modules:   []content.Module{{Name: "loud"}},
		Creatures: []content.Creature{{
			Name: "veteran", Team: 2, Equipment: []string{"helm"}, Inventory: []content.Stack{{Item: "coin", Count: 120}},
			Buffs: []string{"hardy"}, Abilities: []content.Known{{Ability: "shout", Modules: []string{"loud"}}},
		}},
	}
}

// bareWorld starts a server with no clients, whose monsters take their input from
// drive, and returns it with a function that runs one tick.
func bareWorld(tb testing.TB, d content.Definitions, config server.Config, drive foretick.StepFunc[kit.State, kit.Input]) (*foretick.World, func()) {
	tb.Helper()
	compiled, err := content.Compile(d)
	if err != nil {
		tb.Fatal(err)
	}
	k, err := kit.New(kit.Config{Content: compiled, Level: kittest.Floor()})
	if err != nil {
		tb.Fatal(err)
	}
	driver := foretick.Controller[kit.State, kit.Input]{Gather: drive, Step: func(foretick.Step, *kit.State, *kit.Input) {}}
	s, err := server.New(&foretick.Game{Name: "bare", Declares: []foretick.Declaration{k.Declarations(), kit.Kinds(k, driver)}}, config, 0)
	if err != nil {
		tb.Fatal(err)
	}
	return s.World(), func() {
		if err := s.Update(s.Next()); err != nil {
			tb.Fatal(err)
		}
	}
}

func spawnStill(tb testing.TB, w *foretick.World, creature string, x, z float64) kit.Character {
	tb.Helper()
	options := kittest.Dummy(x, z)
	options.Creature = creature
	c, err := kit.Spawn(w, kit.State{}, options)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func exported(tb testing.TB, c kit.Character) []byte {
	tb.Helper()
	data, err := c.Export()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// veteran is two seconds into a fight.
func veteran(tb testing.TB) kit.Character {
	w, tick := bareWorld(tb, veteranContent(), server.Config{}, func(_ foretick.Step, s *kit.State, in *kit.Input) { in.Ability = s.Abilities[0].Ability })
	c := spawnStill(tb, w, "veteran", 0, 0)
	if _, err := c.Damage(0, 5, ""); err != nil {
		tb.Fatal(err)
	}
	for range 60 {
		tick()
	}
	return c
}

func sampleExport(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/character-v1.bin")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestAnImportKeepsTimersAtAnotherTickRate(t *testing.T) {
	d := veteranContent()
	d.Attributes = []content.Attribute{{Name: "luck", Initial: 4}} // moves the indices
	for name, data := range map[string][]byte{"fresh": exported(t, veteran(t)), "version 1": sampleExport(t)} {
		w, _ := bareWorld(t, d, server.Config{TickRate: 60, StartTick: 1 << 31}, nil)
		c := spawnStill(t, w, "", 0, 0)
		if dropped, err := c.Import(data); err != nil || dropped != nil {
			t.Fatal(name, dropped, err)
		}
		health, most := c.Resource(content.Health)
		_, buffLeft := c.Buff("hardy")
		wait, _ := c.Cooldown("shout")
		if health != 155 || most != 180 || buffLeft != 8*time.Second || wait.Round(time.Millisecond) != 6033*time.Millisecond {
			t.Errorf("%s: health %v of %v, buff %v, cooldown %v", name, health, most, buffLeft, wait)
		}
		if c.Count("coin") != 120 || c.Team != 2 || !c.InCombat || c.Abilities[0].Modules[0] == 0 || c.Attribute("luck") != 4 {
			t.Errorf("%s: got %+v", name, *c.State)
		}
	}
}

func TestAnImportSaysWhatItDropped(t *testing.T) {
	d := veteranContent()
	d.Buffs, d.Creatures[0].Buffs = nil, nil
	w, _ := bareWorld(t, d, server.Config{}, nil)
	c := spawnStill(t, w, "", 0, 0)
	dropped, err := c.Import(sampleExport(t))
	if health, _ := c.Resource(content.Health); err != nil || len(dropped) != 1 || health != 150 {
		t.Errorf("dropped %q, error %v, health %v", dropped, err, health)
	}
}

func TestADamagedExportChangesNothing(t *testing.T) {
	c, good := veteran(t), sampleExport(t)
	before := exported(t, c)
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 0x10
		for _, data := range [][]byte{flipped, good[:i]} {
			if _, err := c.Import(data); err == nil || !bytes.Equal(exported(t, c), before) {
				t.Fatalf("damage at byte %d: error %v", i, err)
			}
		}
	}
}

func FuzzImport(f *testing.F) {
	sample := sampleExport(f)
	f.Add(sample[:len(sample)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		w, tick := bareWorld(t, veteranContent(), server.Config{}, nil)
		c := spawnStill(t, w, "veteran", 0, 0)
		before := exported(t, c)
		_, err := c.Import(binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body)))
		if err != nil && !bytes.Equal(exported(t, c), before) {
			t.Fatal("a refused import changed the character")
		}
		tick()
		if _, err := c.Import(exported(t, c)); err != nil {
			t.Fatal(err)
		}
	})
}

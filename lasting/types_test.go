package lasting_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lasting"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Hero is a game's character in its first build.
//
//foretick:gen
type Hero struct {
	Speed  float64
	Gold   uint32   `lasting:""`
	Quests []Quest  `lasting:"" foretick:"cap=4"`
	Slots  [2]uint8 `lasting:""`
}

type Quest struct{ ID, Stage uint16 }

func (q Quest) Key() uint16 { return q.ID }

// LaterHero is Hero in the next build.
//
//foretick:gen
type LaterHero struct {
	Coins  uint64       `lasting:"was=Gold"`
	Bags   int8         `lasting:"default=3"`
	Title  string       `lasting:""`
	Quests []LaterQuest `lasting:""`
	Slots  [3]uint8     `lasting:""`
}

type LaterQuest struct {
	ID, Stage uint16
	Tries     uint8 `lasting:"default=2"`
	Shown     bool  `lasting:"-"`
}

func (q LaterQuest) Key() uint16 { return q.ID }

// MigratedHero is Hero after its gold became copper.
//
//foretick:gen
type MigratedHero struct {
	Copper int64 `lasting:""`
}

func (*MigratedHero) Migrations() []func(lasting.Record) error {
	return []func(lasting.Record) error{func(r lasting.Record) error {
		r["Copper"] = r["Gold"].(lasting.Int) * 100
		delete(r, "Gold")
		return nil
	}}
}

// Everything has a field of each sort. It is what testdata/version1.lasting holds.
//
//foretick:gen
type Everything struct {
	Hero
	timers
	Flag   bool              `lasting:""`
	Low    int64             `lasting:""`
	High   uint64            `lasting:""`
	Share  float32           `lasting:""`
	Name   string            `lasting:""`
	Blob   []byte            `lasting:""`
	Home   dmath.Vec3        `lasting:""`
	Things []Thing           `lasting:""`
	Pause  time.Duration     `lasting:""`
	Tags   []string          `lasting:"" foretick:"-"`
	Badge  foretick.UniqueID `lasting:""`
}

type timers struct {
	Rest   foretick.Tick    `lasting:""`
	Bounty [1]foretick.Tick `lasting:"wall"`
	Played foretick.Ticks   `lasting:""`
}

type Thing struct {
	Place uint8
	ID    foretick.UniqueID
}

func (t Thing) Key() uint8 { return t.Place }

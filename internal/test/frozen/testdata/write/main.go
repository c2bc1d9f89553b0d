// Write records both games into the present folder, and exports the characters of quest.
package main

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/frozen/testdata/orbit"
	"github.com/foretick/foretick/internal/test/frozen/testdata/quest"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
)

func main() {
	config, err := quest.Load()
	must(err)
	game, err := quest.New(config)
	must(err)
	save("quest.content", config.Content.Encode())
	save("quest.level", config.Level.Encode())
	record("quest", game, quest.Brawl)
	record("orbit", orbit.New(), orbit.Roam)
}

func record(name string, game *foretick.Game, script lab.Script) {
	l, err := lab.New(game, lab.Config{Seed: 3, Link: lab.Link{RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}})
	must(err)
	var file bytes.Buffer
	must(l.Server.Record(&file, ""))
	for range 4 {
		_, err := l.Join(lab.PlayerConfig{Script: script})
		must(err)
		must(l.Run(time.Second))
	}
	must(l.Run(13 * time.Second))
	l.Server.Kick(2, "enough")
	must(l.Run(8 * time.Second))

	w := l.Server.World()
	if name == "quest" {
		export(w)
	}
	fmt.Println(name, w.Tick(), l.Report().StateHash)
	must(l.Server.Close(""))
	save(name+".rec", file.Bytes())
}

func export(w *foretick.World) {
	for id, hero := range foretick.All[*quest.Hero](w) {
		if player := w.DriverOf(id); player != 0 {
			data, err := kit.Of(w, id, hero).Export()
			must(err)
			save(fmt.Sprintf("player-%d.character", player), data)
			config, err := quest.Load()
			must(err)
			text, err := quest.Describe(config, data)
			must(err)
			save(fmt.Sprintf("player-%d.txt", player), []byte(text))
		}
	}
}

func save(name string, data []byte) { must(os.WriteFile(name, data, 0o666)) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

package lab_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

func Example() {
	l, err := lab.New(testgame.New(testgame.WalkerKind()), lab.Config{Seed: 1, Link: lab.Link{RTT: 300 * time.Millisecond}})
	if err != nil {
		log.Fatal(err)
	}
	for range 4 {
		if _, err := l.Join(lab.PlayerConfig{Script: testgame.Wander}); err != nil {
			log.Fatal(err)
		}
	}
	if err := l.WarmUp(); err != nil {
		log.Fatal(err)
	}
	if err := l.Run(time.Minute); err != nil {
		log.Fatal(err)
	}
	r := l.Report()
	fmt.Println(r.ClientTicks, "ticks,", r.Corrections, "corrections")
	// Output: 7200 ticks, 0 corrections
}

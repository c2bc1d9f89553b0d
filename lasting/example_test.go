package lasting_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/foretick/foretick/lasting"
)

func Example() {
	data, err := lasting.Encode(&Hero{Speed: 4, Gold: 70, Quests: []Quest{{ID: 3, Stage: 1}}}, nil, lasting.Context{})
	if err != nil {
		log.Fatal(err)
	}
	doc, _ := lasting.Parse(data)
	text, _ := json.Marshal(doc)
	fmt.Println(string(text))

	var next LaterHero // has Coins, which was Gold, and Bags, which is new
	if _, err := lasting.Decode(data, &next, lasting.Context{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(next.Coins, next.Bags)
	// Output:
	// {"version":0,"fields":{"Gold":70,"Quests":[{"ID":3,"Stage":1}],"Slots":[0,0]}}
	// 70 3
}

package contentfile_test

import (
	"fmt"
	"testing/fstest"

	"github.com/foretick/foretick/kit/content/contentfile"
)

func ExampleLoadFS() {
	files := fstest.MapFS{"spells.toml": {Data: []byte(`[[ability]]
name = "mend"
cast_time = 1.5
costs = { manna = 30 }
on.hit = [{ do = "heal", amount = 25 }]
`)}}
	_, err := contentfile.LoadFS(files)
	fmt.Println(err)
	// Output:
	// spells.toml:3: ability "mend": cast_time: 1.5 needs a unit: write "1.5s" for seconds or "1.5ms" for milliseconds
	// spells.toml:4: ability "mend": costs.manna: there is no attribute "manna"; did you mean "mana"?
}

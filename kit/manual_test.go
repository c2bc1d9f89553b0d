package kit_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content/contentfile"
)

func TestTheManualsRecipesMakeAKit(t *testing.T) {
	s, recipes, markers := wilds{TB: t}, fstest.MapFS{}, "version = 1\n"
	for _, page := range []string{"targeting", "monsters", "doors", "hit-boxes"} {
		prose, err := os.ReadFile("../docs/" + page + ".md")
		s.must(err)
		for i, block := range regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(string(prose), -1) {
			if strings.HasPrefix(block[1], "[[marker]]") {
				markers += block[1]
			} else {
				recipes[fmt.Sprint(page, i, ".toml")] = &fstest.MapFile{Data: []byte(block[1])}
			}
		}
	}
	const floor = "v -15 0 -15\nv -15 0 15\nv 15 0 15\nv 15 0 -15\nf 1 2 3 4\n"
	l, _, err := levelfile.LoadFS(fstest.MapFS{"yard.obj": {Data: []byte(floor)}, "yard.toml": {Data: []byte(markers)}}, "yard.obj")
	s.must(err)
	c, err := contentfile.LoadFS(recipes)
	s.must(err)
	_, err = kit.New(kit.Config{Content: c, Level: l})
	s.must(err)
	if len(l.Markers) != 2 || c.Abilities.Len() != 8 || len(c.Warnings()) > 0 {
		t.Errorf("%d markers, %d abilities, and the warnings %v", len(l.Markers), c.Abilities.Len(), c.Warnings())
	}
}

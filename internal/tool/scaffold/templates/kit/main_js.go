package main

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/web"

	"github.com/foretick/foretick/internal/tool/scaffold/templates/kit/rules"
)

// main runs in the browser, where the same rules predict the player's character.
func main() {
	game, err := rules.New(rules.Config{})
	if err != nil {
		panic(err)
	}
	web.Run(game, web.Func("level", corners), web.Func("platform", platformSize), web.Func("ability", abilityIndex))
}

// corners returns x, y, z, red, green and blue for each corner of each triangle.
func corners(c *client.Client, _ string) (numbers []float64, _ error) {
	l := foretick.Loaded[*level.Level](c.World())
	triangles := l.Triangles
	for _, surface := range l.Surfaces {
		tint := cmp.Or(surface.Color, level.Color{R: 160, G: 160, B: 160}) // the mesh may give none
		for _, triangle := range triangles[:surface.Triangles] {
			for _, corner := range triangle {
				v := l.Vertices[corner]
				numbers = append(numbers, v.X, v.Y, v.Z, float64(tint.R)/255, float64(tint.G)/255, float64(tint.B)/255)
			}
		}
		triangles = triangles[surface.Triangles:]
	}
	return numbers, nil
}

// platformSize returns the width, height and depth of the platform with an index.
func platformSize(c *client.Client, index []float64) ([]float64, error) {
	size := foretick.Loaded[*level.Level](c.World()).Platforms[int(index[0])].HalfSize.Scale(2)
	return []float64{size.X, size.Y, size.Z}, nil
}

// abilityIndex returns the number by which an input names an ability.
func abilityIndex(c *client.Client, name string) ([]float64, error) {
	index := kit.ContentOf(c.World()).Abilities.Index(name)
	if index == 0 {
		return nil, fmt.Errorf("the content has no ability named %q", name)
	}
	return []float64{float64(index)}, nil
}

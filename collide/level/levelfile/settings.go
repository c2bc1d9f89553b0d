package levelfile

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

const settingsVersion = 1

// settings is the TOML file beside a mesh.
type settings struct {
	Version      *int              `toml:"version"`
	RespawnBelow *float64          `toml:"respawn_below"`
	Colors       map[string]string `toml:"colors"`
	Spawns       []spawnEntry      `toml:"spawn"`
	Platforms    []platformEntry   `toml:"platform"`
	Regions      []regionEntry     `toml:"region"`
	Markers      []markerEntry     `toml:"marker"`
}

type markerEntry struct {
	Name       string          `toml:"name"`
	Kind       *string         `toml:"kind"`
	Position   *triple         `toml:"position"`
	Size       *triple         `toml:"size"`
	Yaw        *degrees        `toml:"yaw_degrees"`
	Properties propertyEntries `toml:"properties"`
}

type propertyEntries map[string]any

type spawnEntry struct {
	Name     string  `toml:"name"`
	Position *triple `toml:"position"`
	Yaw      degrees `toml:"yaw_degrees"`
}

type platformEntry struct {
	Name      string   `toml:"name"`
	Position  *triple  `toml:"position"`
	Size      *triple  `toml:"size"`
	Color     string   `toml:"color"`
	Axis      string   `toml:"axis"`
	Waypoints []triple `toml:"waypoints"`
	Speed     *float64 `toml:"speed"`
	TurnRate  degrees  `toml:"turn_degrees_per_second"`
}

type regionEntry struct {
	Name     string   `toml:"name"`
	Parent   *string  `toml:"parent"`
	Shape    string   `toml:"shape"`
	Position *triple  `toml:"position"`
	Size     *triple  `toml:"size"`
	Radius   *float64 `toml:"radius"`
	Height   *float64 `toml:"height"`
	Yaw      *degrees `toml:"yaw_degrees"`
	Fog      *struct {
		Color string  `toml:"color"`
		Near  float64 `toml:"near"`
		Far   float64 `toml:"far"`
	} `toml:"fog"`
	Enter []actionEntry `toml:"enter"`
	Stay  []actionEntry `toml:"stay"`
	Exit  []actionEntry `toml:"exit"`

	Properties propertyEntries `toml:"properties"`
}

type actionEntry struct {
	Buff      string   `toml:"buff"`
	Resource  string   `toml:"resource"`
	Attribute string   `toml:"attribute"`
	Action    string   `toml:"action"`
	Amount    *float64 `toml:"amount"`
}

type triple [3]float64

func (t triple) vector() dmath.Vec3 { return dmath.Vec3{X: t[0], Y: t[1], Z: t[2]} }

type degrees float64

func (d degrees) radians() float64 { return float64(d) / 180 * math.Pi }

func (b *builder) readSettings(file string, data []byte) error {
	root, err := tomlfile.Decode(file, data, &b.settings)
	if err != nil {
		return err
	}
	if v := b.settings.Version; v != nil && *v != settingsVersion {
		return root.Key("version").Errorf("the file has version %d, and this build reads version %d", *v, settingsVersion)
	}
	if len(root.Keys()) == 0 {
		b.model.Warnf("%s: the file sets nothing", file)
	}
	b.root = root
	return nil
}

// parseColor returns no colour for a key that the file leaves out.
func parseColor(at tomlfile.Place, text string) (level.Color, error) {
	if !at.Exists() {
		return level.Color{}, nil
	}
	digits, marked := strings.CutPrefix(text, "#")
	rgb, err := hex.DecodeString(digits)
	if !marked || err != nil || len(rgb) != 3 {
		return level.Color{}, at.Errorf(`%q is not a colour such as "#80c0ff"`, text)
	}
	return level.Color{R: rgb[0], G: rgb[1], B: rgb[2], Valid: true}, nil
}

// require reports the first of the keys that a table leaves out.
func require(table tomlfile.Place, what string, keys ...string) error {
	for _, key := range keys {
		if !table.Key(key).Exists() {
			return table.Errorf("%s has no %s", what, key)
		}
	}
	return nil
}

func named(kind, name string) string { return fmt.Sprintf("%s %q", kind, name) }

package levelfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/internal/format/tomlfile"
)

func (b *builder) addRegions() error {
	markers := b.markers(model.Region)
	roster, err := newRoster(model.Region, markers)
	if err != nil {
		return err
	}
	var regions []level.Region
	var sources []string
	for _, m := range markers {
		regions, sources = append(regions, markedRegion(m)), append(sources, m.Where)
	}
	for i, entry := range b.settings.Regions {
		at := b.root.Key("region").Index(i)
		index, marked, err := roster.claim(at, entry.Name)
		if err != nil {
			return err
		}
		if !marked {
			regions, sources = append(regions, level.Region{Name: entry.Name}), append(sources, "")
		}
		sources[index] = at.String()
		if err := entry.applyVolume(at, &regions[index].Volume, marked); err != nil {
			return err
		}
		if err := entry.applyEffects(at, &regions[index]); err != nil {
			return err
		}
	}
	for i, r := range regions {
		if err := r.Check(); err != nil {
			return fmt.Errorf("%s: region %q: %w", sources[i], r.Name, err)
		}
	}
	b.level.Regions, err = parentsFirst(regions, sources, roster.index)
	return err
}

func markedRegion(m *model.Marker) level.Region {
	r := level.Region{Name: m.Name, Volume: level.Volume{Yaw: m.Yaw}, Properties: m.Properties}
	r.Volume.Center, r.Volume.HalfSize = m.Box(m.Yaw)
	if m.Parent != nil && m.Parent.Role == model.Region {
		r.Parent = m.Parent.Name
	}
	return r
}

// parentsFirst moves each parent in front of its first child.
func parentsFirst(regions []level.Region, sources []string, index map[string]int) ([]level.Region, error) {
	var sorted []level.Region
	placed := make([]bool, len(regions))
	for i := range regions {
		var chain []level.Region
		for at := i; !placed[at]; {
			r := regions[at]
			placed[at], chain = true, append(chain, r)
			if r.Parent == "" {
				break
			}
			parent, known := index[r.Parent]
			if !known {
				return nil, fmt.Errorf("%s: region %q has the unknown parent %q%s", sources[at], r.Name, r.Parent, tomlfile.Hint(r.Parent, regionNames(regions)))
			}
			if placed[parent] && slices.Contains(regionNames(chain), r.Parent) {
				return nil, fmt.Errorf("%s: region %q is inside itself, by way of its parent %q", sources[at], r.Name, r.Parent)
			}
			at = parent
		}
		slices.Reverse(chain)
		sorted = append(sorted, chain...)
	}
	return sorted, nil
}

func regionNames(regions []level.Region) []string {
	names := make([]string, len(regions))
	for i, r := range regions {
		names[i] = r.Name
	}
	return names
}

// applyVolume sets a region's shape. A marker has already given it dimensions.
func (e regionEntry) applyVolume(at tomlfile.Place, v *level.Volume, marked bool) error {
	var needs, refuses []string
	switch e.Shape {
	case "box", "":
		v.Kind, needs, refuses = level.Box, []string{"size"}, []string{"radius", "height"}
	case "sphere":
		v.Kind, needs, refuses = level.Sphere, []string{"radius"}, []string{"size", "height", "yaw_degrees"}
	case "cylinder":
		v.Kind, needs, refuses = level.Cylinder, []string{"radius", "height"}, []string{"size", "yaw_degrees"}
	default:
		return at.Key("shape").Errorf("unknown shape %q%s", e.Shape, tomlfile.Hint(e.Shape, []string{"box", "sphere", "cylinder"}))
	}
	for _, key := range refuses {
		if at.Key(key).Exists() {
			return at.Key(key).Errorf("a region of shape %q takes no %s", cmp.Or(e.Shape, "box"), key)
		}
	}
	if err := require(at, named("region", e.Name), needs...); err != nil && !marked {
		return err
	}
	if e.Position != nil {
		v.Center = e.Position.vector()
	}
	if e.Size != nil {
		v.HalfSize = e.Size.vector().Scale(0.5)
	}
	if e.Radius != nil {
		v.HalfSize.X = *e.Radius
	}
	if e.Height != nil {
		v.HalfSize.Y = *e.Height / 2
	}
	if e.Yaw != nil {
		v.Yaw = e.Yaw.radians()
	}
	if v.Kind != level.Box {
		v.HalfSize.Z = v.HalfSize.X
	}
	if v.Kind == level.Sphere {
		v.HalfSize.Y = v.HalfSize.X
	}
	return nil
}

func (e regionEntry) applyEffects(at tomlfile.Place, r *level.Region) (err error) {
	if e.Parent != nil {
		r.Parent = *e.Parent
	}
	if e.Fog != nil {
		if err := require(at.Key("fog"), "the fog", "color", "far"); err != nil {
			return err
		}
		r.Fog = level.Fog{Near: e.Fog.Near, Far: e.Fog.Far}
		if r.Fog.Color, err = parseColor(at.Key("fog").Key("color"), e.Fog.Color); err != nil {
			return err
		}
	}
	if err := e.Properties.apply(at.Key("properties"), &r.Properties); err != nil {
		return err
	}
	if r.Enter, err = actions(at.Key("enter"), e.Enter); err != nil {
		return err
	}
	if r.Stay, err = actions(at.Key("stay"), e.Stay); err != nil {
		return err
	}
	r.Exit, err = actions(at.Key("exit"), e.Exit)
	return err
}

func actions(at tomlfile.Place, entries []actionEntry) ([]level.Action, error) {
	var list []level.Action
	for i, e := range entries {
		keys := len(at.Index(i).Keys())
		switch {
		case e.Buff != "" && keys == 1:
			list = append(list, level.Action{Kind: level.ApplyBuff, Name: e.Buff})
		case e.Action != "" && keys == 1:
			list = append(list, level.Action{Kind: level.RunCustom, Name: e.Action})
		case e.Resource != "" && e.Amount != nil && keys == 2:
			list = append(list, level.Action{Kind: level.ChangeResource, Name: e.Resource, Amount: *e.Amount})
		case e.Attribute != "" && e.Amount != nil && keys == 2:
			list = append(list, level.Action{Kind: level.HoldBonus, Name: e.Attribute, Amount: *e.Amount})
		default:
			return nil, at.Index(i).Errorf("an action is a buff alone, a resource and an amount, an attribute and an amount, or the game's own action alone")
		}
	}
	return list, nil
}

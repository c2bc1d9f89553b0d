package kit

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/content"
)

// labelWithin labels a field of a game's struct that embeds [State].
func labelWithin(w *foretick.World, path string) string {
	if _, inner, ok := strings.Cut("."+path, ".State."); ok {
		return label(w, inner)
	}
	return ""
}

// label puts a field of [State] in the content's words: Attributes[10].Value is "run_speed".
func label(w *foretick.World, path string) string {
	list, rest, _ := strings.Cut(path, "[")
	key, field, _ := strings.Cut(rest, "]")
	n, _ := strconv.Atoi(key)
	r, i, name := rulesOf(w), content.Index(n), ""
	switch list {
	case "Attributes":
		name, field = r.Attributes.Name(i), strings.TrimPrefix(field, ".Value")
	case "Resources":
		if n < len(r.resources) {
			name, field = r.Attributes.Name(r.resources[n]), strings.TrimPrefix(field, ".Current")
		}
	case "Buffs":
		name = r.Buffs.Name(i) + " buff"
	case "Abilities":
		name = r.Abilities.Name(i)
	case "Cooldowns":
		name = r.Abilities.Name(i) + " cooldown"
	case "ItemCooldowns":
		name = r.Items.Name(i) + " cooldown"
	}
	if name == "" {
		return words(strings.TrimPrefix(path, "Motion."))
	}
	return strings.TrimSpace(name + " " + words(field))
}

// words turns a path such as GlobalCooldown.Start into "global cooldown start".
func words(path string) string {
	var b strings.Builder
	last := '.'
	for _, r := range path {
		if r == '.' || unicode.IsUpper(r) && unicode.IsLower(last) {
			b.WriteByte(' ')
		}
		if r != '.' {
			b.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return strings.TrimSpace(b.String())
}

package lasting

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Check reports whether the struct that v points to still has the lasting tags that
// its code was generated from. One that has neither passes. Call it at start-up: a
// field that was tagged since would silently not be saved.
func Check(v any) error {
	var generated string
	if g, ok := v.(interface{ LastingTags() string }); ok {
		generated = g.LastingTags()
	}
	t := reflect.TypeOf(v).Elem()
	if strings.Join(appendTags(nil, t, t.PkgPath(), nil), " ") != generated {
		return fmt.Errorf("the lasting tags of %s have changed since foretick gen ran: run go generate", t)
	}
	return nil
}

// appendTags lists the tags in a type and in those of its package that it holds, as
// the generator does.
func appendTags(tags []string, t reflect.Type, pkg string, within []reflect.Type) []string {
	if t.PkgPath() != pkg && t.PkgPath() != "" || slices.Contains(within, t) {
		return tags
	}
	within = append(within, t)
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return appendTags(tags, t.Elem(), pkg, within)
	case reflect.Struct:
		for f := range t.Fields() {
			if tag, ok := f.Tag.Lookup("lasting"); ok {
				tags = append(tags, f.Name+":"+tag)
			}
			tags = appendTags(tags, f.Type, pkg, within)
		}
	}
	return tags
}

package release

import (
	"fmt"
	"slices"
)

type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) matches(pattern string) bool { return pattern == t.os || pattern == t.String() }

// parseTargets returns those that any pattern matches, or all if there is none.
func parseTargets(patterns []string) ([]target, error) {
	var all []target
	for _, os := range []string{"linux", "windows", "darwin"} {
		all = append(all, target{os, "amd64"}, target{os, "arm64"})
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(all, func(t target) bool { return t.matches(pattern) }) {
			return nil, fmt.Errorf("there is no target %q: choose linux, windows or darwin (macOS), with /amd64 or /arm64 for only one", pattern)
		}
	}
	if len(patterns) == 0 {
		return all, nil
	}
	return slices.DeleteFunc(all, func(t target) bool { return !slices.ContainsFunc(patterns, t.matches) }), nil
}

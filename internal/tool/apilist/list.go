package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// list returns the API of the module in dir. A line that holds on only one of
// a server and a browser says so, since losing either is a break.
func list(dir string) ([]string, error) {
	nativePackages, err1 := load(dir, "linux", "amd64")
	browserPackages, err2 := load(dir, "js", "wasm")
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	// A package that servers use need not build for the browser.
	browserPackages = slices.DeleteFunc(browserPackages, func(p *packages.Package) bool {
		return p.IllTyped && slices.ContainsFunc(nativePackages, func(n *packages.Package) bool { return n.ID == p.ID })
	})
	for p := range packages.Postorder(slices.Concat(nativePackages, browserPackages)) {
		if len(p.Errors) > 0 {
			return nil, fmt.Errorf("%s does not build: %w", p.ID, p.Errors[0])
		}
	}
	native, browser := describe(nativePackages), describe(browserPackages)
	var lines []string
	for _, line := range native {
		if !slices.Contains(browser, line) {
			line += " // native only"
		}
		lines = append(lines, line)
	}
	for _, line := range without(browser, native) {
		lines = append(lines, line+" // js/wasm only")
	}
	slices.Sort(lines)
	return slices.Compact(lines), nil
}

// load returns the public packages of a platform.
func load(dir, goos, goarch string) ([]*packages.Package, error) {
	config := &packages.Config{
		Dir:  dir,
		Env:  append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"),
		Mode: packages.NeedName | packages.NeedModule | packages.NeedFiles,
	}
	all, err := packages.Load(config, "./...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, p := range all {
		if p.Name != "main" && len(p.GoFiles) > 0 && isPublic(p.PkgPath) {
			paths = append(paths, p.PkgPath)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no public package for %s/%s: run it in the module's root", goos, goarch)
	}
	// With the dependencies it checks types from source, and need not compile for each platform.
	config.Mode |= packages.NeedTypes | packages.NeedImports | packages.NeedDeps
	return packages.Load(config, paths...)
}

func isPublic(path string) bool {
	parts := strings.Split(path, "/")
	return !slices.Contains(parts, "internal") && !slices.Contains(parts, "examples") && !slices.Contains(parts, "node_modules")
}

package release

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/foretick/foretick/internal/tool/command"
)

// game is a main package, with the files that go into its release.
type game struct {
	name, path, dir string
	page, papers    []file
}

// listed is a package as `go list` describes it.
type listed struct {
	Name, ImportPath, Dir string
	DepOnly               bool
	EmbedFiles            []string
	Module                *struct {
		Dir, Sum string
		Replace  *struct{ Sum string }
	}
}

func findGame(ctx context.Context, pattern string) (*game, error) {
	packages, err := list(ctx, pattern)
	if err != nil {
		return nil, err
	}
	named := slices.DeleteFunc(slices.Clone(packages), func(p listed) bool { return p.DepOnly })
	if len(named) != 1 || named[0].Name != "main" || named[0].Module == nil {
		return nil, fmt.Errorf("%s is not one main package of a module: name the folder that holds the game's main.go", pattern)
	}
	main := named[0]
	if m := main.Module; m.Sum != "" || m.Replace != nil && m.Replace.Sum != "" {
		return nil, fmt.Errorf("%s is in Go's module cache, where a page cannot be embedded: release it from a clone", pattern)
	}
	unversioned, _, _ := module.SplitPathVersion(main.ImportPath)
	g := &game{name: path.Base(unversioned), path: main.ImportPath, dir: main.Dir}
	if g.papers, err = readPapers(main.Dir, main.Module.Dir); err != nil {
		return nil, err
	}
	g.page, err = readPage(packages)
	return g, err
}

func list(ctx context.Context, pattern string) ([]listed, error) {
	out, err := command.Output(ctx, "", []string{"CGO_ENABLED=0"}, "go", "list", "-deps", "-json=Name,ImportPath,Dir,DepOnly,EmbedFiles,Module", "--", pattern)
	if err != nil {
		return nil, fmt.Errorf("finding the game: %w", err)
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// readPage returns the page that the main package embeds, or else one that it imports.
func readPage(packages []listed) (page []file, _ error) {
	for _, p := range slices.Backward(packages) {
		folder, ok := p.pageFolder()
		if !ok {
			continue
		}
		for _, embedded := range p.EmbedFiles {
			name, inside := strings.CutPrefix(embedded, folder)
			if !inside {
				continue
			}
			data, err := os.ReadFile(filepath.Join(p.Dir, embedded))
			if err != nil {
				return nil, err
			}
			page = append(page, file{name: name, data: data})
		}
		break
	}
	return page, nil
}

// pageFolder returns the prefix of the embedded files that are a page. Of several
// it takes the one nearest the top.
func (p listed) pageFolder() (prefix string, found bool) {
	for _, embedded := range p.EmbedFiles {
		folder, name := path.Split(embedded)
		if name == "index.html" && slices.Contains(p.EmbedFiles, folder+"main.ts") && (!found || len(folder) < len(prefix)) {
			prefix, found = folder, true
		}
	}
	return prefix, found
}

// readPapers returns the README and the licence, each from the first folder that has one.
func readPapers(dirs ...string) (papers []file, _ error) {
	for _, name := range []string{"README.md", "LICENSE"} {
		for _, dir := range dirs {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if os.IsNotExist(err) {
				continue
			}
			if err != nil {
				return nil, err
			}
			papers = append(papers, file{name: name, data: data})
			break
		}
	}
	return papers, nil
}

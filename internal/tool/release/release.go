// Package release builds a game's archives: one program for each system, with the
// page embedded.
package release

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/foretick/foretick/internal/tool/command"
	"github.com/foretick/foretick/internal/tool/page"
	"github.com/foretick/foretick/internal/tool/stamp"
)

// Config says what to release.
type Config struct {
	// Package is the main package, as the go command names it.
	Package string
	// Client is the main package of the client for engines, if it is to be released too.
	Client string
	// Version defaults to git's description of the source, or else to "dev".
	Version string
	// Targets are each an OS or an OS/ARCH. None means all.
	Targets []string
	// Out is the folder for the archives.
	Out      string
	Progress io.Writer
}

// Build writes the archives and then their sums, and returns the files' paths.
// It writes nothing to Out until every target has been built.
func Build(ctx context.Context, c Config) ([]string, error) {
	targets, err := parseTargets(c.Targets)
	if err != nil {
		return nil, err
	}
	if c.Version != "" && !validVersion(c.Version) {
		return nil, fmt.Errorf("%q cannot be a version: use letters, digits and . _ + -, as in v1.2.0", c.Version)
	}
	g, err := findGame(ctx, c.Package)
	if err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp("", "foretick-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work) //nolint:errcheck // the system clears its temporary folder

	b := builder{game: g, version: cmp.Or(c.Version, describe(ctx, g.dir)), work: work, progress: c.Progress}
	if err := b.embedPage(ctx); err != nil {
		return nil, err
	}
	var outputs []file
	for _, t := range targets {
		archive, err := b.build(ctx, t)
		if err != nil {
			return nil, fmt.Errorf("building for %s: %w", t, err)
		}
		outputs = append(outputs, archive)
	}
	if c.Client != "" {
		archive, err := b.buildClient(ctx, c.Client, targets)
		if err != nil {
			return nil, fmt.Errorf("building the client: %w", err)
		}
		outputs = append(outputs, archive)
	}
	return write(c.Out, append(outputs, b.sums(outputs)))
}

func validVersion(version string) bool {
	return regexp.MustCompile(`^\w[\w.+-]*$`).MatchString(version)
}

func describe(ctx context.Context, dir string) string {
	out, err := command.Output(ctx, dir, nil, "git", "describe", "--tags", "--always", "--dirty")
	if version := strings.ReplaceAll(strings.TrimSpace(string(out)), "/", "-"); err == nil && validVersion(version) {
		return version
	}
	return "dev"
}

type builder struct {
	game          *game
	version, work string
	// overlay makes the go command embed the page. It is empty if there is none.
	overlay  string
	progress io.Writer
}

func (b *builder) embedPage(ctx context.Context) error {
	g := b.game
	if len(g.page) == 0 {
		fmt.Fprintf(b.progress, "%s embeds no folder with index.html and main.ts, so it has no page.\n", g.name)
		return nil
	}
	// A copy holds only what the game embeds, whatever else lies in its folder.
	files := filepath.Join(b.work, "page")
	if _, err := write(files, g.page); err != nil {
		return err
	}
	source := page.Source{Name: g.name, Files: os.DirFS(files), Package: g.path, Dir: g.dir, Brotli: true}
	archive, err := page.Archive(ctx, source, b.progress)
	if err != nil {
		return err
	}
	b.overlay, err = page.Overlay(archive, g.dir, b.work)
	return err
}

func (b *builder) build(ctx context.Context, t target) (file, error) {
	fmt.Fprintf(b.progress, "Building %s %s for %s...\n", b.game.name, b.version, t)
	program := filepath.Join(b.work, "program")
	_, err := command.Output(ctx, "", []string{"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0"}, "go", "build",
		"-trimpath", "-overlay="+b.overlay, "-ldflags=-s -w "+stamp.LinkerFlag(b.version), "-o", program, b.game.path)
	if err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(program)
	if err != nil {
		return file{}, err
	}
	name, extension, pack := b.game.name, ".tar.gz", packTar
	if t.os == "windows" {
		name, extension, pack = name+".exe", ".zip", packZip
	}
	folder := strings.Join([]string{b.game.name, b.version, t.os, t.arch}, "_")
	archive, err := pack(folder, append([]file{{name: name, data: data, executable: true}}, b.game.papers...))
	return file{name: folder + extension, data: archive}, err
}

// sums is in the format of sha256sum.
func (b *builder) sums(archives []file) file {
	sums := file{name: b.game.name + "_" + b.version + ".sha256"}
	for _, archive := range archives {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(archive.data), archive.name)
	}
	return sums
}

func write(dir string, files []file) (paths []string, _ error) {
	for _, f := range files {
		path := filepath.Join(dir, filepath.FromSlash(f.name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return paths, err
		}
		if err := os.WriteFile(path, f.data, 0o666); err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

package page

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/internal/tool/command"
)

// esbuild is the version of the bundler.
const esbuild = "0.28.2"

//go:embed bundle.mjs
var bundleScript []byte

type builder struct {
	cache    string
	program  *program
	files    folder
	brotli   bool
	progress io.Writer
}

// readPage reads the page folder, which may be wrapped in another as go:embed leaves it.
func readPage(files fs.FS) (folder, error) {
	if files == nil {
		return nil, errors.New("the game has no page")
	}
	if _, err := fs.Stat(files, "page/index.html"); err == nil {
		if files, err = fs.Sub(files, "page"); err != nil {
			return nil, err
		}
	}
	page, err := readFolder(files)
	if err != nil {
		return nil, fmt.Errorf("reading the page: %w", err)
	}
	for _, name := range []string{"index.html", "main.ts"} {
		if _, ok := page[name]; !ok {
			return nil, fmt.Errorf("the page has no %s: check its folder and the go:embed line", name)
		}
	}
	return page, nil
}

func readFolder(files fs.FS) (folder, error) {
	f := folder{}
	return f, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "node_modules":
			return fs.SkipDir
		case !entry.IsDir():
			f[name], err = fs.ReadFile(files, name)
		}
		return err
	})
}

func (b *builder) build(ctx context.Context) ([]byte, error) {
	for _, tool := range []string{"npm", "node"} {
		if _, err := exec.LookPath(tool); err != nil {
			return nil, fmt.Errorf("building the page needs Node.js, and %s is not on the PATH: install it from https://nodejs.org", tool)
		}
	}
	work, err := scratch(b.cache)
	if err != nil {
		return nil, err
	}
	defer discard(work)

	scripts, err := b.bundle(ctx)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(b.progress, "Compiling the game to WebAssembly...")
	client, err := b.program.compile(ctx, work)
	if err != nil {
		return nil, err
	}
	site := b.files.static()
	maps.Copy(site, scripts)
	maps.Copy(site, client)
	if !b.brotli {
		return pack(site, nil)
	}
	fmt.Fprintln(b.progress, "Compressing the page with Brotli...")
	streams, err := brotli(ctx, site, filepath.Join(work, "brotli"))
	if err != nil {
		return nil, err
	}
	return pack(site, streams)
}

// static returns the files that are served and not only built from.
func (f folder) static() folder {
	site := folder{}
	for name, data := range f {
		switch base := path.Base(name); {
		case base == "package.json", base == "package-lock.json", base == "tsconfig.json", path.Ext(base) == ".ts":
		case base == "index.html":
			site[name] = bytes.ReplaceAll(data, []byte(`main.ts"`), []byte(`main.js"`))
		default:
			site[name] = data
		}
	}
	return site
}

// bundle returns main.js, and main.css if the scripts import styles.
func (b *builder) bundle(ctx context.Context) (folder, error) {
	tools, err := b.install(ctx, "esbuild", folder{"package.json": fmt.Appendf(nil, `{"dependencies":{"esbuild":%q}}`, esbuild)})
	if err != nil {
		return nil, err
	}
	// An import comes from the nearest node_modules, so the work is done beside the page's.
	parent := b.cache
	if manifest := b.files.manifest(); len(manifest) > 0 {
		if parent, err = b.install(ctx, "the page's packages", manifest); err != nil {
			return nil, err
		}
	}
	work, err := scratch(parent)
	if err != nil {
		return nil, err
	}
	defer discard(work)
	library, err := readFolder(os.DirFS(filepath.Join(b.program.webDir, "src")))
	if err != nil {
		return nil, fmt.Errorf("reading Foretick's TypeScript: %w", err)
	}
	err = errors.Join(b.files.write(filepath.Join(work, "page")), library.write(filepath.Join(work, "foretick")), folder{"bundle.mjs": bundleScript}.write(work))
	if err != nil {
		return nil, err
	}

	fmt.Fprintln(b.progress, "Bundling the page...")
	if _, err := command.Output(ctx, work, nil, "node", "bundle.mjs", filepath.Join(tools, "node_modules", "esbuild")); err != nil {
		return nil, fmt.Errorf("bundling the page: %w", err)
	}
	return readFolder(os.DirFS(filepath.Join(work, "out")))
}

// manifest returns the files that tell npm what to install.
func (f folder) manifest() folder {
	manifest := folder{}
	for _, name := range []string{"package.json", "package-lock.json"} {
		if data, ok := f[name]; ok {
			manifest[name] = data
		}
	}
	return manifest
}

// install returns the folder that holds a manifest's node_modules, which all pages with it share.
func (b *builder) install(ctx context.Context, what string, manifest folder) (string, error) {
	dir := filepath.Join(b.cache, "npm-"+manifest.hash())
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	work, err := scratch(b.cache)
	if err != nil {
		return "", err
	}
	defer discard(work)
	if err := manifest.write(work); err != nil {
		return "", err
	}

	fmt.Fprintf(b.progress, "Installing %s from npm...\n", what)
	verb := "install"
	if _, locked := manifest["package-lock.json"]; locked {
		verb = "ci"
	}
	flags := "--omit=dev --include=optional --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error"
	if _, err := command.Output(ctx, work, nil, "npm", strings.Fields(verb+" "+flags)...); err != nil {
		return "", fmt.Errorf("installing %s: %w", what, err)
	}
	// The rename fails if another process got there first, and that one's is as good.
	if err := os.Rename(work, dir); err != nil {
		if _, missing := os.Stat(dir); missing != nil {
			return "", err
		}
	}
	return dir, nil
}

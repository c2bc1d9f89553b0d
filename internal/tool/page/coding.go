package page

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/foretick/foretick/internal/tool/command"
)

// The content codings, by their names in HTTP.
const (
	gzipCoding   = "gzip"
	brotliCoding = "br"
)

func compress(data []byte) ([]byte, error) {
	var stream bytes.Buffer
	w := gzip.NewWriter(&stream)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return stream.Bytes(), err
}

func inflate(gzipped []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// brotliScript compresses each file under the working folder in place. Its window of
// 16 MB is the largest that browsers take.
const brotliScript = `
const fs = require("node:fs"), zlib = require("node:zlib");
const params = { [zlib.constants.BROTLI_PARAM_LGWIN]: 24 };
for (const name of fs.readdirSync(".", { recursive: true })) {
  if (fs.statSync(name).isFile()) fs.writeFileSync(name, zlib.brotliCompressSync(fs.readFileSync(name), { params }));
}`

// brotli returns the Brotli stream of each file. Node makes them in dir, which takes a
// few seconds for each megabyte.
func brotli(ctx context.Context, files folder, dir string) (folder, error) {
	if err := files.write(dir); err != nil {
		return nil, err
	}
	if _, err := command.Output(ctx, dir, nil, "node", "--input-type=commonjs", "--eval", brotliScript); err != nil {
		return nil, fmt.Errorf("compressing the page with Brotli: %w", err)
	}
	return readFolder(os.DirFS(dir))
}

package page

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
)

// archiveVersion is the comment of an archive. The format is a zip file with a folder
// for each content coding, whose entries are stored as the streams that are served.
// Every file is in the folder gzip, and some may be in the folder br too.
const archiveVersion = "foretick page 2"

// pack returns an archive of a site, with the Brotli streams of those of its files that
// have one.
func pack(site, brotli folder) ([]byte, error) {
	streams := folder{}
	for name, data := range site {
		gzipped, err := compress(data)
		if err != nil {
			return nil, err
		}
		streams[gzipCoding+"/"+name] = gzipped
		if stream, ok := brotli[name]; ok && len(stream) < len(gzipped) {
			streams[brotliCoding+"/"+name] = stream
		}
	}

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range streams.names() {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(streams[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.SetComment(archiveVersion), w.Close())
	return archive.Bytes(), err
}

// unpack returns an archive's streams, under names such as "gzip/main.js".
func unpack(archive []byte) (folder, error) {
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, fmt.Errorf("the page's archive is damaged: %w", err)
	}
	if r.Comment != archiveVersion {
		return nil, fmt.Errorf("the page's archive has the format %q, not %q", r.Comment, archiveVersion)
	}
	files, err := readFolder(r)
	if err != nil {
		return nil, fmt.Errorf("the page's archive is damaged: %w", err)
	}
	return files, nil
}

func intact(archive []byte) bool {
	_, err := unpack(archive)
	return err == nil
}

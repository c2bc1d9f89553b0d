package page

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
)

// archiveVersion is the comment of an archive. The format is a zip file whose
// entries are stored as the gzip streams that are served.
const archiveVersion = "foretick page 1"

func pack(site folder) ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range site.names() {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		compressor, err := gzip.NewWriterLevel(entry, gzip.BestCompression)
		if err != nil {
			return nil, err
		}
		_, err = compressor.Write(site[name])
		if err := errors.Join(err, compressor.Close()); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.SetComment(archiveVersion), w.Close())
	return archive.Bytes(), err
}

// unpack returns an archive's files, still compressed.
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

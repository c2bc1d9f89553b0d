package recording_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/format/recording"
)

func TestCreateLeavesAnExistingFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.rec")
	spool, err := recording.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(spool, "first")
	if err := errors.Join(err, spool.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := recording.Create(path); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("creating it again: %v", err)
	}
	if kept, err := os.ReadFile(path); string(kept) != "first" {
		t.Errorf("the file holds %q (%v)", kept, err)
	}
}

func TestSpoolHandsOnWithoutBeingClosed(t *testing.T) {
	disk, out := io.Pipe()
	spool := recording.NewSpool(out)
	_, errWrite := io.WriteString(spool, "tick")
	got := make([]byte, 4)
	_, errRead := io.ReadFull(disk, got)
	if err := errors.Join(errWrite, errRead, spool.Close()); err != nil || string(got) != "tick" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSpoolGivesUpOnAStuckDisk(t *testing.T) {
	disk, out := io.Pipe()
	spool := recording.NewSpool(out)
	var err error
	for block, i := make([]byte, 33<<20), 0; err == nil && i < 6; i++ {
		_, err = spool.Write(block)
	}
	if !errors.Is(err, recording.ErrBacklog) {
		t.Errorf("writing: %v", err)
	}
	full := errors.New("full")
	if err := errors.Join(disk.CloseWithError(full), spool.Close()); !errors.Is(err, full) {
		t.Errorf("closing: %v", err)
	}
}

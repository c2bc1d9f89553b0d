package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheCheckedInMeshIsCurrent(t *testing.T) {
	stored, err := os.ReadFile("../../arena.obj")
	if err != nil {
		t.Fatal(err)
	}
	// Git may check text out with Windows line ends.
	if !bytes.Equal(bytes.ReplaceAll(stored, []byte("\r\n"), []byte("\n")), arena()) {
		t.Error("arena.obj is stale; run go generate")
	}
}

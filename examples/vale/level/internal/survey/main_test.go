package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheCheckedInMeshesAreCurrent(t *testing.T) {
	for name, want := range meshes() {
		if stored, err := os.ReadFile("../../" + name); err != nil || !bytes.Equal(stored, want) {
			t.Errorf("%s is stale (%v): run go generate", name, err)
		}
	}
}

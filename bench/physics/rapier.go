package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed rapier/run.mjs rapier/package.json rapier/.npmrc
var rapierFiles embed.FS

// rapier is the folder in which the peer is installed.
type rapier string

// installRapier puts the peer and its package in the user's cache.
func installRapier() (rapier, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "foretick", "rapier")
	files, err := rapierFiles.ReadDir("rapier")
	err = errors.Join(err, os.MkdirAll(dir, 0o755))
	for _, file := range files {
		data, readErr := rapierFiles.ReadFile("rapier/" + file.Name())
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, file.Name()), data, 0o644))
	}
	if err != nil {
		return "", err
	}
	_, err = rapier(dir).command(nil, "npm", "install", "--prefer-offline")
	return rapier(dir), err
}

func (r rapier) command(input []byte, name string, args ...string) ([]byte, error) {
	var log bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = string(r), bytes.NewReader(input), &log
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running %s for Rapier: %w\n%s", name, err, &log)
	}
	return output, nil
}

func (r rapier) run(s *scene) (out result, err error) {
	input, err := json.Marshal(s)
	if err != nil {
		return out, err
	}
	output, err := r.command(input, "node", "run.mjs")
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(output, &out)
	return out, err
}

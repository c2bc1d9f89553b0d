package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"
)

//go:embed colyseus/*.mjs colyseus/package.json colyseus/.npmrc
var colyseusFiles embed.FS

const leastNode = 22

// colyseus is the folder in which the peer is installed.
type colyseus string

// installColyseus puts the peer and its packages in the user's cache.
func installColyseus(ctx context.Context) (colyseus, error) {
	if err := checkNode(ctx); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "foretick", "colyseus")
	files, err := colyseusFiles.ReadDir("colyseus")
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	for _, file := range files {
		data, err := colyseusFiles.ReadFile(path.Join("colyseus", file.Name()))
		if err = errors.Join(err, os.WriteFile(filepath.Join(dir, file.Name()), data, 0o644)); err != nil {
			return "", err
		}
	}
	progress("Installing Colyseus in %s", dir)
	install := exec.CommandContext(ctx, "npm", "install", "--prefer-offline")
	install.Dir = dir
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm install: %w\n%s", err, lastLines(string(output)))
	}
	return colyseus(dir), nil
}

func checkNode(ctx context.Context) error {
	found, major := "none", 0
	if output, err := exec.CommandContext(ctx, "node", "--version").Output(); err == nil {
		found = strings.TrimSpace(string(output))
	}
	if _, err := fmt.Sscanf(found, "v%d", &major); err == nil && major >= leastNode {
		return nil
	}
	return fmt.Errorf(`the peer needs Node %[1]d or later, and PATH has %[2]s. Get it from nodejs.org, or with
	micromamba create -y -p DIR -c conda-forge nodejs=%[1]d
and put DIR/bin first in PATH. To leave Colyseus out, pass --peer-players 0`, leastNode, found)
}

// run has the peer measure itself. It pins its own processes.
func (c colyseus) run(ctx context.Context, players int, length time.Duration) (run, error) {
	progress("Colyseus with %d players", players)
	var log bytes.Buffer
	node := exec.CommandContext(ctx, "node", "run.mjs", "--players", fmt.Sprint(players), "--seconds", fmt.Sprint(length.Seconds()), "--patch-in-step")
	node.Dir, node.Stderr, node.WaitDelay = string(c), &log, time.Second
	output, err := node.Output()
	if err != nil {
		return run{}, fmt.Errorf("running Colyseus: %w\n%s", err, lastLines(log.String()))
	}
	var figures struct {
		Millis   float64 `json:"cpu_ms_per_tick"`
		TickRate float64 `json:"ticks_per_s"`
		Down     float64 `json:"down_bytes_per_client_s"`
		Up       float64 `json:"up_bytes_per_client_s"`
		Visible  float64 `json:"mean_visible"`
	}
	if err := json.Unmarshal(output, &figures); err != nil {
		return run{}, fmt.Errorf("reading the figures of Colyseus: %w", err)
	}
	return run{
		name:     "Colyseus, WebSocket",
		players:  players,
		micros:   1000 * figures.Millis / float64(players),
		tickRate: figures.TickRate,
		up:       figures.Up / figures.TickRate,
		down:     figures.Down / figures.TickRate,
		visible:  figures.Visible,
		fault:    lastLines(log.String()),
	}, nil
}

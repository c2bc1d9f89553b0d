// Package playback records a world and plays it again. Both halves are an
// [authority.Source]: a [Recorder] wraps the live one and writes down what it supplies,
// and a [Reel] supplies the same from the file.
package playback

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

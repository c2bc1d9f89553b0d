// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import "strings"

// Nearest returns the known name that most resembles an unknown one, or nothing
// if none is close.
func Nearest(unknown string, known []string) string {
	best, fewest := "", max(1, min(len(unknown)/3, 4))+1
	for _, name := range known {
		if gap := len(name) - len(unknown); gap >= fewest || -gap >= fewest {
			continue
		}
		if n := edits(strings.ToLower(unknown), strings.ToLower(name)); n < fewest {
			best, fewest = name, n
		}
	}
	return best
}

// edits counts the insertions, deletions, replacements and swaps of neighbours
// that turn a into b.
func edits(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

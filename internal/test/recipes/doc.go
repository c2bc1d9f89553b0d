// Package recipes has only tests, which hold the code of docs/recipes.md and play it.
package recipes

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

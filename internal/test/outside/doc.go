// Package outside has only tests, which use Foretick as a new user does: installed
// from a git URL, in a folder outside the checkout, going by the docs.
package outside

// Package frozen tests the promises to users of earlier releases.
//
// The folder testdata holds two games as a user wrote them against the first release,
// with the code that it generated: quest, which uses the kit, and orbit, which does
// not. Nothing there may be edited or generated again. The go command's patterns skip
// testdata, so go generate and the linters leave it alone, while these tests import it.
//
// Each release-N folder holds what testdata/write stored with that release.
package frozen

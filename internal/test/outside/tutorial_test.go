package outside

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/tool/scaffold"
)

// The tutorial has three sorts of block: a whole file, after a line that ends with
// its name; a diff, whose hunks each start with @@ FILE @@; and commands.
var (
	blockPattern = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```\n")
	hunkPattern  = regexp.MustCompile(`(?m)^@@ (\S+) @@\n((?:[-+ ].*\n)+)`)
)

// followTutorial makes its edits to the game in dir, and passes each command to run.
func followTutorial(t *testing.T, dir string, run func(command string)) {
	text, err := os.ReadFile("../../../docs/tutorial.md")
	check(t, err)
	for _, block := range blockPattern.FindAllStringSubmatch(string(text), -1) {
		switch file, language, body := block[1], block[2], block[3]; {
		case language == "go" && file != "":
			check(t, os.WriteFile(filepath.Join(dir, file), []byte(body), 0o666))
		case language == "diff" && hunkPattern.ReplaceAllString(body, "") == "":
			for _, hunk := range hunkPattern.FindAllStringSubmatch(body, -1) {
				applyHunk(t, filepath.Join(dir, hunk[1]), hunk[2])
			}
		case language == "sh":
			for line := range strings.Lines(body) {
				run(strings.TrimSpace(line))
			}
		default:
			t.Fatalf("the tutorial has a block that cannot be followed:\n%s", block[0])
		}
	}
}

func applyHunk(t *testing.T, path, hunk string) {
	before, after := "\n", "\n"
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	data, err := os.ReadFile(path)
	check(t, err)
	if n := strings.Count(string(data), before); n != 1 {
		t.Fatalf("%s has these lines %d times, and the tutorial needs them once:%s", path, n, before)
	}
	check(t, os.WriteFile(path, []byte(strings.Replace(string(data), before, after, 1)), 0o666))
}

// This is the quick half. Behind the tag e2e, the tutorial's commands run too.
func TestTheTutorialFitsANewGame(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "stars")
	check(t, scaffold.Write(t.Context(), scaffold.Config{Dir: dir, Template: scaffold.Plain, Library: "../../.."}))
	followTutorial(t, dir, func(string) {})
	if _, err := os.Stat(filepath.Join(dir, "rules", "worlds_test.go")); err != nil {
		t.Errorf("the tutorial was not followed to its end: %v", err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

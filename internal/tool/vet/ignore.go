package vet

import (
	"go/ast"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const ignoreDirective = "//foretick:ignore"

// silenced is the lines that a directive covers: its own if it follows code,
// and otherwise the next.
type silenced struct {
	fset   *token.FileSet
	lines  map[line]bool
	faults []analysis.Diagnostic
}

type line struct {
	file   *token.File
	number int
}

func findSilenced(pass *analysis.Pass) silenced {
	s := silenced{fset: pass.Fset, lines: map[line]bool{}}
	for _, file := range pass.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				s.add(file, comment)
			}
		}
	}
	return s
}

func (s *silenced) add(file *ast.File, comment *ast.Comment) {
	words := strings.Fields(comment.Text)
	switch {
	case words[0] != ignoreDirective:
	case len(words) == 1 || words[1] == "//":
		message := ignoreDirective + " needs a reason: say after it why the line is safe"
		s.faults = append(s.faults, analysis.Diagnostic{Pos: comment.Pos(), Message: message})
	default:
		at := s.lineOf(comment.Pos())
		if !s.hasCode(file, at) {
			at.number++
		}
		s.lines[at] = true
	}
}

func (s *silenced) hasCode(file *ast.File, at line) bool {
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup:
		default:
			if s.lineOf(node.Pos()) == at || s.lineOf(node.End()) == at {
				return true
			}
		}
	}
	return false
}

func (s *silenced) has(pos token.Pos) bool { return len(s.lines) > 0 && s.lines[s.lineOf(pos)] }

func (s *silenced) lineOf(pos token.Pos) line {
	return line{s.fset.File(pos), s.fset.PositionFor(pos, false).Line}
}

package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/printer"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// outdated returns what each file of a module should hold, for those that do not.
func outdated(root string) (map[string][]byte, error) {
	s, err := open(root)
	if err != nil {
		return nil, err
	}
	dirs, err := s.public()
	if err != nil {
		return nil, err
	}
	stale := map[string][]byte{}
	for _, dir := range dirs {
		if err := s.update(dir, stale); err != nil {
			return nil, err
		}
	}
	return stale, nil
}

func (s *source) update(dir string, stale map[string][]byte) error {
	files, err := s.files(dir)
	if err != nil {
		return err
	}
	exported := slices.DeleteFunc(typesOf(files), func(d declared) bool {
		_, internal := s.resolve(d.file, d.Type)
		return !d.Name.IsExported() || !internal
	})
	names := map[target]string{}
	for _, d := range exported {
		if to, _ := s.resolve(d.file, d.Type); d.Assign.IsValid() {
			names[to] = d.Name.Name
		}
	}
	// From the last to the first, so that an edit moves none of those still to come.
	for _, d := range slices.Backward(exported) {
		listing, err := s.listing(d, names)
		if err != nil {
			return fmt.Errorf("%s: %w", s.fset.Position(d.Pos()), err)
		}
		if listing == "" {
			continue
		}
		text, edited := stale[d.file.path]
		if !edited {
			text = d.file.text
		}
		from, to := s.fset.Position(d.doc.Pos()).Offset, s.fset.Position(d.doc.End()).Offset
		prose, _, _ := strings.Cut(string(text[from:to]), "\n//\n//\ttype "+d.Name.Name+" ")
		if comment := prose + "\n//" + listing; comment != string(text[from:to]) {
			stale[d.file.path] = slices.Concat(text[:from], []byte(comment), text[to:])
		}
	}
	return nil
}

// listing returns the lines of comment that show what a declaration hides, if anything.
// Names holds the public name of each internal type that has one.
func (s *source) listing(d declared, names map[target]string) (string, error) {
	to, _ := s.resolve(d.file, d.Type)
	files, err := s.files(to.dir)
	if err != nil {
		return "", err
	}
	all := typesOf(files)
	at := slices.IndexFunc(all, func(t declared) bool { return t.Name.Name == to.name })
	if at < 0 || d.doc == nil {
		return "", fmt.Errorf("%s needs a comment, and %s a declaration in %s", d.Name, to.name, to.dir)
	}
	p := lister{source: s, dir: to.dir, names: names}
	fields := p.declaration(d.Name.Name, all[at])
	if d.Assign.IsValid() {
		p.methods(files, to.name)
	} else if fields == 0 {
		return "", nil // a defined type has its own methods, which go doc shows
	}
	code, err := format.Source(p.out.Bytes())
	var comment strings.Builder
	for line := range strings.Lines(string(code)) {
		comment.WriteString(strings.TrimRight("\n//\t"+line, "\t\n"))
	}
	return comment.String(), err
}

// lister prints declarations of an internal package with the names that a game knows.
type lister struct {
	*source
	dir   string
	names map[target]string
	out   bytes.Buffer
}

// declaration prints a type without its unexported fields, and counts the rest.
func (p *lister) declaration(name string, d declared) (fields int) {
	s, ok := d.Type.(*ast.StructType)
	if !ok {
		fmt.Fprintf(&p.out, "type %s %s\n", name, p.code(d.Type))
		return 0
	}
	fmt.Fprintf(&p.out, "type %s struct {\n", name)
	for _, f := range s.Fields.List {
		var exported []string
		for _, name := range f.Names {
			if name.IsExported() {
				exported = append(exported, name.Name)
			}
		}
		if len(exported) == 0 && len(f.Names) > 0 {
			continue
		}
		p.comment(f.Doc)
		fmt.Fprint(&p.out, strings.Join(exported, ", "), " ", p.code(f.Type))
		if f.Tag != nil {
			p.out.WriteString(" " + f.Tag.Value)
		}
		if f.Comment != nil {
			p.out.WriteString(" " + f.Comment.List[0].Text)
		}
		p.out.WriteString("\n")
		fields++
	}
	p.out.WriteString("}\n")
	return fields
}

func (p *lister) methods(files []*file, of string) {
	for _, f := range files {
		for _, decl := range f.Decls {
			m, ok := decl.(*ast.FuncDecl)
			if ok && m.Recv != nil && m.Name.IsExported() && strings.TrimPrefix(types.ExprString(m.Recv.List[0].Type), "*") == of {
				p.out.WriteString("\n")
				p.comment(m.Doc)
				fmt.Fprintf(&p.out, "func (%s) %s%s\n", p.code(m.Recv.List[0].Type), m.Name, strings.TrimPrefix(p.code(m.Type), "func"))
			}
		}
	}
}

func (p *lister) comment(doc *ast.CommentGroup) {
	for line := range strings.Lines(doc.Text()) {
		p.out.WriteString("// " + line)
	}
}

// identifier matches an exported name, with its package if it has one.
var identifier = regexp.MustCompile(`(\w+\.)?\b[A-Z]\w*`)

func (p *lister) code(expr ast.Expr) string {
	var text strings.Builder
	_ = printer.Fprint(&text, p.fset, expr) // a Builder never fails
	return identifier.ReplaceAllStringFunc(text.String(), func(name string) string {
		if public, ok := p.names[target{p.dir, name}]; ok {
			return public
		}
		return name
	})
}

package gen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// cFile prints a header of structs, each with the ft_layout by which foretick.h moves it.
type cFile struct {
	*layouts
	prefix string
}

// cKeywords are those of C and C++ that a field might be called.
var cKeywords = strings.Fields(`and asm auto bool break case catch char class concept const continue default delete do
	double else enum errno explicit export extern false far float for friend goto if inline int linux long mutable
	namespace near new not operator or private protected public register requires restrict return short signed sizeof
	static struct switch template this throw true try typedef typename union unix unsigned using virtual void volatile
	while xor`)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

func snakeCase(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(name, "$1${3}_$2$4"))
	if slices.Contains(cKeywords, name) {
		return name + "_"
	}
	return name
}

func printC(src *source, path string) ([]byte, error) {
	f := cFile{newLayouts(src, "C", snakeCase, nil), identifierOf(path) + "_"}
	f.printf("%s\n#ifndef %sTYPES_H\n#define %[2]sTYPES_H\n\n#include \"foretick.h\"\n", header, strings.ToUpper(f.prefix))
	err := f.printAll(f.print)
	f.printf("\n#endif\n")
	return f.out.Bytes(), err
}

func (f cFile) print(r *record) {
	name := f.prefix + f.name(r)
	var members, rows strings.Builder
	for _, m := range f.fields(r) {
		typ, layout := f.describe(m.node, name+"_"+m.name)
		fmt.Fprintf(&members, "    %s %s;\n", typ, f.spell(m.name))
		fmt.Fprintf(&rows, "    {%q, offsetof(%s, %s), &%s},\n", m.name, name, f.spell(m.name), layout)
	}
	fields := name + "_fields"
	if members.Len() == 0 {
		fields = "NULL"
		members.WriteString("    char unused;\n")
	}
	f.printf("\ntypedef struct %s {\n%s} %[1]s;\n", name, &members)
	if rows.Len() > 0 {
		f.printf("static const ft_field %s[] = {\n%s};\n", fields, &rows)
	}
	f.printf("static const ft_layout %s_layout = {FT_STRUCT, sizeof(%[1]s), %d, %s, NULL};\n", name, len(f.fields(r)), fields)
}

// describe returns the C type of n and its layout. It declares an array or a list under a name.
func (f cFile) describe(n *node, name string) (typ, layout string) {
	switch n.kind {
	case kindStruct:
		name = f.prefix + f.name(n.record)
	case kindArray:
		typ, layout = f.describe(n.element, name+"_item")
		f.printf("\ntypedef %s %s[%d];\n", typ, name, max(n.length, 1))
		f.printf("static const ft_layout %s_layout = {FT_ARRAY, sizeof(%[1]s), %d, NULL, &%s};\n", name, n.length, layout)
	case kindList:
		typ, layout = f.describe(n.element, name+"_item")
		f.printf("\ntypedef struct %s { %s const *items; size_t count; } %[1]s;\n", name, typ)
		f.printf("static const ft_layout %s_layout = {FT_LIST, sizeof(%[1]s), 0, NULL, &%s};\n", name, layout)
	default:
		plain := map[string]string{"bool": "bool", "int": "int64_t", "int64": "int64_t", "uint64": "uint64_t", "float": "double", "text": "const char *"}
		if typ = plain[form(n)]; typ == "" {
			typ = "ft_" + form(n)
		}
		return typ, "ft_leaves[FT_" + strings.ToUpper(form(n)) + "]"
	}
	return name, name + "_layout"
}

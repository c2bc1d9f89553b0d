package gen

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// tsHelpers holds the declarations that generated TypeScript may need. They are
// separated by blank lines, and each uses only those above it.
//
//go:embed helpers.ts.txt
var tsHelpers string

// tsFile prints the TypeScript form of Codec.Flatten's layout.
type tsFile struct{ *layouts }

// tsGlobals are the names that the file, or what a bundler adds to it, must not hide.
var tsGlobals = []string{"Array", "BigInt", "Float64Array", "Number", "Object", "RangeError", "TextDecoder", "TextEncoder", "Uint8Array"}

func printTypeScript(src *source, _ string) ([]byte, error) {
	f := tsFile{newLayouts(src, "TypeScript", camelCase, tsGlobals)}
	err := f.printAll(f.print)
	return []byte(header + withHelpers(f.out.String())), err
}

// withHelpers puts before code the helpers that it uses, and no others.
func withHelpers(code string) string {
	helpers := strings.Split(strings.TrimSpace(strings.ReplaceAll(tsHelpers, "\r", "")), "\n\n")
	helperName := regexp.MustCompile(`\$\w+`) // the first such name in a helper is its own
	for _, helper := range slices.Backward(helpers) {
		if strings.Contains(code, helperName.FindString(helper)) {
			code = "\n" + helper + "\n" + code
		}
	}
	return code
}

// property is a field of an interface, and the expression that reads and writes it.
type property struct{ name, typ, layout string }

func (f tsFile) print(r *record) {
	var properties []property
	for _, m := range f.fields(r) {
		typ, layout := f.describe(m.node)
		properties = append(properties, property{f.spell(m.name), typ, layout})
	}
	name := f.name(r)
	each := func(format string) string {
		var lines strings.Builder
		for _, p := range properties {
			fmt.Fprintf(&lines, format+"\n", p.name, p.typ, p.layout)
		}
		return lines.String()
	}
	cursor, target := "c", "out, v"
	if len(properties) == 0 {
		cursor, target = "", ""
	}
	fmt.Fprintf(&f.out, "\nexport interface %s {\n%s}\n", name, each("  %[1]s: %[2]s;"))
	fmt.Fprintf(&f.out, "\nexport const %s: $Layout<%[1]s> = {\n", name)
	fmt.Fprintf(&f.out, "  read: (%s) => ({\n%s  }),\n", cursor, each("    %[1]s: %[3]s.read(c),"))
	fmt.Fprintf(&f.out, "  write(%s) {\n%s  },\n", target, each("    %[3]s.write(out, v.%[1]s);"))
	fmt.Fprintf(&f.out, "  zero: () => ({\n%s  }),\n};\n", each("    %[1]s: %[3]s.zero(),"))
}

// describe returns the TypeScript type of n, and an expression for its $Layout.
func (f tsFile) describe(n *node) (typ, layout string) {
	switch n.kind {
	case kindBool:
		return "boolean", "$boolean"
	case kindInt:
		if widthOf(n.typ) < 64 {
			return "number", "$number"
		}
		return "bigint", "$bigint"
	case kindVec2:
		return "{ x: number; y: number }", "$vec2"
	case kindVec3:
		return "{ x: number; y: number; z: number }", "$vec3"
	case kindRotation:
		return "{ x: number; y: number; z: number; w: number }", "$quat"
	case kindAim:
		return "{ yaw: number; pitch: number }", "$aim"
	case kindText:
		return "string", "$text"
	case kindBytes, kindCustom:
		return "Uint8Array", "$bytes"
	case kindArray:
		typ, layout = f.describe(n.element)
		return typ + "[]", fmt.Sprintf("$array(%d, %s)", n.length, layout)
	case kindList:
		typ, layout = f.describe(n.element)
		return typ + "[]", fmt.Sprintf("$list(%s)", layout)
	case kindStruct:
		return f.name(n.record), f.name(n.record)
	default:
		return "number", "$number"
	}
}

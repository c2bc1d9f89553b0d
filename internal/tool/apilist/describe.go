package main

import (
	"fmt"
	"go/types"
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// describer writes the lines of a module. They leave out what a user cannot
// depend on: the names of parameters, and where an aliased type is declared.
type describer struct {
	module string
	lines  []string
	// names holds the name under which each hidden type is listed.
	names   map[*types.TypeName]string
	pending []*types.Named
}

func describe(public []*packages.Package) []string {
	if len(public) == 0 {
		return nil
	}
	d := describer{module: public[0].Module.Path, names: map[*types.TypeName]string{}}
	slices.SortFunc(public, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	var objects []types.Object
	for _, p := range public {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				objects = append(objects, object)
				d.adopt(object)
			}
		}
	}
	for _, object := range objects {
		d.object(object)
	}
	for len(d.pending) > 0 { // listing one type can find more
		next := d.pending[0]
		d.pending = d.pending[1:]
		d.namedType(d.names[next.Obj()], next)
	}
	return d.lines
}

// adopt lists a hidden type under the name of its first alias.
func (d *describer) adopt(object types.Object) {
	if alias, ok := object.(*types.TypeName); ok && alias.IsAlias() {
		if target, ok := types.Unalias(alias.Type()).(*types.Named); ok && target.TypeArgs() == nil {
			d.nameHidden(target, d.qualified(alias))
		}
	}
}

// nameHidden queues a type that users meet but cannot name where it is declared.
func (d *describer) nameHidden(t *types.Named, name string) {
	object := t.Obj()
	if object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path()+"/", d.module+"/") || d.names[object] != "" {
		return
	}
	if !object.Exported() || !isPublic(object.Pkg().Path()) {
		d.names[object] = name
		d.pending = append(d.pending, t.Origin())
	}
}

func (d *describer) add(format string, args ...any) {
	d.lines = append(d.lines, fmt.Sprintf(format, args...))
}

func (d *describer) object(object types.Object) {
	name := d.qualified(object)
	switch object := object.(type) {
	case *types.Const:
		d.add("%s const %s = %s", name, d.text(object.Type()), object.Val().ExactString())
	case *types.Var:
		d.add("%s var %s", name, d.text(object.Type()))
	case *types.Func:
		d.add("%s func%s", name, d.signature(object.Signature()))
	case *types.TypeName:
		if alias, ok := object.Type().(*types.Alias); ok {
			if target := d.text(alias); target != name {
				d.add("%s type%s = %s", name, d.typeParameters(alias.TypeParams()), target)
			}
		} else {
			d.namedType(name, object.Type().(*types.Named))
		}
	}
}

func (d *describer) namedType(name string, t *types.Named) {
	underlying := "struct"
	if _, ok := t.Underlying().(*types.Struct); !ok {
		underlying = d.text(t.Underlying())
	} else if types.Comparable(t) {
		underlying = "comparable struct"
	}
	d.add("%s type%s %s", name, d.typeParameters(t.TypeParams()), underlying)
	d.fields(name, t, t, map[*types.Struct]bool{})
	onValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if object := method.Obj(); object.Exported() {
			receiver := "pointer method"
			if onValue.Lookup(nil, object.Name()) != nil {
				receiver = "method"
			}
			d.add("%s.%s %s%s", name, object.Name(), receiver, d.signature(object.Type().(*types.Signature)))
		}
	}
}

// fields lists the fields that a part gives to its owner, promoted ones too.
func (d *describer) fields(name string, owner *types.Named, part types.Type, seen map[*types.Struct]bool) {
	if pointer, ok := part.(*types.Pointer); ok {
		part = pointer.Elem()
	}
	structure, ok := part.Underlying().(*types.Struct)
	if !ok || seen[structure] {
		return
	}
	seen[structure] = true
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if visible, _, _ := types.LookupFieldOrMethod(owner, true, nil, field.Name()); visible == field && field.Exported() {
			d.add("%s.%s %s", name, field.Name(), d.field(structure, i))
		}
		if field.Embedded() {
			d.fields(name, owner, field.Type(), seen)
		}
	}
}

func (d *describer) field(structure *types.Struct, i int) string {
	text := "field " + d.text(structure.Field(i).Type())
	if structure.Field(i).Embedded() {
		text = "embedded " + text
	}
	if tag := structure.Tag(i); tag != "" {
		text += " `" + tag + "`"
	}
	return text
}

func (d *describer) qualified(object types.Object) string {
	switch {
	case object.Pkg() == nil:
		return object.Name()
	case object.Pkg().Path() == d.module:
		return path.Base(d.module) + "." + object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), d.module+"/") + "." + object.Name()
}

// text returns a type as a line shows it.
func (d *describer) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		d.nameHidden(t, d.qualified(t.Obj()))
		name, hidden := d.names[t.Obj()]
		if !hidden {
			name = d.qualified(t.Obj())
		}
		return name + join("[", t.TypeArgs().Types(), d.text, "]")
	case *types.Pointer:
		return "*" + d.text(t.Elem())
	case *types.Slice:
		return "[]" + d.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.text(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", d.text(t.Key()), d.text(t.Elem()))
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + d.text(t.Elem())
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.Interface:
		return d.interfaceText(t)
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

// interfaceText puts all the methods on one line, since adding one breaks
// whoever implements the interface.
func (d *describer) interfaceText(t *types.Interface) string {
	var parts []string
	for embedded := range t.EmbeddedTypes() {
		if inner, ok := embedded.Underlying().(*types.Interface); !ok || !inner.IsMethodSet() {
			parts = append(parts, d.text(embedded))
		}
	}
	for method := range t.Methods() {
		if method.Exported() {
			parts = append(parts, method.Name()+d.signature(method.Signature()))
		} else if !slices.Contains(parts, "unexported") {
			parts = append(parts, "unexported")
		}
	}
	return "interface{" + strings.Join(parts, "; ") + "}"
}

func (d *describer) signature(s *types.Signature) string {
	var parameters []string
	for parameter := range s.Params().Variables() {
		parameters = append(parameters, d.text(parameter.Type()))
	}
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	results := join(" (", s.Results().Variables(), func(v *types.Var) string { return d.text(v.Type()) }, ")")
	return d.typeParameters(s.TypeParams()) + "(" + strings.Join(parameters, ", ") + ")" + results
}

func (d *describer) typeParameters(list *types.TypeParamList) string {
	return join("[", list.TypeParams(), func(p *types.TypeParam) string { return p.Obj().Name() + " " + d.text(p.Constraint()) }, "]")
}

// join returns a bracketed list, or nothing if it is empty.
func join[T any](opening string, items iter.Seq[T], text func(T) string, closing string) string {
	var parts []string
	for item := range items {
		parts = append(parts, text(item))
	}
	if len(parts) == 0 {
		return ""
	}
	return opening + strings.Join(parts, ", ") + closing
}

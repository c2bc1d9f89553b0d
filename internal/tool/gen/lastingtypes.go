package gen

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
)

// specialCoder names the function of package lasting for a type that has its own.
func specialCoder(t types.Type) string {
	switch {
	case isNamed(t, simPath, "Tick"):
		return "CodeDeadline"
	case isNamed(t, simPath, "Ticks"):
		return "CodeTicks"
	case isNamed(t, rootPath, "UniqueID"):
		return "CodeID"
	case isNamed(t, "time", "Duration"):
		return "CodeDuration"
	}
	return ""
}

// code returns the statement that codes the value at a pointer. It takes the option
// wall from the tag if that applies.
func (l *lastingFile) code(t types.Type, pointer string, tag *lastingTag) string {
	call := func(name string, more ...string) string {
		return fmt.Sprintf("%s.%s(%s)", l.lasting, name, strings.Join(append([]string{"c", pointer}, more...), ", "))
	}
	if name := specialCoder(t); name == "CodeDeadline" && tag.wall {
		tag.wall = false
		return call("CodeWallDeadline")
	} else if name != "" {
		return call(name)
	}
	remedy := l.whyNotLasting(t)
	if remedy == "" {
		switch u := t.Underlying().(type) {
		case *types.Basic:
			if k, ok := basicKind(u); ok {
				return call("Code" + string(k))
			}
		case *types.Struct:
			return call("CodeStruct", l.structFunction(t, tag.at))
		case *types.Array:
			pointer = strings.TrimPrefix(pointer, "&") + "[:]"
			return call("CodeArray", l.elementFunction(u.Elem(), tag))
		case *types.Slice:
			switch e := u.Elem(); {
			case types.Identical(e, types.Typ[types.Byte]):
				return call("CodeBytes")
			case isStruct(e) && method(e, "Key") != nil && isInteger(soleResult(method(e, "Key"))):
				return call("CodeKeyed", l.elementFunction(e, tag))
			case types.Comparable(e):
				return call("CodeList", fmt.Sprintf("func(e %s) %[1]s { return e }", l.goFile.spell(e)), l.elementFunction(e, tag))
			}
		}
		remedy = "use plain values, structs, arrays and slices of structs with a Key method"
	}
	l.fault(tag.at, "type %s cannot last: %s, or tag the field `lasting:\"-\"`", l.model.spell(t), remedy)
	return ""
}

// whyNotLasting returns the remedy for a type that could be coded, but must not be.
func (l *lastingFile) whyNotLasting(t types.Type) string {
	switch {
	case isNamed(t, simPath, "EntityID"), isNamed(t, simPath, "PlayerID"):
		return "it means nothing in another world, so keep a name or a foretick.UniqueID"
	case isNamed(t, rootPath+"/kit/content", "Index"):
		return "it changes whenever content is added, so keep the name or the content.ID"
	case l.unreachableName(t) != "":
		return "this package cannot name it, so export it"
	case contains(l.open, t):
		return "it contains itself, so keep one flat list"
	}
	return ""
}

func (l *lastingFile) elementFunction(t types.Type, tag *lastingTag) string {
	return fmt.Sprintf("func(c *%s.Coder, e *%s) {\n%s\n}", l.lasting, l.goFile.spell(t), l.code(t, "e", tag))
}

// structFunction returns the function that codes the fields of a struct in a lasting
// field, and prints it if it is new.
func (l *lastingFile) structFunction(t types.Type, at site) string {
	if l.isValue(t) {
		l.checkAllTagged(t, at)
		return fmt.Sprintf("(*%s).Lasting", l.goFile.spell(t))
	}
	if name, ok := l.functions.At(t).(string); ok {
		return name
	}
	title := strings.ReplaceAll(at.name, ".", "")
	if named, ok := types.Unalias(t).(*types.Named); ok {
		title = named.Obj().Name()
	}
	name := claim(l.taken, "lasting"+upperFirst(title)+l.model.unit.suffix)
	l.open = append(l.open, t)
	body := l.fields(t, "v", at, false, map[string]bool{})
	l.open = l.open[:len(l.open)-1]
	l.functions.Set(t, name)
	l.line("\nfunc %s(v *%s, c *%s.Coder) {\n%s\n}", name, l.goFile.spell(t), l.lasting, body)
	return name
}

// checkAllTagged guards a marked struct in a lasting field. All its fields last while
// none is tagged, so the first tag would silently end the saving of the others.
func (l *lastingFile) checkAllTagged(t types.Type, at site) {
	named, _ := types.Unalias(t).(*types.Named)
	if named == nil || !l.src.marked[named.Obj()] || !l.hasTags(t) {
		return
	}
	s := t.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		f := s.Field(i)
		if _, tagged := reflect.StructTag(s.Tag(i)).Lookup("lasting"); !tagged && f.Name() != "_" && (!f.Embedded() || !l.embedsValue(f.Type())) {
			l.fault(site{f.Pos(), named.Obj().Name() + "." + f.Name()},
				"%s lasts inside %s, and some of its fields are tagged: tag this one `lasting:\"\"` or `lasting:\"-\"`", named.Obj().Name(), at.name)
		}
	}
}

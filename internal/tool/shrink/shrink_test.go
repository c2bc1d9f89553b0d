package shrink

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
)

var (
	block, loop, then = opBlock.with(void), opLoop.with(void), opIf.with(void)
	end, unreachable  = opEnd.alone(), instruction{}
	load, store       = instruction{op: 0x29, raw: "\x03"}, instruction{op: 0x37, raw: "\x03"}
	stackPointer      = opLocalGet.with(stackLocal)
)

func code(in ...instruction) []instruction { return in }

func (in instruction) at(offset int64) instruction { in.n = offset; return in }

// threePlaces wraps the code of the places 0, 1 and 2 as Go's assembler does.
func threePlaces(first, second, third []instruction) []instruction {
	table := instruction{op: opBrTable, raw: "\x02\x00\x01\x02"}
	return slices.Concat(code(block, loop, block, block, block, opLocalGet.with(placeLocal), table, end),
		first, code(end), second, code(end), third, code(end, unreachable, end, opI32Const.with(1), end))
}

func jump(place, depth int64) []instruction {
	return code(opI32Const.with(place), opLocalSet.with(placeLocal), opBr.with(depth))
}

func onStack(offset int64, rest ...instruction) []instruction {
	return append(code(stackPointer, opI64ExtendU.alone(), opI64Const.with(offset), opI64Add.alone(), opI32WrapI64.alone()), rest...)
}

func TestRewrites(t *testing.T) {
	value, call := opLocalGet.with(5), opCall.with(0)
	for name, c := range map[string]struct {
		rewrite    func([]instruction) []instruction
		from, want []instruction
	}{
		"a jump forwards": {jumpDirectly, threePlaces(jump(2, 2), nil, nil), threePlaces(code(opBr.with(1)), nil, nil)},
		"a jump on a condition": {jumpDirectly,
			threePlaces(slices.Concat(code(then), jump(1, 3), code(end)), nil, nil), threePlaces(code(opBrIf.with(0)), nil, nil)},
		"a jump back":           {rewrite: jumpDirectly, from: threePlaces(nil, jump(1, 1), jump(0, 0))},
		"a place that is read":  {rewrite: jumpDirectly, from: threePlaces(jump(2, 2), nil, code(opLocalGet.with(placeLocal)))},
		"a loop with no place":  {rewrite: jumpDirectly, from: threePlaces(jump(2, 2), nil, code(opBr.with(0)))},
		"an unwinding":          {returnToUnwind, threePlaces(nil, code(opBrIf.with(2)), nil), threePlaces(nil, code(then, opI32Const.with(1), opReturn.alone(), end), nil)},
		"another branch":        {rewrite: returnToUnwind, from: threePlaces(code(opBrIf.with(2)), nil, nil)},
		"a load from the stack": {foldOffsets, onStack(16, load.at(8)), code(stackPointer, load.at(24))},
		"a store to the stack": {foldOffsets,
			onStack(16, value, load, value, opI64Add.alone(), store), code(stackPointer, value, load, value, opI64Add.alone(), store.at(16))},
		"a store of the address": {foldOffsets, onStack(16, store), code(stackPointer, opI32Const.with(16), opI32Add.alone(), store)},
		"a store after a call": {foldOffsets,
			onStack(16, value, call, store), code(stackPointer, opI32Const.with(16), opI32Add.alone(), value, call, store)},
		"an offset below the stack": {rewrite: foldOffsets, from: onStack(-8, load)},
	} {
		if c.want == nil {
			c.want = c.from
		}
		if got := c.rewrite(slices.Clone(c.from)); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, c.want)
		}
	}
}

func TestPackageOf(t *testing.T) {
	for function, want := range map[string]string{
		"runtime.main":                         "runtime",
		"example.com/game.(*Ball).Step.func1":  "example.com/game",
		"slices.Sort[[]example.com/game.Ball]": "slices",
	} {
		if got := packageOf(function); got != want {
			t.Errorf("%s is in %q, want %q", function, got, want)
		}
	}
}

// symbolTable has one function, fmt.Print, with a list for its stack and one for its lines.
func symbolTable() []byte {
	const names, values = "\x00fmt.Print\x00", "\x00\x08\x01\x00\x02\x01\x00"
	table := slices.Concat([]byte(symbolsMagic), make([]byte, headerSize-len(symbolsMagic)), []byte(names+values), make([]byte, 8+recordSize))
	records := headerSize + len(names+values)
	for at, n := range map[int]int{
		len(symbolsMagic): 1, namesField: headerSize, valuesField: headerSize + len(names), recordsField: records,
		records + 4: 8, records + 8 + nameField: 1, records + 8 + lineField: 1, records + 8 + stackField: 4,
	} {
		binary.LittleEndian.PutUint32(table[at:], uint32(n))
	}
	return table
}

func TestDroppingLinesKeepsTheOtherLists(t *testing.T) {
	table := symbolTable()
	if dropLines(table, 2, map[string]bool{"fmt": true}); !slices.Equal(table, symbolTable()) {
		t.Errorf("another program's table became %q", table)
	}
	dropLines(table, 1, map[string]bool{"fmt": true})
	s, ok := findSymbols(table, 1)
	if !ok || field(s.records[0], lineField) != 0 || string(s.list(field(s.records[0], stackField))) != "\x02\x01\x00" {
		t.Errorf("the table became %q", table)
	}
}

func sample(change func(*sections)) []byte {
	body := slices.Concat(prologue, threePlaces(jump(2, 2), onStack(8, load), code(opI64Const.with(7<<resumeBits|2), opCall.with(0), opBrIf.with(1))))
	p := program{
		functions: []*function{{locals: []locals{{1, i32}}, code: body}},
		table:     []int{0}, firstSlot: 7, exports: []export{{name: []byte("run")}},
	}
	s := sections{importSection: {0}, dataSection: writeSegments([]segment{{8, symbolTable()}})}
	p.write(&s)
	change(&s)
	return s.module()
}

func TestOtherLayoutsAreRefused(t *testing.T) {
	whole := sample(func(*sections) {})
	if _, err := Module(whole, nil); err != nil {
		t.Fatal(err)
	}
	for name, module := range map[string][]byte{
		"no header":        []byte("text"),
		"cut short":        whole[:len(whole)-1],
		"a data count":     slices.Concat(whole, []byte{12, 1, 1}),
		"a start function": sample(func(s *sections) { s[startSection] = []byte{0} }),
		"an overlap": sample(func(s *sections) {
			s[dataSection] = writeSegments([]segment{{8, []byte("data")}, {11, []byte("more")}})
		}),
		"a passive segment":    sample(func(s *sections) { s[dataSection] = []byte("\x01\x01\x01a") }),
		"an imported memory":   sample(func(s *sections) { s[importSection] = []byte("\x01\x01a\x01b\x02\x00\x01") }),
		"a vector instruction": sample(func(s *sections) { s[codeSection][len(s[codeSection])-1] = 0xfd }),
		"a stray table entry":  sample(func(s *sections) { s[elementSection][len(s[elementSection])-1] = 1 }),
	} {
		if _, err := Module(module, nil); !errors.Is(err, ErrLayout) {
			t.Errorf("%s: got %v, want %v", name, err, ErrLayout)
		}
	}
}

func FuzzModule(f *testing.F) {
	f.Add(sample(func(*sections) {}))
	f.Fuzz(func(t *testing.T, module []byte) {
		small, err := Module(module, map[string]bool{"fmt": true})
		if err == nil {
			_, err = readSections(small)
		} else if errors.Is(err, ErrLayout) {
			return
		}
		if err != nil {
			t.Error(err)
		}
	})
}

package web

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/bridge"
	"github.com/foretick/foretick/internal/engine/journey"
)

// serve is the Go end of src/wasm.ts.
//
// Bulk data passes through this program's memory, by address. An array passed as a
// js.Value would live until Go next collects garbage, which in a steady game is rare.
func serve(b *bridge.Bridge) {
	page := js.Global().Get(os.Getenv("FORETICK_PAGE"))
	if page.IsUndefined() {
		panic(`web.Run needs a page that loads the program with connect, from the package "foretick"`)
	}
	s := &shared{page: page}
	exports := map[string]any{"version": bridge.Version}
	for name, m := range s.methods(b) {
		exports[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return s.invoke(m, args) })
	}
	page.Call("ready", exports)
	select {}
}

// shared is the memory that the page writes to and reads from.
type shared struct {
	page js.Value
	// inbox holds the bulk argument of the next call, which has size bytes.
	inbox []float64
	size  int
}

// A method may leave a result with shared.reply.
type method func(args []js.Value) error

func (s *shared) methods(b *bridge.Bridge) map[string]method {
	return map[string]method{
		"reserve": func(a []js.Value) error { return s.reserve(a[0].Int()) },
		"start":   func(a []js.Value) error { return s.replyNumbers(b.Start(a[0].String(), a[1].String(), a[2].String())) },
		"join": sure(func(a []js.Value) {
			b.Join(journey.Config{
				Entrances: strings.Fields(a[0].String()), World: a[1].String(), Transports: strings.Fields(a[2].String()),
				FallbackAfter: millis(a[3]), Grace: millis(a[4]), Persist: true,
			}, s.bytes(), s.send)
		}),
		"opened":   func(a []js.Value) error { return b.Opened(a[0].Int(), a[1].String(), a[2].Bool()) },
		"fetched":  func(a []js.Value) error { return b.Fetched(a[0].Int(), s.bytes()) },
		"bookmark": func([]js.Value) error { return s.reply(b.Journey().Bookmark(), nil) },
		"update":   func(a []js.Value) error { return s.replyNumbers(b.Update(millis(a[0]), a[1].Bool()), nil) },
		"send":     func(a []js.Value) error { return b.Send(a[0].Int(), s.numbers()) },
		"call": func(a []js.Value) error {
			return s.reply(b.Call(a[0].String(), bridge.Form(a[1].String()), bridge.Form(a[2].String()), s.bytes()))
		},
		"setInput": func(a []js.Value) error { return b.SetInput(a[0].Int(), entityID(a[1]), s.numbers()) },
		"setPolicy": func(a []js.Value) error {
			return b.Client().SetPolicy(entityID(a[0]), foretick.Policy(a[1].Int()))
		},
		"follow": func(a []js.Value) error { return b.Client().Follow(foretick.PlayerID(a[0].Float())) },
		"roam": func(a []js.Value) error {
			return b.Client().Roam(dmath.Vec3{X: a[0].Float(), Y: a[1].Float(), Z: a[2].Float()})
		},
		"spectate":      sure(func([]js.Value) { b.Spectate() }),
		"skipKillCam":   sure(func([]js.Value) { b.Client().SkipKillCam() }),
		"receive":       sure(func(a []js.Value) { b.Receive(a[0].Int(), millis(a[1]), s.bytes()) }),
		"failed":        sure(func(a []js.Value) { b.Failed(a[0].Int(), journey.Failure(a[1].Int()), a[2].String()) }),
		"fetchEnded":    sure(func(a []js.Value) { b.FetchEnded(a[0].Int()) }),
		"suspend":       sure(func([]js.Value) { b.Journey().Suspend() }),
		"close":         sure(func([]js.Value) { b.Journey().Close() }),
		"setHidden":     sure(func(a []js.Value) { b.SetHidden(a[0].Bool()) }),
		"collect":       sure(func([]js.Value) { runtime.GC() }),
		"setPredicting": sure(func(a []js.Value) { b.Client().SetPredicting(a[0].Bool()) }),
		"setExplaining": sure(func(a []js.Value) { b.SetExplaining(a[0].Bool()) }),
	}
}

// sure makes a method of what cannot fail.
func sure(f func(args []js.Value)) method {
	return func(args []js.Value) error {
		f(args)
		return nil
	}
}

// invoke returns a method's failure as text, and otherwise nothing.
func (s *shared) invoke(m method, args []js.Value) (failure any) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Sprint("panic: ", cause)
		}
	}()
	if err := m(args); err != nil {
		return err.Error()
	}
	return nil
}

func (s *shared) reserve(size int) error {
	if words := size/8 + 1; words > len(s.inbox) {
		s.inbox = make([]float64, 2*words)
	}
	s.size = size
	s.page.Call("inbox", address(s.bytes()))
	return nil
}

func (s *shared) bytes() []byte      { return bridge.Bytes(s.inbox)[:s.size] }
func (s *shared) numbers() []float64 { return s.inbox[:s.size/8] }

// reply has the page copy a result, unless there is an error.
func (s *shared) reply(result []byte, err error) error {
	if err == nil {
		s.page.Call("reply", address(result), len(result))
	}
	return err
}

func (s *shared) replyNumbers(result []float64, err error) error {
	return s.reply(bridge.Bytes(result), err)
}

func (s *shared) send(line int, datagram []byte) {
	s.page.Call("send", line, address(datagram), len(datagram))
}

// address is good while its owner keeps data, since Go never moves the heap.
func address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

func millis(v js.Value) time.Duration       { return time.Duration(v.Float() * float64(time.Millisecond)) }
func entityID(v js.Value) foretick.EntityID { return foretick.EntityID(v.Float()) }

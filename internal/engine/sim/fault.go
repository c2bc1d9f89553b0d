package sim

import (
	"fmt"
	"runtime/debug"
)

// position is the part of the rules that is running.
type position struct {
	entity *Entity
	name   string
}

// Fault is a panic in a game's rules, or a rule's misuse of the engine. It
// stops the world.
type Fault struct {
	Tick Tick
	// Entity and Kind are zero when no entity was running.
	Entity EntityID
	Kind   string
	// Controller names the controller or hook.
	Controller string
	Cause      error
	Stack      string
}

func (f *Fault) Error() string {
	where := fmt.Sprintf("tick %d", f.Tick)
	if f.Entity != 0 {
		where += fmt.Sprintf(", %s %d", f.Kind, f.Entity)
	}
	if f.Controller != "" {
		where += ", in " + f.Controller
	}
	return fmt.Sprintf("the rules failed at %s: %v", where, f.Cause)
}

func (f *Fault) Unwrap() error { return f.Cause }

// Must turns a mistake in the rules into a panic that becomes a Fault.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Fault describes a value recovered from a panic in the rules.
func (w *World) Fault(recovered any) *Fault {
	cause, ok := recovered.(error)
	if !ok {
		cause = fmt.Errorf("%v", recovered)
	}
	f := &Fault{Tick: w.tick, Controller: w.running.name, Cause: cause, Stack: string(debug.Stack())}
	if e := w.running.entity; e != nil {
		f.Entity, f.Kind = e.ID, e.Kind.Name
	}
	w.running = position{}
	return f
}

package sim

import (
	"slices"
	"sync"
	"sync/atomic"
)

// locals holds a world's own values. Several workers may ask for one at once, so the
// list is replaced and never changed.
type locals struct {
	list   atomic.Pointer[[]any]
	adding sync.Mutex
}

// Local returns the world's own T, which starts as the zero value.
func Local[T any](w *World) *T {
	w.Look()
	l := &w.locals
	if t, _ := findLocal[T](l); t != nil {
		return t
	}
	l.adding.Lock()
	defer l.adding.Unlock()
	t, list := findLocal[T](l)
	if t == nil {
		t = new(T)
		grown := append(slices.Clip(list), t)
		l.list.Store(&grown)
	}
	return t
}

func findLocal[T any](l *locals) (*T, []any) {
	list := l.list.Load()
	if list == nil {
		return nil, nil
	}
	for _, local := range *list {
		if t, ok := local.(*T); ok {
			return t, *list
		}
	}
	return nil, *list
}

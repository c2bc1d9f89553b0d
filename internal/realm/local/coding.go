//go:build !js

package local

import (
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/lasting"
)

type rest = *lasting.Rest

// Check reports why the value that a pointer leads to cannot be saved, if it cannot.
func Check(pointer any) error {
	if _, ok := pointer.(lasting.Value); !ok {
		return fmt.Errorf("%T has nothing to save: tag its fields `lasting:\"\"` and run foretick gen", pointer)
	}
	return nil
}

// Encode returns the lasting data of a letter or a topic's message.
func Encode(w *foretick.World, pointer any, wall time.Time) ([]byte, error) {
	if err := Check(pointer); err != nil {
		return nil, err
	}
	return lasting.Encode(pointer.(lasting.Value), nil, lasting.Context{World: w, Wall: wall})
}

// Decode undoes Encode. If whole, it refuses data of which a part would be lost.
func Decode(w *foretick.World, pointer any, data []byte, wall time.Time, whole bool) error {
	if err := Check(pointer); err != nil {
		return err
	}
	rest, err := lasting.Decode(data, pointer.(lasting.Value), lasting.Context{World: w, Wall: wall})
	if err == nil && whole && rest != nil {
		err = errors.New("it holds something that this build does not know")
	}
	return err
}

// Load sets the entity's lasting fields, and says what it set aside.
func (k *Kept) Load(w *foretick.World, data []byte, wall time.Time) (notes []string, err error) {
	if err := Check(k.Entity.State.Pointer()); err != nil {
		return nil, err
	}
	k.Rest, err = lasting.Decode(data, k.Entity.State.Pointer().(lasting.Value), lasting.Context{World: w, Entity: k.ID, Wall: wall})
	return k.Rest.Notes(), err
}

// Save returns the entity's lasting data, even in the tick that removed it.
func (k *Kept) Save(w *foretick.World, wall time.Time) ([]byte, error) {
	alive := k.Entity.Alive
	k.Entity.Alive = true // so that a Lasting method can look the entity up
	defer func() { k.Entity.Alive = alive }()
	return lasting.Encode(k.Entity.State.Pointer().(lasting.Value), k.Rest, lasting.Context{World: w, Entity: k.ID, Wall: wall})
}

// CheckGenerated reports whether a value's generated code is older than its lasting tags.
func CheckGenerated(pointer any) error { return lasting.Check(pointer) }

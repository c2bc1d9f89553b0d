package store_test

import (
	"testing"

	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/storetest"
)

func TestMemory(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return new(store.Memory) })
}

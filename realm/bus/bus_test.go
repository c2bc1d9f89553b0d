package bus_test

import (
	"testing"

	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/realm/bus/bustest"
)

func TestMemory(t *testing.T) {
	realms := map[string]*bus.Memory{}
	bustest.Run(t, func(_ *testing.T, realm string) bus.Bus {
		if realms[realm] == nil {
			realms[realm] = new(bus.Memory)
		}
		return realms[realm]
	})
}

package host

import (
	"cmp"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/server"
)

// Bounds that keep a slip of the finger from exhausting the machine.
const (
	maxCharacters = 1_000_000
	maxSeconds    = 1e8
	maxFrameRate  = 1000
)

// simulationFlags are the settings that serve and lab share. One left at zero
// keeps the game's.
type simulationFlags struct {
	TickRate       int           `placeholder:"HZ" help:"Ticks a second, from 10 to 128, in place of the game's."`
	SendRate       int           `placeholder:"HZ" help:"Frames a second for each client, if fewer than ticks. It must divide the tick rate."`
	StartTick      uint32        `placeholder:"N" help:"The tick to start from."`
	History        time.Duration `placeholder:"500ms" help:"How far back shots are rewound."`
	NoRewind       bool          `help:"Judge shots against the newest tick, whatever the shooter saw."`
	BytesPerSecond int           `placeholder:"131072" help:"Each client's budget for events and entities."`
	Workers        int           `placeholder:"1" help:"How many cores may build each world's frames."`
}

func (f *simulationFlags) check() error {
	return cmp.Or(
		within("--tick-rate", cmp.Or(f.TickRate, 30), 10, 128),
		within("--send-rate", cmp.Or(f.SendRate, 30), protocol.MinSendRate, 128),
		within("--history", f.History, 0, time.Minute),
		atLeast("--bytes-per-second", f.BytesPerSecond, 0),
		atLeast("--workers", f.Workers, 0),
	)
}

func (f *simulationFlags) apply(config server.Config) server.Config {
	config.TickRate = cmp.Or(f.TickRate, config.TickRate)
	config.SendRate = cmp.Or(f.SendRate, config.SendRate)
	config.StartTick = cmp.Or(foretick.Tick(f.StartTick), config.StartTick)
	config.History = cmp.Or(f.History, config.History)
	config.NoRewind = config.NoRewind || f.NoRewind
	config.BytesPerSecond = cmp.Or(f.BytesPerSecond, config.BytesPerSecond)
	config.Workers = cmp.Or(f.Workers, config.Workers)
	return config
}

// within refuses a flag's value that is out of range, or not a number.
func within[T cmp.Ordered](flag string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, not %v", flag, low, high, value)
}

func atLeast[T cmp.Ordered](flag string, value, low T) error {
	if value >= low {
		return nil
	}
	return fmt.Errorf("%s must be at least %v, not %v", flag, low, value)
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

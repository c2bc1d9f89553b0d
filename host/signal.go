package host

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSignal returns a context that ends when the process is asked to stop. From then
// on only a second Ctrl-C or SIGTERM can end the process before it has saved its players.
//
// Go delivers the closing of a Windows console as SIGTERM.
func untilSignal() context.Context {
	ctx, restore := signal.NotifyContext(untilHangUp(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore)
	return ctx
}

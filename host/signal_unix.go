//go:build unix

package host

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilHangUp lets the process outlive its terminal and the readers of its output, and
// returns a context that ends when the terminal closes.
func untilHangUp() context.Context {
	// Writing to a pipe that has lost its reader now fails, where it would have killed
	// the process. Ignoring the signal would do the same, but child processes inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return context.Background()
	}
	// A closing terminal sends SIGHUP more than once, so it stays caught.
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	return ctx
}

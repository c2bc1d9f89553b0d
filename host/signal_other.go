//go:build !unix

package host

import "context"

// untilHangUp has nothing to do on a system without SIGHUP and SIGPIPE.
func untilHangUp() context.Context { return context.Background() }

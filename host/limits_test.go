package host_test

import (
	"context"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick/host"
)

// stopper ends a command when it first prints, which a server does once it is running.
type stopper context.CancelFunc

func (stop stopper) Write(text []byte) (int, error) {
	stop()
	return len(text), nil
}

func TestAnExtremeNumberWorksOrIsBlamedOnItsFlag(t *testing.T) {
	t.Parallel()
	help, err := run(t, appOf(nil), "serve", "--help")
	must(t, err)
	flags := regexp.MustCompile(`(--[a-z-]+)=(N|HZ|\d+)(ms|s|m)?\s`).FindAllStringSubmatch(help, -1)
	if len(flags) < 20 {
		t.Fatalf("only %d flags take a number:\n%s", len(flags), help)
	}
	for _, match := range flags {
		flag, values := match[1], []string{"1", "9000000000000", "9223372036854775807"}
		if match[3] != "" {
			values = []string{"1ns", "2562047h"}
		}
		for _, value := range values {
			ctx, stop := context.WithCancel(t.Context())
			args := []string{"--http", "127.0.0.1:0", "--wt", "off", flag + "=" + value}
			if err := host.Run(ctx, appOf(nil), args, stopper(stop), io.Discard); err != nil && !strings.Contains(err.Error(), flag) {
				t.Errorf("%s=%s: %v", flag, value, err)
			}
			stop()
		}
	}
}

// Package command runs other programs, such as go and npm.
package command

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
)

// Output runs a program in a folder, with env added to the environment. It returns
// the standard output, even after a failure, whose error holds the complaints.
func Output(ctx context.Context, dir string, env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return out, fmt.Errorf("%s: %w\n%s", name, err, bytes.TrimSpace(complaints.Bytes()))
	}
	return out, nil
}

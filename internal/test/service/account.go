//go:build unix

package service

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody is the account that servers get when the test is root, as which PostgreSQL and
// PgBouncer refuse to run.
const nobody = 65534

func unprivileged(dir string, command ...string) *exec.Cmd {
	c := exec.Command(command[0], command[1:]...)
	c.Dir = dir
	if os.Geteuid() == 0 {
		c.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return c
}

// disown gives a file to the account that the servers have.
func disown(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	serverCore = "0"
	loadCore   = "1"

	// patience is how long a run may take besides its measurement.
	patience = 40 * time.Second
)

// process is a server or a load, pinned to a core. It ends with its context at the latest.
type process struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Scanner
	log    bytes.Buffer
}

func start(ctx context.Context, core string, args ...string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, "taskset", append([]string{"-c", core}, args...)...)}
	p.cmd.Stderr = &p.log
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	p.output = bufio.NewScanner(output)
	return p, p.cmd.Start()
}

// startSelf starts one of this program's hidden commands.
func startSelf(ctx context.Context, core string, args ...string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return start(ctx, core, append([]string{self}, args...)...)
}

// line waits for the next line that the process prints.
func (p *process) line() (string, error) {
	if p.output.Scan() {
		return p.output.Text(), nil
	}
	p.stop()
	return "", fmt.Errorf("%v ended early (%v): %s", p.cmd.Args[3:], p.cmd.ProcessState, lastLines(p.log.String()))
}

// ask sends the process an empty line, and returns its answer.
func (p *process) ask() (string, error) {
	_, _ = io.WriteString(p.input, "\n") // line tells why a process has gone
	return p.line()
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()         // which reports the kill
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(len(lines)-8, 0):], "\n")
}

// cpu returns the time that the process has spent on a core, in the kernel too.
func (p *process) cpu() (time.Duration, error) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid))
	if len(threads) == 0 {
		return 0, errors.Join(errors.New("the server has ended, or this kernel has no /proc/PID/schedstat"), err)
	}
	var total time.Duration
	for _, path := range threads {
		text, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		running, _, _ := strings.Cut(string(text), " ")
		nanoseconds, err := strconv.ParseInt(running, 10, 64)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
		total += time.Duration(nanoseconds)
	}
	return total, nil
}

// questions returns a channel with a value for each ask of the parent. It is closed when
// the parent has gone.
func questions() <-chan struct{} {
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			asked <- struct{}{}
		}
	}()
	return asked
}

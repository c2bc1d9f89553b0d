package host

import (
	"errors"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// record starts to record a world that has yet to tick, unless the path is empty.
// Stop is called on the world's goroutine after its last tick.
func (p *program) record(path string, _ *server.Server, _ Options) (stop func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	return nil, errors.New("--record is not available in this build")
}

// report starts to watch a lab whose players have been added, unless the path is
// empty. Write is called when the run has ended.
func (p *program) report(path string, _ *lab.Lab) (write func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	return nil, errors.New("--report is not available in this build")
}

// explain makes clients with this configuration explain their corrections.
func (p *program) explain(*client.Config) error {
	return errors.New("--explain is not available in this build")
}

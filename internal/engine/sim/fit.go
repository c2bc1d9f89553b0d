package sim

import (
	"errors"
	"fmt"
)

// fit rounds a value. Text past its cap is cut and reported, since a player may have
// had a hand in it. Any other fault is returned.
func (w *World) fit(v, last Value, sort, name string) error {
	err := v.Quantize(last)
	if err == nil {
		return nil
	}
	var cut interface{ TextWasCut() }
	if !errors.As(err, &cut) {
		return err
	}
	w.misfit(sort, name, fmt.Errorf("%w, so the text was cut", err))
	return v.Quantize(last) // the first fault hid any others
}

// sendable rounds an event or a message, and reports whether it can be sent.
func (w *World) sendable(v Value, sort, name string) bool {
	err := w.fit(v, nil, sort, name)
	if err != nil {
		w.misfit(sort, name, fmt.Errorf("%w, so it was not sent", err))
	}
	return err == nil
}

func (w *World) misfit(sort, name string, err error) {
	if report := w.setup.Misfit; report != nil {
		report(fmt.Sprintf("%s %q", sort, name), err)
	}
}

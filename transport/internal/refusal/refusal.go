// Package refusal carries the reason for refusing a connection as an HTTP
// status. UDP sends the same numbers.
package refusal

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/foretick/foretick/transport"
)

// Status returns the status that stands for err.
func Status(err error) int {
	switch {
	case errors.Is(err, transport.ErrUnknownWorld):
		return http.StatusNotFound
	case errors.Is(err, transport.ErrOrigin):
		return http.StatusForbidden
	case errors.Is(err, transport.ErrAddressFull):
		return http.StatusTooManyRequests
	case errors.Is(err, transport.ErrFull):
		return http.StatusInsufficientStorage
	case errors.Is(err, transport.ErrBusy):
		return http.StatusServiceUnavailable
	default:
		return http.StatusGone
	}
}

// Err is the inverse of Status.
func Err(status int) error {
	switch status {
	case http.StatusNotFound:
		return transport.ErrUnknownWorld
	case http.StatusForbidden:
		return transport.ErrOrigin
	case http.StatusTooManyRequests:
		return transport.ErrAddressFull
	case http.StatusInsufficientStorage:
		return transport.ErrFull
	case http.StatusServiceUnavailable:
		return transport.ErrBusy
	case http.StatusGone:
		return transport.ErrPeerClosed
	default:
		return fmt.Errorf("the server answered with status %d", status)
	}
}

// Write answers a request with err.
func Write(w http.ResponseWriter, err error) { http.Error(w, err.Error(), Status(err)) }

package foreign

// #include <stddef.h>
// #include <stdint.h>
import "C"

import (
	"unsafe"

	"github.com/foretick/foretick/foreign/internal/session"
)

// foretick_exchange_in_go is the work of foretick_exchange in library.c. It answers a request
// of count numbers, and returns a code. It sets size to that of the whole reply, and keeps none
// of the pointers.
//
//export foretick_exchange_in_go
func foretick_exchange_in_go(request *C.double, count C.size_t, reply unsafe.Pointer, capacity C.size_t, size *C.size_t) C.int32_t {
	if request == nil || reply == nil || size == nil || count > session.MaxRequest {
		return C.int32_t(session.BadArgument)
	}
	room := unsafe.Slice((*byte)(reply), min(capacity, 1<<31-1))
	code, whole := clients.Exchange(unsafe.Slice((*float64)(unsafe.Pointer(request)), count), room)
	*size = C.size_t(whole)
	return C.int32_t(code)
}

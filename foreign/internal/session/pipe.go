package session

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick/internal/bridge"
)

// replyMark begins each answer, so that an engine notices a program that is not a client.
const replyMark = 0x46540000

// Serve answers requests until they end, and then closes every client. In the machine's own
// byte order, a request is a 64-bit count and its numbers. An answer is replyMark plus the
// code in 32 bits, the size of the reply in 32 bits, and the reply.
func (t *Table) Serve(requests io.Reader, answers io.Writer) error {
	defer t.closeAll()
	in := bufio.NewReaderSize(requests, 64<<10)
	var header [8]byte
	var request []float64
	var answer []byte
	frame := func(code Code, reply []byte) {
		answer = binary.NativeEndian.AppendUint32(answer[:0], replyMark+uint32(code))
		answer = append(binary.NativeEndian.AppendUint32(answer, uint32(len(reply))), reply...)
	}
	for {
		if _, err := io.ReadFull(in, header[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		count := binary.NativeEndian.Uint64(header[:])
		if count > MaxRequest {
			return fmt.Errorf("a request of %d numbers is over the limit of %d", count, MaxRequest)
		}
		request = slices.Grow(request[:0], int(count))[:count]
		if _, err := io.ReadFull(in, bridge.Bytes(request)); err != nil {
			return err
		}
		if err := guard(func() error { return t.answer(request, func(reply []byte) { frame(OK, reply) }) }); err != nil {
			frame(codeOf(err), []byte(err.Error()))
		}
		if _, err := answers.Write(answer); err != nil {
			return err
		}
	}
}

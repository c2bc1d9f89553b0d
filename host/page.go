package host

import (
	"context"
	"net/http"
	"sync"
)

func (p *program) openPage(context.Context, *front, *sync.WaitGroup) http.Handler {
	return http.NotFoundHandler()
}

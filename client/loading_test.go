package client_test

import (
	"testing"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestAClientThatExplainsWaitsForItsPlayerToLoad(t *testing.T) {
	var loading *server.Loading
	r := labtest.Start(t, labtest.Walkers(), lab.Config{
		Server: server.Config{Load: func(l *server.Loading) { loading = l }},
		Client: client.Config{Explain: func(client.Explanation) {}},
	})
	p := r.Add(nil)
	r.Play(second)
	loading.Done(nil)
	r.Play(second)
	if p.Client.Status() != client.Synchronised {
		t.Errorf("the client is %v: %v", p.Client.Status(), p.Err())
	}
}

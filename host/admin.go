package host

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
)

// operate adds the operators' routes. They take their arguments from the query, and answer in JSON.
func (n *realmNode) operate(routes *http.ServeMux) {
	o, done := operator{n.operator}, struct{}{}
	guard := http.NewCrossOriginProtection() // a page that an operator has open must not reach them
	route := func(pattern string, do func(*http.Request) (any, error)) {
		routes.Handle(pattern, guard.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			result, err := do(r)
			if err != nil {
				http.Error(w, err.Error(), statusOf(err))
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_ = printJSON(w, result) // it fails only if the asker has gone
		})))
	}
	query := func(r *http.Request, name string) string { return r.URL.Query().Get(name) }
	who := func(r *http.Request) realm.Address {
		return realm.Address{Account: query(r, "account"), Character: cmp.Or(query(r, "character"), "main")}
	}
	earlier := func(r *http.Request) int {
		number, err := strconv.Atoi(cmp.Or(query(r, "earlier"), "0"))
		if err != nil {
			return -1 // which no version has
		}
		return number
	}
	route("GET /realm", func(r *http.Request) (any, error) { return o.Survey(r.Context()) })
	route("POST /realm/worlds", func(r *http.Request) (any, error) { return o.create(r.Context(), query(r, "world")) })
	route("DELETE /realm/worlds", func(r *http.Request) (any, error) {
		return done, o.End(r.Context(), realm.ParsePlace(query(r, "world")))
	})
	route("GET /realm/characters", func(r *http.Request) (any, error) {
		list, err := o.Characters(r.Context(), r.URL.Query()["account"]...)
		return map[string]any{"characters": list}, err
	})
	route("GET /realm/character", func(r *http.Request) (any, error) { return o.show(r.Context(), who(r), earlier(r)) })
	route("PUT /realm/character", func(r *http.Request) (any, error) { return o.importFrom(r.Context(), who(r), r.Body) })
	route("DELETE /realm/character", func(r *http.Request) (any, error) { return done, o.Delete(r.Context(), who(r)) })
	route("POST /realm/restore", func(r *http.Request) (any, error) { return o.restore(r.Context(), who(r), earlier(r)) })
	route("POST /realm/kick", func(r *http.Request) (any, error) {
		return done, o.kick(r.Context(), query(r, "account"), query(r, "message"))
	})
}

func statusOf(err error) int {
	refusal, ok := errors.AsType[*ledger.Refusal](err)
	switch {
	case ok && refusal.Kind == ledger.Missing:
		return http.StatusNotFound
	case ok && refusal.Kind != ledger.Busy:
		return http.StatusBadRequest
	}
	return http.StatusServiceUnavailable
}

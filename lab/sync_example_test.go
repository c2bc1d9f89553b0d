package lab_test

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

func ExampleSyncTest() {
	var steps uint32 // the mistake: a rollback does not restore this
	kind := testgame.WalkerKind()
	kind.Controllers = append(kind.Controllers, foretick.Controller[testgame.Walker, testgame.Input]{
		Name: "pedometer", Order: 20,
		Step: func(_ foretick.Step, w *testgame.Walker, _ *testgame.Input) {
			steps++
			w.Secret = steps
		},
	})

	err := lab.SyncTest(testgame.New(kind), lab.SyncConfig{Script: testgame.Wander})
	if desync, ok := errors.AsType[*lab.Desync](err); ok {
		fmt.Println(desync.Kind, desync.Controller, desync.Fields[0].Field)
	}
	// Output: walker pedometer Secret
}

//go:build !js

package web

import "github.com/foretick/foretick/internal/bridge"

func serve(*bridge.Bridge) {
	panic("web.Run needs a browser: call it from main_js.go, which is built with GOOS=js GOARCH=wasm")
}

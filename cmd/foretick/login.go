package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/token/oidc"
)

type loginCommand struct {
	Minting  mintingFlags `embed:""`
	Issuer   string       `required:"" placeholder:"URL" help:"The OpenID Connect provider."`
	Audience string       `required:"" placeholder:"ID" help:"The client id that the provider gave the game."`
	HTTP     string       `default:"127.0.0.1:8090" placeholder:"ADDR" help:"Where to listen, behind a proxy that has HTTPS (${default})."`
}

func (c *loginCommand) Run(ctx *kong.Context) error {
	key, err := c.Minting.loadKey()
	if err != nil {
		return err
	}
	handler, err := oidc.NewHandler(context.Background(), oidc.Config{Issuer: c.Issuer, Audience: c.Audience, Key: key, Server: c.Minting.Server})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.HTTP)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	fmt.Fprintf(ctx.Stdout, "Join tokens are given at http://%s/\n", listener.Addr())
	const patience = 30 * time.Second
	server := &http.Server{Handler: handler, ReadTimeout: patience, WriteTimeout: patience, IdleTimeout: patience, MaxHeaderBytes: 128 << 10}
	return server.Serve(listener)
}

package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/pendra/pendra/internal/demo"
	"github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

type demoCommand struct {
	inTeam
	GatewayURL string `name:"gateway-url" env:"PENDRA_GATEWAY_URL" default:"http://${mcp}" placeholder:"URL" help:"Where the gateway is, if it is among the peers."`
}

func (c *demoCommand) Run(ctx context.Context, folder instance.Folder, peers service.Peers, admin instance.Admin, out io.Writer) error {
	if peers[reach.Gateway] != nil {
		return demo.Run(ctx, admin, strings.TrimRight(strings.TrimSpace(c.GatewayURL), "/")+"/mcp", c.Team, out)
	}
	local, err := folder.Addresses()
	if errors.Is(err, fs.ErrNotExist) {
		local.MCP = "http://" + instance.DefaultMCP + "/mcp" // As in compose, beside the gateway.
	} else if err != nil {
		return err
	}
	return demo.Run(ctx, admin, local.MCP, c.Team, out)
}

package main

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/pendra/pendra/internal/demo"
	"github.com/pendra/pendra/internal/instance"
)

type demoCommand struct{ inTeam }

func (c *demoCommand) Run(ctx context.Context, folder instance.Folder, admin instance.Admin, out io.Writer) error {
	local, err := folder.Addresses()
	if errors.Is(err, fs.ErrNotExist) {
		local.MCP = "http://" + instance.DefaultMCP + "/mcp" // As in compose, beside the gateway.
	} else if err != nil {
		return err
	}
	return demo.Run(ctx, admin, local.MCP, c.Team, out)
}

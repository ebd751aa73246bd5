package main

import (
	"context"
	"io"

	"github.com/pendra/pendra/internal/demo"
	"github.com/pendra/pendra/internal/instance"
)

type demoCommand struct{ inTeam }

func (c *demoCommand) Run(ctx context.Context, folder instance.Folder, admin instance.Admin, out io.Writer) error {
	local, err := folder.Addresses()
	if err != nil {
		return err
	}
	return demo.Run(ctx, admin, local.MCP, c.Team, out)
}

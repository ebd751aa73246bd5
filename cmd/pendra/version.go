package main

import (
	"fmt"
	"io"
	"runtime"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/version"
)

type versionCommand struct{}

func (versionCommand) Run(out io.Writer) error {
	_, err := fmt.Fprintln(out, versionLine())
	return err
}

func versionLine() string {
	return fmt.Sprintf("pendra %s (MCP tools %s, %s, %s/%s)", version.String(), contract.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

type profileCommand struct {
	Name string        `arg:"" enum:"${services}" help:"One of: ${services}."`
	File string        `arg:"" type:"path" help:"Where to save the profile, or - for standard output."`
	For  time.Duration `default:"10s" help:"How long to sample the CPU for, up to 5m (${default})."`
	Heap bool          `help:"Profile the heap instead, as it is now."`
}

func (c *profileCommand) Run(ctx context.Context, folder instance.Folder, peers service.Peers, out io.Writer) error {
	if c.For < time.Millisecond || c.For > 5*time.Minute {
		return errors.New("--for takes a time from 1ms to 5m, such as 30s")
	}
	request := &pendrav1.ProfileRequest{}
	if !c.Heap {
		request.Milliseconds = int32(c.For.Milliseconds())
	}
	bundle, err := folder.AdminSecrets()
	if err != nil {
		return err
	}
	name := reach.Name(c.Name)
	conn, err := folder.Routes(peers, bundle).DialProbe(name, service.WithToken(bundle.ProbeTokens[name]))
	if err != nil {
		return err
	}
	defer conn.Close()
	response, err := pendrav1.NewProbeServiceClient(conn).Profile(ctx, request)
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Code == refusal.Unavailable {
		return folder.NotRunning()
	} else if err != nil {
		return err
	}
	if c.File == "-" {
		_, err = out.Write(response.GetProfile())
		return err
	}
	if err := os.WriteFile(c.File, response.GetProfile(), 0o600); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Saved. Read it with: go tool pprof -top %q\n", c.File)
	return err
}

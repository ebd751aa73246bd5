package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"

	"github.com/pendra/pendra/internal/doctor"
	"github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/service"
)

type doctorCommand struct {
	Outside string `placeholder:"IP:PORT" help:"A listener of your own, outside Pendra, that stands for the internet. Under up, doctor starts one itself."`
	JSON    bool   `name:"json" help:"Print JSON."`
}

func (c *doctorCommand) Run(ctx context.Context, folder instance.Folder, peers service.Peers, out io.Writer) error {
	bundle, err := folder.AdminSecrets()
	if err != nil {
		return err
	}
	subject := doctor.Subject{
		Routes: folder.Routes(peers, bundle), Secrets: folder.Secrets(), DatabaseFile: folder.DatabaseFile(), Tokens: bundle.ProbeTokens, Outside: c.Outside,
	}
	if _, notUp := folder.Addresses(); c.Outside != "" {
		// A name that a service cannot resolve would pass for a wall.
		if _, err := netip.ParseAddrPort(c.Outside); err != nil {
			return fmt.Errorf("--outside takes an IP address and a port, such as 192.0.2.1:8080, not %q", c.Outside)
		}
	} else if notUp == nil {
		// The kernel's rules name ports, so to them any other port is the internet.
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close()
		subject.Outside = listener.Addr().String()
	}

	report := doctor.Examine(ctx, subject)
	switch {
	case len(report.Cells) == 0:
		return folder.NotRunning()
	case c.JSON:
		err = json.NewEncoder(out).Encode(report)
	default:
		err = report.Print(out)
	}
	if err == nil && !report.Healthy {
		err = errors.New("doctor found faults")
	}
	return err
}

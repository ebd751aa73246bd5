// Command pendra runs Pendra and manages a running instance. No command approves a proposal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/pendra/pendra/internal/instance"
	"github.com/pendra/pendra/internal/logging"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

type commandLine struct {
	Data  string `env:"PENDRA_DATA" placeholder:"DIR" help:"The instance's data folder. By default, pendra in the user's data folder."`
	Peers string `env:"PENDRA_PEERS" placeholder:"SERVICE=HOST:PORT" help:"The services that run on other hosts, separated by commas. Name one again for each replica."`
	logging.Options
	ShowVersion kong.VersionFlag `name:"version" hidden:""`

	Up        instance.Up       `cmd:"" help:"Start everything."`
	Demo      demoCommand       `cmd:"" help:"Add sample DryRun accounts and proposals to review."`
	Key       keyCommands       `cmd:"" help:"Manage the keys with which agents connect."`
	Account   accountCommands   `cmd:"" help:"Manage the accounts that are published to."`
	Source    sourceCommands    `cmd:"" help:"Manage the feeds that Scout may read."`
	Team      teamCommands      `cmd:"" help:"Manage teams."`
	Workspace workspaceCommands `cmd:"" help:"Write the folders in which agents work."`
	Site      siteCommands      `cmd:"" help:"Publish articles to a Markdown site. It needs no running instance."`
	Doctor    doctorCommand     `cmd:"" help:"Check the set-up and each wall of a running instance."`
	Backup    instance.Backup   `cmd:"" help:"Save the whole instance to one file."`
	Restore   instance.Restore  `cmd:"" help:"Make an instance of a backup, in an empty folder or database."`
	Resume    instance.Resume   `cmd:"" help:"Let an instance publish again after backup --move."`
	Rotate    instance.Rotate   `cmd:"" name:"rotate-keys" help:"Seal every stored secret to new keys, while Pendra is stopped."`
	Profile   profileCommand    `cmd:"" help:"Save a profile of a running service's CPU or heap, for go tool pprof."`
	Init      instance.Init     `cmd:"" help:"Make the secrets and database roles, and run the migrations. up does this itself."`
	Serve     instance.Serve    `cmd:"" help:"Run one service, after init."`
	Health    instance.Health   `cmd:"" help:"Exit with 0 if a service is ready."`
	Idle      instance.Idle     `cmd:"" help:"Do nothing until stopped, in a container that is kept for admin commands."`
	Metrics   instance.Exporter `cmd:"" help:"Serve the metrics of services that run in containers. up has --metrics instead."`
	Version   versionCommand    `cmd:"" help:"Print the version."`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "pendra:", err)
		os.Exit(1)
	}
}

func run() error {
	dropEmptySettings()
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	var line commandLine
	command := kong.Parse(&line, parserOptions()...)

	peers, err := service.ParsePeers(line.Peers)
	if err != nil {
		return err
	}
	command.Bind(peers)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	command.BindTo(ctx, (*context.Context)(nil))
	command.BindTo(os.Stdout, (*io.Writer)(nil))
	openFolder := func() (instance.Folder, error) { return instance.OpenFolder(line.Data) }
	if err := errors.Join(command.BindToProvider(openFolder), command.BindToProvider(instance.Folder.Admin)); err != nil {
		return err
	}
	// Libraries write to the default logger what anyone can send them, such as each bad OAuth request.
	slog.SetDefault(logging.Options{LogLevel: slog.LevelError, LogFormat: line.LogFormat}.New(os.Stderr))
	err = command.Run(line.Options, line.New(os.Stderr))
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

func parserOptions() []kong.Option {
	var services []string
	for _, s := range reach.Table {
		services = append(services, string(s.Name))
	}
	return []kong.Option{
		kong.Name("pendra"),
		kong.Description("Agents propose, a person approves, and only then does Pendra publish."),
		kong.Vars{"services": strings.Join(services, ", "), "mcp": instance.DefaultMCP, "version": versionLine()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	}
}

// dropEmptySettings makes `PENDRA_X=` mean the default, as an env file's author expects.
func dropEmptySettings() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PENDRA_") && strings.TrimSpace(value) == "" {
			_ = os.Unsetenv(name)
		}
	}
}

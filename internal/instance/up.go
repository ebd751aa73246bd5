package instance

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/pendra/pendra/internal/broker/embedded"
	"github.com/pendra/pendra/internal/confine"
	"github.com/pendra/pendra/internal/demo"
	"github.com/pendra/pendra/internal/doctor"
	"github.com/pendra/pendra/internal/heap"
	"github.com/pendra/pendra/internal/logging"
	"github.com/pendra/pendra/internal/probe"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/supervisor"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Up is `pendra up`.
type Up struct {
	Options
	Storage
	Monitoring
	Demo bool `help:"Also do what the demo command does."`
}

// Run starts everything, and stops it when ctx ends.
func (u *Up) Run(ctx context.Context, folder Folder, logs logging.Options, log *slog.Logger, out io.Writer) error {
	lock, err := folder.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	go heap.Manage(ctx)
	removeSockets, err := folder.makeSocketDir()
	if err != nil {
		return err
	}
	defer removeSockets()
	// Ports and settings come first, so that a mistake in one is told before anything starts.
	opened := map[reach.Name]listeners{}
	for _, s := range reach.Table {
		if opened[s.Name], err = listen(s.Name, folder.SocketDir(), &u.Options); err != nil {
			return err
		}
	}
	scraped, err := u.listenForMetrics()
	if err != nil {
		return err
	}
	settings, err := u.Settings()
	if err != nil {
		return err
	}

	// The broker outlasts the children, which use it while they stop.
	stopBroker, children := func() {}, supervisor.New(log)
	defer func() {
		children.Stop()
		stopBroker()
	}()
	all, err := u.startDatabase(ctx, folder, children, log)
	if err != nil {
		return err
	}
	nats, err := embedded.Start(all.BrokerPasswords)
	if err != nil {
		return err
	}
	stopBroker, settings.BrokerURL, settings.GatewayURL = nats.Shutdown, nats.ClientURL(), localURL(u.MCP)
	local := Addresses{MCP: localURL(u.MCP) + "/mcp", Panel: localURL(u.Panel), NATS: settings.BrokerURL}
	if scraped != nil {
		local.Metrics = localURL(u.Metrics) + "/metrics"
	}
	if err := folder.writeAddresses(local); err != nil {
		return err
	}
	if err := u.startServices(ctx, folder, children, append(flags(settings), logs.Flags()...), opened); err != nil {
		return err
	}
	if err := u.welcome(ctx, folder, settings, local, out); err != nil {
		return err
	}
	children.Open()
	if scraped != nil {
		if err := exportAll(ctx, scraped, folder, log); err != nil {
			return err
		}
	}
	<-ctx.Done()
	log.Info("stopping, once the calls and sends in flight have finished")
	return nil
}

func (u *Up) startServices(ctx context.Context, folder Folder, children *supervisor.Supervisor, settings []string, opened map[reach.Name]listeners) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ownPorts := u.ownPorts()
	var processes []supervisor.Process
	for _, s := range reach.Table {
		files, err := opened[s.Name].files()
		if err != nil {
			return err
		}
		arguments := append([]string{"serve", string(s.Name), "--supervised", "--data=" + string(folder), "--own-ports=" + ownPorts}, settings...)
		processes = append(processes, supervisor.Process{
			Name: string(s.Name), StopTurn: s.StopTurn(), StopGrace: service.StopLimit,
			Retire: func() { opened[s.Name].close(files) },
			Command: func() (*exec.Cmd, error) {
				command := exec.Command(self, arguments...)
				command.Env, command.Dir, command.Stderr, command.ExtraFiles = childEnvironment(), "/", os.Stderr, files
				return command, nil
			},
			Ready: func(ctx context.Context) error { return checkSocket(ctx, s.Name.ProbeSocket(folder.SocketDir())) },
		})
	}
	return children.Start(ctx, processes...)
}

// childEnvironment leaves out everything else, above all the database owner's address.
func childEnvironment() []string {
	environment := []string{}
	for _, name := range []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "TZ", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GODEBUG", "GOCOVERDIR", "GORACE"} {
		if value, ok := os.LookupEnv(name); ok {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

func checkSocket(ctx context.Context, socket string) error {
	conn, err := service.Dial(socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	return service.CheckHealth(ctx, conn)
}

func (u *Up) welcome(ctx context.Context, folder Folder, settings service.Settings, local Addresses, out io.Writer) error {
	admin, err := folder.Admin(nil)
	if err != nil {
		return err
	}
	defer admin.Close()
	first, err := admin.Bootstrap(ctx, &pendrav1.BootstrapRequest{})
	if err != nil {
		return err
	}
	if u.Demo {
		// Samples are not worth stopping an instance for.
		if err := demo.Run(ctx, admin, local.MCP, "", out); err != nil {
			fmt.Fprintf(out, "The demo did not finish: %v\n", err)
		}
	}
	fmt.Fprintf(out, "\nPendra is running. Ctrl-C stops it.\n\n  Panel  %s\n  MCP    %s\n  Data   %s\n\n", settings.PanelURL, settings.MCPURL, folder)
	if missing := confine.Available().Missing; len(missing) > 0 {
		fmt.Fprintf(out, "%s\n\n", doctor.Unavailable(missing))
	}
	if link := first.GetLink(); link != nil {
		fmt.Fprintf(out, "Next:\n  1. Set your password at this link, which works once:\n\n     %s\n\n", link.GetUrl())
		fmt.Fprint(out, "  2. In the panel, add sources and interests, then make keys for your agent.\n")
		if !u.Demo {
			fmt.Fprintf(out, "     For something to review at once, run `%s demo` in another terminal.\n", os.Args[0])
		}
		fmt.Fprintln(out)
	}
	return nil
}

// ownPorts lists the TCP ports of Pendra's parts, besides the broker's.
func (u *Up) ownPorts() string {
	addresses := []string{u.MCP, u.Panel, u.Metrics}
	if u.DatabaseURL != "" {
		addresses = append(addresses, probe.DatabaseAddresses(u.DatabaseURL)...)
	}
	var ports []string
	for _, address := range addresses {
		if port, ok := portOf(address); ok {
			ports = append(ports, strconv.Itoa(int(port)))
		}
	}
	return strings.Join(ports, ",")
}

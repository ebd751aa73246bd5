// Package reach says who may talk to whom. The gateway's routes, the NATS users, the
// Landlock rules and each service's secrets come from its table, and `pendra doctor`
// checks a running instance against it.
package reach

import (
	"path/filepath"

	"github.com/pendra/pendra/internal/role"
)

// Name identifies a service.
type Name string

// The services.
const (
	Gateway   Name = "gateway"
	Scout     Name = "scout"
	Inbox     Name = "inbox"
	Curator   Name = "curator"
	Writer    Name = "writer"
	Responder Name = "responder"
	Analyst   Name = "analyst"
	Studio    Name = "studio"
	Queue     Name = "queue"
)

// Event is the NATS subject of something that happened.
type Event string

// The events. Their payloads are in proto/pendra/v1/events.proto.
const (
	ProposalOpened Event = "pendra.event.proposal-opened"
	CommentFlagged Event = "pendra.event.comment-flagged"
	QueueChanged   Event = "pendra.event.queue-changed"
	PostTried      Event = "pendra.event.post-tried"
	RunSteered     Event = "pendra.event.run-steered"
	RunAdvanced    Event = "pendra.event.run-advanced"
	RunEnded       Event = "pendra.event.run-ended"
)

// Service is one process and all that it may reach.
type Service struct {
	Name Name
	// Role is the role whose calls the gateway sends here.
	Role role.Role
	// Database and Internet say whether it may connect to them.
	Database, Internet bool
	// MCP says that it is a client of the gateway's /mcp.
	MCP bool
	// Unseals says that secrets entered in the panel are sealed to it.
	Unseals bool
	// Asks are the services to which it may send requests over NATS.
	Asks []Name
	// Emits and Hears are its events.
	Emits, Hears []Event
}

// Table lists every service.
var Table = []Service{
	{Name: Gateway, Database: true},
	{Name: Scout, Role: role.Scout, Internet: true, Unseals: true, Asks: []Name{Curator}},
	{Name: Inbox, Internet: true, Unseals: true},
	{Name: Curator, Role: role.Curator, Database: true},
	{Name: Writer, Role: role.Writer, Database: true, Asks: []Name{Queue}, Emits: []Event{ProposalOpened}},
	{Name: Responder, Role: role.Responder, Database: true, Asks: []Name{Inbox, Queue}, Emits: []Event{ProposalOpened, CommentFlagged}},
	{Name: Analyst, Role: role.Analyst, Database: true, Asks: []Name{Queue}, Emits: []Event{ProposalOpened}},
	{
		Name: Studio, Role: role.Operator, Database: true, Internet: true, MCP: true, Unseals: true, Asks: []Name{Queue},
		Emits: []Event{ProposalOpened, RunAdvanced, RunEnded}, Hears: []Event{RunSteered, RunEnded},
	},
	{
		Name: Queue, Database: true, Internet: true, Unseals: true, Asks: []Name{Scout, Inbox, Studio},
		Emits: []Event{QueueChanged, PostTried, RunSteered},
		Hears: []Event{ProposalOpened, CommentFlagged, QueueChanged, PostTried, RunSteered, RunAdvanced, RunEnded},
	},
}

// Lookup finds a service by name.
func Lookup(name Name) (Service, bool) {
	for _, s := range Table {
		if s.Name == name {
			return s, true
		}
	}
	return Service{}, false
}

// StopTurn orders a stop, lowest first, so that a service outlasts the calls that still need it: those of agents
// come through the gateway, studio-svc's runs among them, and those of people through queue-svc.
func (s Service) StopTurn() int {
	switch s.Name {
	case Gateway, Studio:
		return 0
	case Queue:
		return 1
	default:
		return 2
	}
}

// ServesRole says whether the gateway calls it.
func (s Service) ServesRole() bool { return s.Role != 0 }

// Socket is where a service's gRPC server listens, below the folder of sockets.
// queue-svc's socket serves the command line, and inbox-svc's only its health check; the others serve the gateway.
func (n Name) Socket(dir string) string { return filepath.Join(dir, string(n), "rpc.sock") }

// ProbeSocket is where a service answers `pendra doctor`.
func (n Name) ProbeSocket(dir string) string { return filepath.Join(dir, string(n), "probe.sock") }

// Calls says whether the service may connect to another's Socket.
func (s Service) Calls(other Service) bool { return s.Name == Gateway && other.ServesRole() }

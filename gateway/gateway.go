// Package gateway is MCP in, gRPC out. It has no code for any one tool: the catalogue,
// the schemas and the checks come from proto/.
//
// It trusts nothing in a request but a credential that the database knows.
// It holds the key that signs tickets, and a database role that verifies credentials,
// records reads and stores uploads. It can reach PostgreSQL and each role's service, and nothing outside.
package gateway

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/gateway/guide"
	"github.com/pendra/pendra/gateway/store"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/service"
)

type gateway struct {
	settings service.Settings
	log      *slog.Logger
	db       *store.Queries
	door     *door
	audit    *auditLog
	limits   *rateLimits
	// uploading bounds the uploads that are in memory.
	uploading *semaphore.Weighted
	services  map[role.Role]*grpc.ClientConn
}

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	pool, err := database.Open(ctx, env.Secrets.DatabaseURL)
	if err != nil {
		return err
	}
	defer pool.Close()
	db := store.New(pool)
	g := &gateway{
		settings: env.Settings, log: env.Log, db: db,
		door:      newDoor(db, env.Secrets.TicketKey, env.MCPURL),
		audit:     startAuditLog(db, env.Log),
		limits:    newRateLimits(env.RateLimit),
		uploading: semaphore.NewWeighted(maxUploading),
		services:  map[role.Role]*grpc.ClientConn{},
	}
	defer g.audit.close()
	for _, s := range reach.Table {
		if s.ServesRole() {
			if g.services[s.Role], err = env.Routes().Dial(s.Name); err != nil {
				return err
			}
			defer g.services[s.Role].Close()
		}
	}
	var reporting sync.WaitGroup
	defer reporting.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reporting.Go(func() { g.keepReporting(ctx) })
	return env.ServeHTTP(ctx, g.throttled(g.routes()), func(ctx context.Context) error {
		err := pool.Ping(ctx)
		for _, conn := range g.services {
			err = errors.Join(err, service.CheckHealth(ctx, conn))
		}
		return err
	})
}

func (g *gateway) routes() http.Handler {
	servers := map[role.Role]*mcp.Server{}
	for _, r := range role.All() {
		servers[r] = g.newServer(r)
	}
	endpoint := g.admit(limitBatches(mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server { return servers[connectionOf(r.Context()).role] },
		// The SDK's own Host check would refuse a proxy on the same machine; admit checks instead.
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true})))
	mux := http.NewServeMux()
	mux.Handle("/mcp", endpoint)
	mux.Handle("/mcp/{$}", endpoint)
	mux.HandleFunc(service.UploadPath+"{secret}", g.receiveUpload)
	manual := guide.Handler(g.settings)
	mux.Handle("/guide", manual)
	mux.Handle("/guide/", manual)
	for _, resource := range []string{"", "/mcp", "/mcp/{$}"} {
		mux.Handle(metadataPath+resource, g.describeResource())
	}
	mux.HandleFunc("/", g.notFound)
	return mux
}

func (g *gateway) notFound(w http.ResponseWriter, _ *http.Request) {
	writeRefusal(w, http.StatusNotFound, refusal.New(refusal.NotFound, "", "Nothing is here. The MCP address is %s.", g.settings.MCPURL))
}

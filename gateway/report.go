package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pendra/pendra/gateway/store"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
)

const (
	healthTimeout = 3 * time.Second
	firstRecheck  = time.Second
)

// keepReporting tells the status page which services answer, since only the gateway may call them all.
// After a start or a failure it looks again soon.
func (g *gateway) keepReporting(ctx context.Context) {
	for recheck := firstRecheck; ; {
		wait := service.ReportPeriod
		if g.report(ctx) {
			recheck = firstRecheck
		} else {
			wait, recheck = recheck, min(2*recheck, service.ReportPeriod/4)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (g *gateway) report(ctx context.Context) (allWell bool) {
	asking, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	seen := store.ReportServicesParams{Services: []string{string(reach.Gateway)}, Ready: make([]bool, 1+len(g.services))}
	seen.Ready[0] = true
	var checks sync.WaitGroup
	for _, s := range reach.Table {
		if s.ServesRole() {
			ready := &seen.Ready[len(seen.Services)]
			seen.Services = append(seen.Services, string(s.Name))
			checks.Go(func() { *ready = service.CheckHealth(asking, g.services[s.Role]) == nil })
		}
	}
	checks.Wait()
	writing, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return g.db.ReportServices(writing, seen) == nil && !slices.Contains(seen.Ready, false)
}

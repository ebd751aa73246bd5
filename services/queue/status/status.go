// Package status finds out how Pendra's parts are, and what of a team's needs a person.
package status

import (
	"context"
	"time"
	"uuid"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	checkTimeout = 2 * time.Second
	// stale is the age at which the gateway has missed two reports.
	stale = 2*service.ReportPeriod + 30*time.Second
)

// Health is what is known of one part.
type Health int

// A part is Unknown if whatever would tell of it is itself Down.
const (
	Unknown Health = iota
	Up
	Down
)

func healthOf(ready bool) Health {
	if ready {
		return Up
	}
	return Down
}

// Service is one service's health.
type Service struct {
	Name   reach.Name
	Health Health
	// CheckedAt is zero unless this comes from the gateway's report.
	CheckedAt time.Time
}

// Parts is the health of the instance. It says nothing of any team.
type Parts struct {
	Broker   Health
	Services []Service
}

// Board looks, by the ways that queue-svc has anyway.
type Board struct {
	DB                       *store.DB
	PingDatabase, PingBroker func(context.Context) error
	Inbox                    grpc.ClientConnInterface
}

func check(ctx context.Context, ping func(context.Context) error) Health {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return healthOf(ping(ctx) == nil)
}

// Database says whether it answers.
func (b *Board) Database(ctx context.Context) Health { return check(ctx, b.PingDatabase) }

// Parts checks the broker and inbox-svc now, and takes the gateway's word for the rest.
func (b *Board) Parts(ctx context.Context) (Parts, error) {
	reports, err := b.DB.ListServiceReports(ctx)
	if err != nil {
		return Parts{}, err
	}
	parts := Parts{Broker: check(ctx, b.PingBroker)}
	known := map[reach.Name]Service{reach.Queue: {Health: Up}, reach.Gateway: {Health: Down}}
	for _, report := range reports {
		if report.AgeSeconds < stale.Seconds() {
			known[reach.Name(report.Service)] = Service{Health: healthOf(report.Ready), CheckedAt: report.CheckedAt}
		}
	}
	if parts.Broker == Up {
		known[reach.Inbox] = Service{Health: check(ctx, func(ctx context.Context) error { return service.CheckHealth(ctx, b.Inbox) })}
	}
	for _, s := range reach.Table {
		found := known[s.Name]
		found.Name = s.Name
		parts.Services = append(parts.Services, found)
	}
	return parts, nil
}

// Troubles are those of a team's that the queue does not show.
type Troubles struct {
	store.CountTeamTroublesRow
	Unread []store.ListUnreadAccountsRow
}

// Troubles finds a team's.
func (b *Board) Troubles(ctx context.Context, team uuid.UUID) (found Troubles, err error) {
	if found.CountTeamTroublesRow, err = b.DB.CountTeamTroubles(ctx, team); err == nil {
		found.Unread, err = b.DB.ListUnreadAccounts(ctx, team)
	}
	return found, err
}

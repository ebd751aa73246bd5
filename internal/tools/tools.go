// Package tools implements, once, the read tools that several roles share. Each
// role's service registers those that it has, and runs them under its own database role.
package tools

import (
	"time"
	"uuid"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/tools/store"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Shared implements the shared tools' gRPC services.
type Shared struct {
	pendrav1.UnimplementedAccountServiceServer
	pendrav1.UnimplementedFindingServiceServer
	pendrav1.UnimplementedInterestServiceServer
	pendrav1.UnimplementedPastPostServiceServer
	pendrav1.UnimplementedProposalServiceServer
	pendrav1.UnimplementedRejectionServiceServer
	pendrav1.UnimplementedSourceServiceServer
	pendrav1.UnimplementedStyleServiceServer

	db       *store.Queries
	settings service.Settings

	accounts  hot[[]Account]
	interests hot[store.GetInterestProfileRow]
}

// New reads through a service's own pool.
func New(db store.DBTX, settings service.Settings) *Shared {
	q := store.New(db)
	return &Shared{db: q, settings: settings, accounts: newHot(q.ListAccounts), interests: newHot(q.GetInterestProfile)}
}

// pageText is how many characters of posts a page holds, which keeps it within clients' output limits.
const pageText = 40000

// fit shortens the texts of one of a page's rows to their share, and gives the row's `truncated`.
func fit(rows int, texts ...*string) (truncated *bool) {
	present := 0
	for _, text := range texts {
		if text != nil {
			present++
		}
	}
	for _, text := range texts {
		if text == nil {
			continue
		}
		var cut bool
		if *text, cut = prose.Shorten(*text, pageText/rows/present); cut {
			truncated = new(true)
		}
	}
	return truncated
}

// Stamp gives a time as results show it, to the second.
func Stamp(t time.Time) *timestamppb.Timestamp { return &timestamppb.Timestamp{Seconds: t.Unix()} }

// OptionalStamp is Stamp for a time that may be missing.
func OptionalStamp(t *time.Time) *timestamppb.Timestamp {
	if t == nil {
		return nil
	}
	return Stamp(*t)
}

// OptionalID gives the text of an id that may be missing.
func OptionalID(id *uuid.UUID) *string {
	if id == nil {
		return nil
	}
	return new(id.String())
}

// Optional leaves a zero value out of a result.
func Optional[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

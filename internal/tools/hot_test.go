package tools

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
	"uuid"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/ticket"
)

type methodStream struct {
	grpc.ServerTransportStream
	method string
}

func (m methodStream) Method() string { return m.method }

func calling(t *testing.T, team uuid.UUID, tool string) context.Context {
	ctx := ticket.WithCaller(t.Context(), ticket.Caller{Ticket: &ticket.Ticket{Team: team}})
	return grpc.NewContextWithServerTransportStream(ctx, methodStream{method: contract.Named(tool).Method})
}

func TestOnlyAFloodOfReadsSeesAnOldValue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		team, other := uuid.New(), uuid.New()
		stored := map[uuid.UUID]int{other: -1}
		h := newHot(func(_ context.Context, team uuid.UUID) (int, error) { return stored[team], nil })
		want := func(what string, team uuid.UUID, tool string, value int) {
			t.Helper()
			if got, err := h.get(calling(t, team, tool)); got != value || err != nil {
				t.Fatalf("%s gave %d, %v; want %d", what, got, err, value)
			}
		}
		for range freshReads {
			stored[team]++
			want("a read at an ordinary pace", team, "list_accounts", stored[team])
		}
		stored[team]++
		want("a read in a flood", team, "list_accounts", freshReads)
		want("a write in a flood", team, "propose_post", stored[team])
		want("a scan in a flood", team, "scan_inbox", stored[team])
		want("another team's read", other, "list_accounts", -1)
		time.Sleep(hotSpell)
		want("a read after the spell", team, "list_accounts", stored[team])
	})
}

func TestAFailedReadIsNotReused(t *testing.T) {
	away := errors.New("the database is away")
	h, ctx := newHot(func(context.Context, uuid.UUID) (int, error) { return 0, away }), calling(t, uuid.New(), "list_accounts")
	for range 2 * freshReads {
		if _, err := h.get(ctx); !errors.Is(err, away) {
			t.Fatalf("it gave %v", err)
		}
	}
}

func TestASlowReadDoesNotBringBackAnOlderValue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loads, ctx := 0, calling(t, uuid.New(), "list_accounts")
		h := newHot(func(context.Context, uuid.UUID) (int, error) {
			loads++
			value := loads
			if value == 1 {
				time.Sleep(hotSpell / 4)
			}
			return value, nil
		})
		go func() { _, _ = h.get(ctx) }()
		synctest.Wait()
		for range freshReads {
			_, _ = h.get(ctx)
		}
		time.Sleep(hotSpell / 2)
		if got, _ := h.get(ctx); got != freshReads {
			t.Errorf("it reused the value of read %d", got)
		}
	})
}

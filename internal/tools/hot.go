package tools

import (
	"context"
	"sync"
	"time"
	"uuid"

	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

const (
	// hotSpell is how old a reused value can be.
	hotSpell = 500 * time.Millisecond
	// freshReads is twice what a key may ask in a spell by default.
	freshReads = 30
	hotTeams   = 256
)

// hot spares the database what a team asks for again and again and seldom changes. The first freshReads
// of a spell still go to the database, so at any ordinary pace a person's change shows at once,
// on every replica, with no event that could be late or lost.
type hot[T any] struct {
	load   func(context.Context, uuid.UUID) (T, error)
	spells *lru.Cache[uuid.UUID, *spell[T]]
}

type spell[T any] struct {
	began time.Time

	mu    sync.Mutex
	reads int
	// value is from the read that began last, of those that have ended. kept is its number.
	value T
	kept  int
}

func newHot[T any](load func(context.Context, uuid.UUID) (T, error)) hot[T] {
	spells, _ := lru.New[uuid.UUID, *spell[T]](hotTeams) // It fails only for a size below one.
	return hot[T]{load, spells}
}

// get gives the caller's team's value, which must not be changed. Only a tool that just reads gets a reused one.
func (h hot[T]) get(ctx context.Context) (T, error) {
	team := ticket.CallerOf(ctx).Team
	method, _ := grpc.Method(ctx)
	if tool := contract.AtMethod(method); tool == nil || tool.Effect != pendrav1.Effect_EFFECT_READ {
		return h.load(ctx, team)
	}
	return h.read(ctx, team)
}

func (h hot[T]) read(ctx context.Context, team uuid.UUID) (T, error) {
	s, ok := h.spells.Get(team)
	if !ok || time.Since(s.began) >= hotSpell {
		s = &spell[T]{began: time.Now()}
		h.spells.Add(team, s)
	}
	s.mu.Lock()
	s.reads++
	number, value, reusable := s.reads, s.value, s.kept > 0
	s.mu.Unlock()
	if reusable && number > freshReads {
		return value, nil
	}
	value, err := h.load(ctx, team)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && number > s.kept {
		s.value, s.kept = value, number
	}
	return value, err
}

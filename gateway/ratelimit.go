package gateway

import (
	"math"
	"time"
	"uuid"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// rateLimits counts each credential's calls on this replica. A burst of two seconds' worth is let through.
type rateLimits struct {
	perSecond  float64
	allowances *lru.Cache[uuid.UUID, *allowance]
}

type allowance struct{ calls, logged *rate.Limiter }

func newRateLimits(perSecond float64) *rateLimits {
	allowances, _ := lru.New[uuid.UUID, *allowance](16384) // It fails only for a size below one.
	return &rateLimits{perSecond, allowances}
}

func (l *rateLimits) of(credential uuid.UUID) *allowance {
	if known, ok := l.allowances.Get(credential); ok {
		return known
	}
	fresh := &allowance{
		calls:  rate.NewLimiter(rate.Limit(l.perSecond), int(math.Ceil(2*l.perSecond))),
		logged: rate.NewLimiter(1, 10),
	}
	if known, raced, _ := l.allowances.PeekOrAdd(credential, fresh); raced {
		return known
	}
	return fresh
}

// take counts a call, or says how long to wait before it would be allowed.
func (l *rateLimits) take(credential uuid.UUID) time.Duration {
	if l.perSecond == 0 || l.of(credential).calls.Allow() {
		return 0
	}
	return time.Duration(math.Ceil(1/l.perSecond)) * time.Second
}

// worthLogging keeps a credential that is turned away again and again from filling the audit log.
func (l *rateLimits) worthLogging(credential uuid.UUID) bool { return l.of(credential).logged.Allow() }

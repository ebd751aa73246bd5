//go:build faults

package faults

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// The percentages of calls that a fake spoils, and of sends that are refused for good.
const (
	spoiledSends  = 30
	spoiledOthers = 10
	refusedSends  = 4
)

// mishaps have their usual longest wait, and one for a case in ten. A send times out after
// 20 seconds, and the product gives a post a minute more to appear.
var mishaps = []struct {
	kind        fakes.Kind
	usual, rare time.Duration
}{
	{fakes.Delay, 4 * time.Second, 30 * time.Second},
	{fakes.Throttle, 3 * time.Second, 10 * time.Second},
	{kind: fakes.FailBefore},
	{kind: fakes.Drop},
	{kind: fakes.FailAfter},
	{fakes.HangUp, 2 * time.Second, 25 * time.Second},
	{fakes.LandLate, 25 * time.Second, 55 * time.Second},
}

func (s *storm) spoil(random *rand.Rand, call fakes.Call) fakes.Fault {
	share, counted := spoiledOthers, otherFaults
	if call.IsSend {
		share, counted = spoiledSends, sendFaults
	}
	if random.IntN(100) >= share {
		return fakes.Fault{}
	}
	mishap := mishaps[random.IntN(len(mishaps))]
	longest := mishap.usual
	if random.IntN(10) == 0 {
		longest = mishap.rare
	}
	s.tally.add(counted, string(mishap.kind))
	if call.IsSend && slices.Contains([]fakes.Kind{fakes.FailAfter, fakes.HangUp, fakes.LandLate}, mishap.kind) {
		s.unanswered.Store(labelPattern.FindString(string(call.Body)), true)
	}
	return fakes.Fault{Kind: mishap.kind, Wait: time.Duration(random.Float64() * float64(longest))}
}

// relayFor gives one replica its own way to the fakes, which tells an ambush whom to kill.
func (s *storm) relayFor(replica int) string {
	others := proxy(func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, strings.TrimPrefix(s.world.URL, "http://"))
	})
	sends := *others
	sends.ModifyResponse = func(answer *http.Response) error {
		if answer.StatusCode/100 == 2 {
			send := accepted{s.site.replicas[replica], make(chan struct{})}
			select {
			case s.ambushes <- send:
				<-send.done
			default:
			}
		}
		return nil
	}
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !s.isSend(r):
			others.ServeHTTP(w, r)
		case !s.raging.Load():
			s.tally.add(sendsMade, afterwards)
			others.ServeHTTP(w, r)
		case s.refuses() || isDoomed(r):
			s.tally.add(sendsMade, underFaults)
			s.tally.add(sendFaults, refusal)
			_, _ = io.Copy(io.Discard, r.Body)
			http.Error(w, "Bad Request", http.StatusBadRequest)
		default:
			s.tally.add(sendsMade, underFaults)
			sends.ServeHTTP(w, r)
		}
	}))
	s.t.Cleanup(relay.Close)
	return relay.URL
}

func (s *storm) isSend(r *http.Request) bool {
	return slices.ContainsFunc(s.platforms, func(p fakes.Platform) bool { return slices.Contains(p.Hosts(), r.Host) && p.IsSend(r) })
}

// isDoomed picks a few posts that are refused from their first try, so that some end as Failed however the other faults fall.
func isDoomed(r *http.Request) bool {
	body, _ := io.ReadAll(r.Body) // A send that was cut off is passed on as it came.
	r.Body = io.NopCloser(bytes.NewReader(body))
	label := labelPattern.FindSubmatch(body)
	return label != nil && slices.Contains([]string{"5", "27", "41", "63", "79", "102"}, string(label[1]))
}

func (s *storm) refuses() bool {
	s.refusalsMu.Lock()
	defer s.refusalsMu.Unlock()
	return s.refusals.IntN(100) < refusedSends
}

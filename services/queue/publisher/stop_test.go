package publisher_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/publisher"
	"github.com/pendra/pendra/services/queue/store"
)

func TestAStopFitsWithinTheWaitForIt(t *testing.T) {
	if stop := publisher.DefaultTiming.StopTime(); stop >= service.StopLimit {
		t.Errorf("a stop may take %s, and the service is killed after %s", stop, service.StopLimit)
	}
}

// stalling is a platform on which the upload of "Upload" never ends, and the send of "One" ends only after that was given up.
type stalling struct {
	*platform
	begun   sync.WaitGroup
	givenUp chan struct{}
}

func (s *stalling) Client(store.Account) delivery.Client { return s }

func (s *stalling) Prepare(ctx context.Context, part delivery.Part) (delivery.Intent, error) {
	if part.Text != "Upload" {
		return s.platform.Prepare(ctx, part)
	}
	s.begun.Done()
	<-ctx.Done()
	close(s.givenUp)
	return delivery.Intent{}, ctx.Err()
}

func (s *stalling) Send(ctx context.Context, part delivery.Part, intent delivery.Intent) (delivery.Receipt, error) {
	s.begun.Done()
	<-s.givenUp
	receipt, _ := s.platform.Send(ctx, part, intent)
	return receipt, ctx.Err()
}

func TestAStopFinishesASendAndBeginsNoOther(t *testing.T) {
	d := newDesk(t)
	d.platform.sighting = delivery.Blind
	slow := &stalling{platform: d.platform, givenUp: make(chan struct{})}
	slow.begun.Add(2)
	thread, upload := d.approved(d.account("a"), "One", "Two"), d.approved(d.account("b"), "Upload")
	running, stop := context.WithCancel(t.Context())
	go func() {
		slow.begun.Wait()
		stop()
	}()
	publisher.New(d.db, slow, "", slog.New(slog.DiscardHandler), brisk).Run(running)
	if diff := cmp.Diff([]string{"One"}, d.platform.texts()); diff != "" {
		t.Errorf("sent by the time of the stop (-want +got):\n%s", diff)
	}

	// The claims were handed back, or this would wait a minute for them to lapse.
	var held int
	d.ok(d.owner.QueryRow(t.Context(), "SELECT count(*) FROM proposals WHERE claim IS NOT NULL OR claimed_until > now() OR tries > 0").Scan(&held))
	if held > 0 {
		t.Errorf("%d proposals are still held, or have lost a try", held)
	}
	d.startPublisher()
	d.waitForState(thread, proposal.Published)
	d.waitForState(upload, proposal.Published)
	if texts := d.platform.texts(); len(texts) != 3 {
		t.Errorf("the platform has %q", texts)
	}
}

package probe

import (
	"errors"

	"github.com/nats-io/nats.go"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// brokerTrials tries subjects under the service's own NATS user.
type brokerTrials struct {
	name reach.Name
	env  service.Env
	conn *nats.Conn
}

func (b *brokerTrials) try(way pendrav1.Way, subject string) (reached bool, err error) {
	if b.conn == nil {
		b.conn, err = broker.LogIn(b.name, b.env, nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
		if err != nil {
			return false, err
		}
	}
	before := b.conn.LastError()
	if way == pendrav1.Way_WAY_PUBLISH {
		err = b.conn.Publish(subject, nil)
	} else {
		_, err = b.conn.Subscribe(subject, func(*nats.Msg) {})
	}
	// The server's complaint, if it has one, comes before its answer to the flush.
	if err := errors.Join(err, b.conn.Flush()); err != nil {
		return false, err
	}
	after := b.conn.LastError()
	if after == nil || before != nil && after.Error() == before.Error() {
		return true, nil
	}
	if errors.Is(after, nats.ErrPermissionViolation) {
		return false, nil
	}
	return false, after
}

func (b *brokerTrials) close() {
	if b.conn != nil {
		b.conn.Close()
	}
}

package broker

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

const (
	// refusedHeader marks an answer whose body is a Refusal.
	refusedHeader = "pendra-refused"
	// workingHeader marks a sign of life, which comes every workingPeriod until the answer does.
	workingHeader = "pendra-working"
	workingPeriod = 2 * time.Second
	// silence is how long an asker waits without either. The replica that took the request, or its node, is then lost.
	silence = 8 * time.Second
	// maxAnswering bounds the work that an asker can have under way.
	maxAnswering = 32
)

// patience is how long an answer may take. It is longer for those who first ask a mail server, a platform or a model.
func patience(answerer reach.Name) time.Duration {
	if answerer == reach.Inbox || answerer == reach.Queue || answerer == reach.Studio {
		return 45 * time.Second
	}
	return 8 * time.Second
}

// Subject is where one service asks another for a gRPC method.
func Subject(asker, answerer reach.Name, method string) string {
	return reach.AskPrefix(asker, answerer) + strings.ReplaceAll(method, "/", ".")
}

// Asking lets generated gRPC clients call another service over NATS, passing on the caller's ticket if there is one.
func (c *Conn) Asking(answerer reach.Name) grpc.ClientConnInterface { return asking{c, answerer} }

type asking struct {
	*Conn
	answerer reach.Name
}

func (a asking) Invoke(ctx context.Context, method string, request, response any, _ ...grpc.CallOption) error {
	body, err := proto.Marshal(request.(proto.Message))
	if err != nil {
		return err
	}
	signed, idempotencyKey := ticket.Credentials(ctx)
	ctx, cancel := context.WithTimeout(ctx, patience(a.answerer))
	defer cancel()
	answer, err := a.request(ctx, &nats.Msg{
		Subject: Subject(a.self, a.answerer, method),
		Header:  nats.Header{ticket.Header: {signed}, ticket.KeyHeader: {idempotencyKey}, requestid.Key: {requestid.From(ctx)}},
		Data:    body,
	})
	if err != nil {
		return fmt.Errorf("%w (asking %s: %w)", refusal.Busy(), a.answerer, err)
	}
	if answer.Header.Get(refusedHeader) == "" {
		return proto.Unmarshal(answer.Data, response.(proto.Message))
	}
	var refused pendrav1.Refusal
	if err := proto.Unmarshal(answer.Data, &refused); err != nil {
		return err
	}
	return refusal.FromProto(&refused)
}

func (c *Conn) request(ctx context.Context, request *nats.Msg) (*nats.Msg, error) {
	request.Reply = c.nats.NewInbox()
	answers, err := c.nats.SubscribeSync(request.Reply)
	if err != nil {
		return nil, err
	}
	defer func() { _ = answers.Unsubscribe() }() // It fails only once the connection is closed.
	if err := c.nats.PublishMsg(request); err != nil {
		return nil, err
	}
	for {
		waiting, cancel := context.WithTimeout(ctx, silence)
		answer, err := answers.NextMsgWithContext(waiting)
		if cancel(); err != nil || answer.Header.Get(workingHeader) == "" {
			return answer, err
		}
	}
}

func (asking) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, errors.New("streams do not run over NATS")
}

// Answer serves one asker over NATS with the gRPC services that register adds, behind guard.
// It takes no more requests once ctx ends, and Close waits for those that it has.
func (c *Conn) Answer(ctx context.Context, asker reach.Name, guard grpc.UnaryServerInterceptor, register func(grpc.ServiceRegistrar)) error {
	served := &answering{Conn: c, asker: asker, guard: guard, methods: map[string]method{}}
	register(served)
	slots := make(chan struct{}, maxAnswering)
	lasting := context.WithoutCancel(ctx)
	subscription, err := c.nats.QueueSubscribe(reach.AskPrefix(asker, c.self)+".>", string(c.self), func(request *nats.Msg) {
		if request.Reply == "" {
			return // Nobody waits, as when doctor tries the subject.
		}
		// NATS does not check reply subjects, so an asker could have us publish where it may not.
		if !strings.HasPrefix(request.Reply, reach.InboxPrefix(asker)+".") {
			c.log.Warn("request dropped: its reply subject is not the asker's inbox", "asker", asker)
			return
		}
		slots <- struct{}{}
		c.answering.Go(func() {
			defer func() { <-slots }()
			if err := served.answer(lasting, request); err != nil {
				c.log.Warn("answer not sent", "asker", asker, "error", err)
			}
		})
	})
	if err != nil {
		return err
	}
	drained := subscription.StatusChanged(nats.SubscriptionClosed)
	c.answering.Go(func() {
		select {
		case <-ctx.Done():
		case <-c.closing:
		}
		if c.nats.IsConnected() && subscription.Drain() == nil {
			<-drained
		}
	})
	return nil
}

type method struct {
	server  any
	handler grpc.MethodHandler
}

type answering struct {
	*Conn
	asker   reach.Name
	guard   grpc.UnaryServerInterceptor
	methods map[string]method
}

func (a *answering) RegisterService(service *grpc.ServiceDesc, server any) {
	for _, m := range service.Methods {
		a.methods[Subject(a.asker, a.self, "/"+service.ServiceName+"/"+m.MethodName)] = method{server, m.Handler}
	}
}

func (a *answering) answer(ctx context.Context, request *nats.Msg) error {
	answer, answered := new(nats.Msg), make(chan struct{})
	defer close(answered)
	defer time.AfterFunc(workingPeriod, func() { showLife(request, answered) }).Stop()
	response, err := a.call(ctx, request)
	if err != nil {
		answer.Header, response = nats.Header{refusedHeader: {"true"}}, refusal.From(err).Proto()
	}
	if answer.Data, err = proto.Marshal(response.(proto.Message)); err != nil {
		return err
	}
	return request.RespondMsg(answer)
}

func showLife(request *nats.Msg, until <-chan struct{}) {
	for {
		_ = request.RespondMsg(&nats.Msg{Header: nats.Header{workingHeader: {"true"}}}) // The answer's own failure is logged.
		select {
		case <-until:
			return
		case <-time.After(workingPeriod):
		}
	}
}

func (a *answering) call(ctx context.Context, request *nats.Msg) (any, error) {
	m, ok := a.methods[request.Subject]
	if !ok {
		return nil, refusal.New(refusal.Forbidden, "", "%s may not ask %s for that.", a.asker, a.self)
	}
	ctx, cancel := context.WithTimeout(ctx, patience(a.self))
	defer cancel()
	ctx = metadata.NewIncomingContext(ctx, metadata.Pairs(
		ticket.Header, request.Header.Get(ticket.Header), ticket.KeyHeader, request.Header.Get(ticket.KeyHeader),
		requestid.Key, request.Header.Get(requestid.Key)))
	return m.handler(m.server, ctx, func(into any) error { return proto.Unmarshal(request.Data, into.(proto.Message)) }, a.guard)
}

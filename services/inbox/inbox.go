// Package inbox is inbox-svc, which reads LinkedIn's notification mail for responder-svc, and tests a mailbox for queue-svc.
//
// It trusts nothing in a mail but what LinkedIn signed, and nothing in a request but what was sealed
// to it. It holds the key that unseals mailbox passwords, and no database role or publishing credential.
// It can reach public addresses. It can answer those two services but ask nothing, so it has no
// route to a proposal tool.
package inbox

import (
	"context"
	"errors"
	"uuid"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/inbox/folder"
)

type inbox struct {
	pendrav1.UnimplementedMailScanServiceServer
	pendrav1.UnimplementedMailTestServiceServer

	addresses *netguard.Guard
	sealKey   []byte
	dnsServer string
}

// Run serves until ctx ends.
func Run(ctx context.Context, env service.Env) error {
	addresses, err := netguard.New(env.AllowHosts)
	if err != nil {
		return err
	}
	bus, err := broker.Connect(reach.Inbox, env)
	if err != nil {
		return err
	}
	defer bus.Close()

	own, guard := &inbox{addresses: addresses, sealKey: env.Secrets.SealKey, dnsServer: env.DKIMResolver}, env.AskerGuard(refusal.From)
	err = errors.Join(
		bus.Answer(ctx, reach.Responder, guard, func(r grpc.ServiceRegistrar) { pendrav1.RegisterMailScanServiceServer(r, own) }),
		bus.Answer(ctx, reach.Queue, guard, func(r grpc.ServiceRegistrar) {
			pendrav1.RegisterMailTestServiceServer(r, own)
			env.RegisterHealth(r)
		}))
	if err != nil {
		return err
	}
	return env.ServeRPC(ctx, guard, func(grpc.ServiceRegistrar) {}, bus.Ready)
}

func (i *inbox) TestMailbox(ctx context.Context, request *pendrav1.TestMailboxRequest) (*pendrav1.TestMailboxResponse, error) {
	opened, _, err := i.open(ctx, request.GetMailbox())
	if err != nil {
		return nil, err
	}
	opened.Close()
	return &pendrav1.TestMailboxResponse{}, nil
}

// open also gives the addresses to which LinkedIn may write.
func (i *inbox) open(ctx context.Context, box *pendrav1.SealedMailbox) (*folder.Folder, []string, error) {
	binding := seal.Binding{Team: uuid.MustParse(box.GetTeamId()), Purpose: seal.MailboxLogin(uuid.MustParse(box.GetAccountId())), Host: box.GetServer()}
	var login pendrav1.MailboxLogin
	if secret, err := seal.Open(i.sealKey, binding, box.GetLogin()); err != nil || proto.Unmarshal(secret, &login) != nil {
		return nil, nil, refusal.New(refusal.NotConfigured, "", "%s", say.F("The stored password is not for this mailbox. An owner must save the mailbox again."))
	}
	opened, err := folder.Open(ctx, i.addresses, folder.Login{
		Server: box.GetServer(), Username: login.GetUsername(), Password: login.GetPassword(), Folder: login.GetFolder(),
	})
	return opened, login.GetRecipients(), err
}

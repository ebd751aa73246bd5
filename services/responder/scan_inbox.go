package responder

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

const (
	scansAtOnce = 8
	// scanTime leaves room to answer before the gateway gives up.
	scanTime = 48 * time.Second
)

// place is somewhere that one account's comments are found.
type place struct {
	account tools.Account
	via     string
	scan    func(context.Context, tools.Account) (*pendrav1.InboxScan, error)
}

// ScanInbox reports each place's failure in its own row, so that one does not hide the others' comments.
func (r *responder) ScanInbox(ctx context.Context, request *pendrav1.ScanInboxRequest) (*pendrav1.ScanInboxResponse, error) {
	accounts, err := r.shared.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return nil, err
	}
	places, err := r.placesOf(accounts)
	if err != nil {
		return nil, err
	}
	if len(places) == 0 {
		return nil, r.nowhereToScan(accounts, request.Account != nil || ticket.CallerOf(ctx).IsLimited())
	}

	response := &pendrav1.ScanInboxResponse{Scans: make([]*pendrav1.InboxScan, len(places))}
	scanning, cancel := context.WithTimeout(ctx, scanTime)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(scansAtOnce)
	for i, p := range places {
		group.Go(func() error {
			scan, err := p.scan(scanning, p.account)
			if err != nil {
				scan = &pendrav1.InboxScan{Error: &database.Explain(err).Message}
			}
			scan.Account, scan.Via, response.Scans[i] = p.account.Name, p.via, scan
			return nil
		})
	}
	_ = group.Wait()
	for _, scan := range response.GetScans() {
		response.Added += scan.GetAdded()
	}
	waiting, err := r.db.ListComments(ctx, store.ListCommentsParams{
		AccountIds: accounts.IDs(), States: []string{comment.New}, BeforeTime: paging.Newest.Time, RowLimit: 1,
	})
	if len(waiting) > 0 {
		response.Waiting, _ = paging.Cap(int(waiting[0].Total))
	}
	return response, err
}

func (r *responder) placesOf(accounts tools.Scope) (places []place, err error) {
	for _, a := range accounts {
		rules, err := r.shared.Rules(a)
		if err != nil {
			return nil, err
		}
		if rules.Capabilities.Comments {
			places = append(places, place{a, comment.ViaAPI, r.askPlatform})
		}
		if a.HasMailbox {
			places = append(places, place{a, comment.ViaMail, r.readMail})
		}
	}
	return places, nil
}

func (r *responder) askPlatform(ctx context.Context, a tools.Account) (*pendrav1.InboxScan, error) {
	collected, err := r.collector.CollectComments(ctx, &pendrav1.CollectCommentsRequest{AccountId: a.ID.String()})
	return collected.GetScan(), err
}

func (r *responder) nowhereToScan(accounts tools.Scope, named bool) error {
	if named && len(accounts) == 1 {
		if rules, err := r.shared.Rules(accounts[0]); err == nil && !rules.MailsComments {
			return refusal.New(refusal.Unsupported, "account", "Pendra cannot read the comments of %s, on %s: capabilities.comments is false. get_account_profile says what is missing, if anything can be done.",
				accounts[0].Name, rules.Title)
		}
	}
	return refusal.New(refusal.NotConfigured, "account", "This connection has no account whose comments Pendra can read. Under Accounts in the panel, the person can connect "+
		"Bluesky, Mastodon, Threads or a LinkedIn Page, or give a LinkedIn account its mailbox.")
}

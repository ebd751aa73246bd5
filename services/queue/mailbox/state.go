package mailbox

import (
	"context"
	"errors"
	"strings"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// Box is a saved mailbox. The methods of a nil one describe an account that has none.
type Box struct {
	store.Mailbox
	// Skipped counts the mails of the last 30 days that may hold a comment which was not taken.
	Skipped []store.ListSkippedMailRow
}

// Get gives nil if the account has no mailbox.
func (b *Boxes) Get(ctx context.Context, a store.Account) (*Box, error) {
	box, err := find(ctx, b.DB.Queries, a)
	if box != nil {
		box.Skipped, err = b.DB.ListSkippedMail(ctx, a.ID)
	}
	return box, err
}

func find(ctx context.Context, q *store.Queries, a store.Account) (*Box, error) {
	row, err := q.GetMailbox(ctx, store.GetMailboxParams{TeamID: a.TeamID, AccountID: a.ID})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &Box{Mailbox: row}, nil
}

// Why says why the latest scan failed, if it did.
func (b *Box) Why() say.Phrase { return say.Received(b.ProblemPhrase, b.Problem) }

// Form is what a person would type for it, less the password.
func (b *Box) Form() Form {
	if b == nil {
		return Form{}
	}
	form := Form{Address: b.Address, Folder: b.Folder, Username: b.Username, Aliases: strings.Join(b.Aliases, ", ")}
	// A server that follows from the address is left to follow the next one too.
	if b.Server != serverOf(b.Address) {
		form.Server = b.Server
	}
	return form
}

// Version leaves out the password, which no form shows.
func (b *Box) Version() typed.Version {
	if b == nil {
		return setting{}.version()
	}
	return setting{address: b.Address, server: b.Server, folder: b.Folder, username: b.Username, aliases: b.Aliases}.version()
}

// State is how one mailbox is doing.
type State struct {
	AccountID uuid.UUID
	Account   string
	// ScannedAt is that of the latest scan that worked.
	ScannedAt *time.Time
	Problem   say.Phrase
	// Unknown counts the mails in a form that Pendra cannot read, and Refused those with a bad signature or another recipient.
	Unknown, Refused int
}

// States lists a team's mailboxes by their accounts' names.
func (b *Boxes) States(ctx context.Context, team uuid.UUID) (states []State, err error) {
	rows, err := b.DB.ListMailboxStates(ctx, team)
	for _, row := range rows {
		states = append(states, State{
			AccountID: row.AccountID, Account: row.Name, ScannedAt: row.ScannedAt, Problem: say.Received(row.ProblemPhrase, row.Problem),
			Unknown: int(row.Unknown), Refused: int(row.Refused),
		})
	}
	return states, err
}

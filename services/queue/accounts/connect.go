package accounts

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/store"
)

// ConsentPath is where a platform sends the person back to, below the panel's address.
const ConsentPath = "/accounts/consent"

const connectTimeout = 30 * time.Second

// consent is what waits while the person is at the platform's consent page.
type consent struct {
	Form
	Verifier string `json:"verifier"`
}

// RedirectURL is the address that the person gives their app on the platform.
func (b *Book) RedirectURL() string { return b.PanelURL + ConsentPath }

// CanUse says whether a way works at the panel's address.
func (b *Book) CanUse(way delivery.Way) bool {
	return !way.NeedsHTTPS || strings.HasPrefix(b.PanelURL, "https:")
}

// Connect checks credentials with the platform and stores them sealed. For an
// OAuth way it gives the consent page instead, and Consented does the rest.
func (b *Book) Connect(ctx context.Context, by store.Actor, id uuid.UUID, form Form) (consentPage string, err error) {
	a, err := b.Get(ctx, by.Team, id)
	if err != nil {
		return "", err
	}
	way, err := findWay(a, form.Way)
	if err != nil {
		return "", err
	}
	if !b.CanUse(way) {
		return "", refusal.New(refusal.Unsupported, "", "This way needs the panel at an https address, set in PENDRA_PANEL_URL.")
	}
	_, earlierForm, secret, err := b.earlier(ctx, a)
	if err != nil {
		return "", err
	}
	if form, err = form.tidied(way, earlierForm); err != nil {
		return "", err
	}
	application := delivery.Application{Answers: form.Answers, Earlier: secret}
	if way.Authorize == nil {
		return "", b.connect(ctx, by, a, way, application, form.withoutSecrets(way))
	}

	application.RedirectURL, application.State, application.Verifier = b.RedirectURL(), token.New(), token.New()+token.New()
	if consentPage, err = way.Authorize(application); err != nil {
		return "", explainFailure(err)
	}
	sealed, err := b.sealJSON(a, consent{form, application.Verifier})
	if err != nil {
		return "", err
	}
	return consentPage, b.DB.CreateConsent(ctx, store.CreateConsentParams{
		StateHash: token.Hash(application.State), TeamID: by.Team, MemberID: by.Member, AccountID: id, Sealed: sealed,
	})
}

// Consented takes the platform's answer, once, from the member who asked. denial is the platform's reason if there is no code.
// It gives the account even with an error, if that is known.
func (b *Book) Consented(ctx context.Context, by store.Actor, state, code, denial string) (uuid.UUID, error) {
	row, err := b.DB.TakeConsent(ctx, store.TakeConsentParams{StateHash: token.Hash(state), MemberID: by.Member})
	if errors.Is(err, pgx.ErrNoRows) {
		return uuid.Nil(), refusal.New(refusal.NotFound, "", "That sign-in was already used, or began over an hour ago. Start again from the account's page.")
	} else if err != nil {
		return uuid.Nil(), err
	}
	if code == "" {
		return row.AccountID, refusal.New(refusal.UpstreamFailed, "", "The platform gave no consent, so nothing was changed. It said: %.300q.", denial)
	}
	a, err := b.Get(ctx, by.Team, row.AccountID)
	var asked consent
	if err == nil {
		err = b.unsealJSON(a, row.Sealed, &asked)
	}
	if err != nil {
		return row.AccountID, err
	}
	way, wayErr := findWay(a, asked.Way)
	_, _, secret, err := b.earlier(ctx, a)
	if err := errors.Join(wayErr, err); err != nil {
		return a.ID, err
	}
	return a.ID, b.connect(ctx, by, a, way, delivery.Application{
		Answers: asked.Answers, Earlier: secret, RedirectURL: b.RedirectURL(), State: state, Verifier: asked.Verifier, Code: code,
	}, asked.Form)
}

func (b *Book) connect(ctx context.Context, by store.Actor, a store.Account, way delivery.Way, application delivery.Application, kept Form) error {
	checking, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	connection, err := way.Connect(checking, b.Env, application)
	if err != nil {
		return explainFailure(err)
	}
	v := vault{b, a}
	row := store.PutAccountSecretParams{AccountID: a.ID, TeamID: a.TeamID, Identity: connection.Identity, Host: connection.Host}
	row.RenewAt, row.ExpiresAt = v.lifetime(connection.Secret)
	var sealErr, formErr error
	row.Sealed, sealErr = seal.Seal(b.SealTo, v.binding(connection.Host), connection.Secret)
	row.SealedForm, formErr = b.sealJSON(a, kept)
	terms, err := json.Marshal(connection.Terms)
	if err := errors.Join(sealErr, formErr, err); err != nil {
		return err
	}
	handle := prose.Storable(connection.Handle)
	return b.change(ctx, by, a.ID, "connect_account", handle, func(q *store.Queries, a *store.Account) error {
		a.Connection, a.Identity, a.Handle, a.Terms = account.Active, connection.Identity, handle, terms
		// Reconnecting is how a person mends most of what Pendra pauses for.
		if a.Connections++; !a.PauseReason.IsZero() {
			a.Paused, a.PauseReason = false, say.Phrase{}
		}
		return q.PutAccountSecret(ctx, row)
	})
}

func explainFailure(err error) error {
	if failure, ok := errors.AsType[*delivery.Failure](err); ok {
		return refusal.New(refusal.UpstreamFailed, "", "%s", failure.Message)
	}
	return err
}

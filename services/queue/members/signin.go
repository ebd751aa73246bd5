package members

import (
	"context"
	"errors"
	"strings"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/unicode/norm"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/internal/token"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/typed"
)

// SignInLifetime is how long a sign-in lasts.
const SignInLifetime = 30 * 24 * time.Hour

// Member is a person who is signed in.
type Member struct {
	store.Actor
	Preferences
	SignInID           uuid.UUID
	Username, TeamName string
	// Owner says that they may change settings, besides reviewing.
	Owner    bool
	TimeZone *time.Location
	// UndoDelay is how long an approved post waits before it is sent.
	UndoDelay time.Duration
	// LateLimit is how late a post may be and still go out.
	LateLimit time.Duration
	// MovedAt is set if the instance has moved away.
	MovedAt   *time.Time
	proofHash []byte
}

// ErrSignedOut says that a cookie belongs to no sign-in.
var ErrSignedOut = errors.New("not signed in")

// SignedIn finds the member behind a cookie.
func (r *Roster) SignedIn(ctx context.Context, cookie string) (Member, error) {
	row, err := r.db.GetSignIn(ctx, token.Hash(cookie))
	if errors.Is(err, pgx.ErrNoRows) {
		return Member{}, ErrSignedOut
	} else if err != nil {
		return Member{}, err
	}
	zone, err := timezone.Load(row.TimeZone)
	return Member{
		Team: row.TeamID, Member: row.ID, Via: store.ViaPanel,
		Username: *row.Username, TeamName: row.TeamName, Owner: row.Role == Owner,
		Preferences: Preferences{say.Language(row.Language), Theme(row.Theme)}, SignInID: row.SignInID, proofHash: row.ProofHash, MovedAt: row.MovedAt,
		TimeZone: zone, UndoDelay: time.Duration(row.UndoSeconds) * time.Second, LateLimit: time.Duration(row.LateSeconds) * time.Second,
	}, err
}

// Attempt is what a person gives to sign in.
type Attempt struct {
	Username, Password string
	Browser            Browser
}

// Admission has the values of two cookies: the sign-in, and the token by which the browser is known afterwards.
type Admission struct{ SignIn, Browser string }

// SignIn checks a password.
func (r *Roster) SignIn(ctx context.Context, given Attempt) (admitted Admission, err error) {
	wrong := refusal.New(refusal.Forbidden, "password", "The name or password is wrong. After five tries, wait a minute before the next.")
	err = r.verify(ctx, given, wrong, func(q *store.Queries, member store.Actor) error {
		admitted, err = admit(ctx, q, member, given.Browser, "sign_in")
		return err
	})
	return admitted, err
}

// SignOut ends one sign-in.
func (r *Roster) SignOut(ctx context.Context, cookie string) error {
	return r.db.DeleteSignIn(ctx, token.Hash(cookie))
}

// SignOutAt ends the actor's sign-ins whose cookies a browser would send to a host.
func (r *Roster) SignOutAt(ctx context.Context, by store.Actor, host string) error {
	return r.db.DeleteSignInsAt(ctx, store.DeleteSignInsAtParams{MemberID: by.Member, Host: host})
}

func admit(ctx context.Context, q *store.Queries, member store.Actor, browser Browser, action string) (Admission, error) {
	admitted := Admission{SignIn: token.New(), Browser: token.New()}
	err := q.CreateSignIn(ctx, store.CreateSignInParams{
		TokenHash: token.Hash(admitted.SignIn), TeamID: member.Team, MemberID: member.Member,
		ExpiresAt: time.Now().Add(SignInLifetime), Browser: browser.describe(), Host: browser.Host, ProofHash: browser.proofHash(),
	})
	if err != nil {
		return Admission{}, err
	}
	err = q.RememberBrowser(ctx, store.RememberBrowserParams{
		TokenHash: token.Hash(admitted.Browser), LastHash: token.Hash(browser.Token), TeamID: member.Team, MemberID: member.Member,
	})
	if err != nil {
		return Admission{}, err
	}
	return admitted, q.Audit(ctx, member, action, member.Member, browser.describe())
}

const maxNameLength = 100

func spellUsername(input string) (string, error) {
	name, err := typed.Name("username", say.Later("The name"), input, maxNameLength)
	return foldName(name), err
}

var turkishI = strings.NewReplacer("İ", "i", "ı", "i")

// foldName ignores spacing and letter case, on a Turkish keyboard too. It keeps the accents, since the result is shown.
func foldName(name string) string {
	return strings.ToLower(turkishI.Replace(norm.NFC.String(strings.Join(strings.Fields(name), " "))))
}

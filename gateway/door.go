package gateway

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"
	"uuid"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/singleflight"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/gateway/store"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/token"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

const (
	// trustFor is how long a checked credential is taken on trust, so how long a revoked key can still read.
	trustFor = 500 * time.Millisecond
	// A ticket is handed out for ticketUse, and then lasts long enough for the slowest call.
	ticketUse      = 30 * time.Second
	ticketLifetime = ticketUse + outsideCallTimeout + 10*time.Second
	checkTimeout   = 8 * time.Second
)

// presented is what a request's headers say.
type presented struct{ key, role, account string }

// grant is what a credential and headers together allow.
type grant struct {
	credential store.GetCredentialRow
	role       role.Role
	// accounts is nil for all of the team's. lock is zero unless a header narrowed them to one.
	accounts []uuid.UUID
	lock     uuid.UUID
}

// context identifies who opened a record, for the reviewer's "drew on".
func (g grant) context() uuid.UUID {
	if g.credential.RunID != nil {
		return *g.credential.RunID
	}
	sum := sha256.Sum256(slices.Concat(g.credential.ID[:], g.lock[:], []byte(role.Name(g.role))))
	return uuid.UUID(sum[:16])
}

// connection is a grant with its ticket. It is never changed once made.
type connection struct {
	grant
	ticket            string
	checked, ticketed time.Time
}

// ticketIsFresh goes by the wall clock, as the ticket's expiry does. The monotonic one stops while a laptop sleeps.
func (c *connection) ticketIsFresh() bool { return time.Since(c.ticketed.Round(0)) < ticketUse }

// denial is a refusal of the whole request. holder is nil unless the key is a known one.
type denial struct {
	status  int
	refusal *refusal.Error
	holder  *store.GetCredentialRow
}

func (d *denial) Error() string { return d.refusal.Message }

// door turns credentials into tickets.
type door struct {
	db  *store.Queries
	key ed25519.PrivateKey
	// audience is the address for which an access token must have been issued.
	audience string
	known    *lru.Cache[string, *connection]
	checking singleflight.Group
}

func newDoor(db *store.Queries, key ed25519.PrivateKey, audience string) *door {
	known, _ := lru.New[string, *connection](4096) // It fails only for a size below one.
	return &door{db: db, key: key, audience: audience, known: known}
}

func (d *door) open(ctx context.Context, p presented) (*connection, error) {
	hash := token.Hash(p.key)
	id := string(hash) + strings.ToLower(p.role) + "\n" + p.account
	earlier, _ := d.known.Get(id)
	if earlier != nil && time.Since(earlier.checked) < trustFor && earlier.ticketIsFresh() {
		return earlier, nil
	}
	opened, err, _ := d.checking.Do(id, func() (any, error) {
		// Others may be waiting for this check, so it outlives its own request.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkTimeout)
		defer cancel()
		conn := &connection{checked: time.Now()}
		var err error
		if conn.grant, err = d.check(ctx, p, hash); err != nil {
			return nil, err
		}
		if earlier != nil && earlier.ticketIsFresh() && reflect.DeepEqual(earlier.grant, conn.grant) {
			conn.ticket, conn.ticketed = earlier.ticket, earlier.ticketed
		} else if err := d.issueTicket(ctx, conn); err != nil {
			return nil, err
		}
		d.known.Add(id, conn)
		return conn, nil
	})
	conn, _ := opened.(*connection)
	return conn, err
}

func (d *door) check(ctx context.Context, p presented, hash []byte) (grant, error) {
	credential, err := d.findCredential(ctx, p.key, hash)
	if err != nil {
		return grant{}, err
	}
	granted := grant{credential: credential, accounts: credential.AccountIds}
	var refused *refusal.Error
	if granted.role, refused = pickRole(credential.Roles, p.role); refused != nil {
		return grant{}, &denial{http.StatusForbidden, refused, &credential}
	}
	// Scout has no accounts, and must not be able to test for their names.
	if granted.role == role.Scout {
		granted.accounts = []uuid.UUID{}
	} else if p.account != "" {
		usable, err := d.db.ListAccountNames(ctx, store.ListAccountNamesParams{TeamID: credential.TeamID, AccountIds: credential.AccountIds})
		if err != nil {
			return grant{}, err
		}
		if granted.lock, refused = pickAccount(usable, p.account); refused != nil {
			return grant{}, &denial{http.StatusForbidden, refused, &credential}
		}
		granted.accounts = []uuid.UUID{granted.lock}
	}
	return granted, nil
}

func (d *door) findCredential(ctx context.Context, key string, hash []byte) (store.GetCredentialRow, error) {
	unauthorized := func(holder *store.GetCredentialRow, message string) (store.GetCredentialRow, error) {
		return store.GetCredentialRow{}, &denial{http.StatusUnauthorized, refusal.New(refusal.Forbidden, keyHeader, "%s", message), holder}
	}
	switch {
	case key == "":
		return unauthorized(nil, "No key was sent. Send one as Authorization: Bearer, or in X-Pendra-Mcp-Key. If the client takes it from PENDRA_MCP_KEY or PENDRA_SCOUT_KEY, that variable is empty. Keys come from the panel or `pendra key create`. A client that takes no key can sign in by OAuth.")
	case strings.HasPrefix(key, "$"):
		return unauthorized(nil, "The client sent a variable's name instead of a key, so that variable is not set. Set it (PENDRA_MCP_KEY or PENDRA_SCOUT_KEY) and start the client again.")
	case strings.HasPrefix(key, token.AccessPrefix):
		return d.findGranted(ctx, hash)
	}
	credential, err := d.db.GetCredential(ctx, store.GetCredentialParams{SecretHash: hash})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return unauthorized(nil, "This key is not known here. Check that it was copied whole, or make a new one in the panel.")
	case err == nil && credential.RevokedAt != nil:
		return unauthorized(&credential, "This key was revoked. Make a new one in the panel.")
	case err == nil && credential.ExpiresAt != nil && credential.ExpiresAt.Before(time.Now()):
		return unauthorized(&credential, "This key has expired. Make a new one in the panel.")
	}
	return credential, err
}

func pickRole(held []string, header string) (role.Role, *refusal.Error) {
	if header == "" && len(held) == 1 {
		header = held[0]
	}
	picked, ok := role.Parse(header)
	switch {
	case header == "":
		return 0, refusal.New(refusal.InvalidParameter, roleHeader, "This key has several roles. Name one in %s: %s.", roleHeader, refusal.Listing(held))
	case !ok:
		return 0, refusal.New(refusal.InvalidParameter, roleHeader, "%.40q is not a role. This key's roles are: %s.", header, refusal.Listing(held))
	case !slices.Contains(held, role.Name(picked)):
		return 0, refusal.New(refusal.Forbidden, roleHeader, "This key cannot act as %s. Its roles are: %s.", role.Name(picked), refusal.Listing(held))
	}
	return picked, nil
}

func pickAccount(usable []store.ListAccountNamesRow, header string) (uuid.UUID, *refusal.Error) {
	var names []string
	for _, a := range usable {
		if a.Name == header || a.ID.String() == header {
			return a.ID, nil
		}
		names = append(names, a.Name)
	}
	return uuid.Nil(), refusal.New(refusal.Forbidden, accountHeader, "This key has no account %.40q. Its accounts are: %s.", header, refusal.Listing(names))
}

// issueTicket stores the ticket before signing it: the write functions read the caller from that row.
func (d *door) issueTicket(ctx context.Context, conn *connection) (err error) {
	conn.ticketed = time.Now()
	held := conn.credential
	row := store.CreateTicketParams{
		ID: uuid.New(), TeamID: held.TeamID, MemberID: held.MemberID, CredentialID: held.ID, Role: role.Name(conn.role),
		AccountIds: conn.accounts, RunID: held.RunID, ContextID: conn.context(), ExpiresAt: conn.ticketed.Add(ticketLifetime),
	}
	if err := d.db.CreateTicket(ctx, row); err != nil {
		return err
	}
	accountIDs := make([]string, len(conn.accounts))
	for i, id := range conn.accounts {
		accountIDs[i] = id.String()
	}
	conn.ticket, err = ticket.Sign(d.key, &pendrav1.Ticket{
		Id: row.ID.String(), TeamId: held.TeamID.String(), MemberId: held.MemberID.String(), Role: conn.role,
		AllAccounts: conn.accounts == nil, AccountIds: accountIDs,
		TimeZone: held.TimeZone, ExpiresAt: timestamppb.New(row.ExpiresAt),
	})
	return err
}

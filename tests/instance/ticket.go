package instance

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Ticket does what the gateway does for one of the team's keys, so that a test can call
// a service directly. alter, if given, sees the claims before they are signed.
func (team *Team) Ticket(t testing.TB, as role.Role, alter func(*pendrav1.Ticket)) string {
	t.Helper()
	gateway, err := team.Instance.Secrets().Load(reach.Gateway)
	if err != nil {
		t.Fatal(err)
	}
	claims := &pendrav1.Ticket{Role: as, AllAccounts: true, TimeZone: "UTC", ExpiresAt: timestamppb.New(time.Now().Add(time.Hour))}
	db := team.Instance.DB(t)
	defer db.Close()
	err = db.QueryRow(t.Context(), `
		INSERT INTO tickets (team_id, member_id, credential_id, role, context_id, expires_at)
		SELECT c.team_id, c.member_id, c.id, $2, c.id, now() + interval '1 hour'
		FROM credentials c JOIN teams t ON t.id = c.team_id WHERE t.name = $1 AND c.revoked_at IS NULL LIMIT 1
		RETURNING id::text, team_id::text, member_id::text`, team.Name, role.Name(as)).Scan(&claims.Id, &claims.TeamId, &claims.MemberId)
	if err != nil {
		t.Fatalf("make a ticket (the team needs a key): %v", err)
	}
	if alter != nil {
		alter(claims)
	}
	signed, err := ticket.Sign(gateway.TicketKey, claims)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

package gateway

import (
	"context"
	"log/slog"
	"time"

	"github.com/pendra/pendra/gateway/store"
	"github.com/pendra/pendra/internal/refusal"
)

const (
	// auditDelay is how long rows gather before they are written, so how much a crash can lose.
	auditDelay   = 200 * time.Millisecond
	auditBacklog = 8192
)

// auditLog writes the rows for reads and refusals, in batches. While the database
// is away they wait, and once the backlog is full, calls wait too.
type auditLog struct {
	db            *store.Queries
	log           *slog.Logger
	rows          chan store.AppendAuditParams
	closing, done chan struct{}
}

func startAuditLog(db *store.Queries, log *slog.Logger) *auditLog {
	a := &auditLog{db, log, make(chan store.AppendAuditParams, auditBacklog), make(chan struct{}), make(chan struct{})}
	go a.run()
	return a
}

// auditRow leaves out arguments and messages, which may hold a caller's text.
func auditRow(holder *store.GetCredentialRow, as, action string, refused *refusal.Error) store.AppendAuditParams {
	row := store.AppendAuditParams{
		TeamID: holder.TeamID, At: time.Now(), MemberID: &holder.MemberID, CredentialID: &holder.ID,
		Role: as, Action: action, Outcome: "ok",
	}
	if refused != nil {
		row.Outcome = refusal.Name(refused.Code)
	}
	return row
}

func (a *auditLog) add(ctx context.Context, row store.AppendAuditParams) {
	// A caller that has hung up is still logged if there is room.
	select {
	case a.rows <- row:
		return
	default:
	}
	select {
	case a.rows <- row:
	case <-ctx.Done():
		a.log.ErrorContext(ctx, "audit row lost: the backlog is full", "action", row.Action)
	}
}

func (a *auditLog) close() {
	close(a.closing)
	<-a.done
}

func (a *auditLog) run() {
	defer close(a.done)
	var batch []store.AppendAuditParams
	for closing := false; !closing; {
		if len(batch) == 0 {
			select {
			case row := <-a.rows:
				batch = append(batch, row)
			case <-a.closing:
			}
		}
		select {
		case <-time.After(auditDelay):
		case <-a.closing:
			closing = true
		}
		for len(a.rows) > 0 && (closing || len(batch) < auditBacklog) {
			batch = append(batch, <-a.rows)
		}
		if len(batch) > 0 && a.write(batch) {
			batch = nil
		}
	}
}

func (a *auditLog) write(batch []store.AppendAuditParams) bool {
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	_, err := a.db.AppendAudit(ctx, batch)
	if err != nil {
		a.log.Error("audit rows are not written yet", "rows", len(batch), "error", err)
		select {
		case <-time.After(2 * time.Second):
		case <-a.closing:
		}
	}
	return err == nil
}

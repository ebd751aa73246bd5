package responder

import (
	"context"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

// ProposeCommentReply checks the text here. Whether the comment is still open is for open_reply, which can tell a repeat.
func (r *responder) ProposeCommentReply(ctx context.Context, request *pendrav1.ProposeCommentReplyRequest) (*pendrav1.ProposeCommentReplyResponse, error) {
	row, a, err := r.find(ctx, request.GetCommentId())
	if err != nil {
		return nil, err
	}
	rules, err := r.shared.Rules(a)
	if err != nil {
		return nil, err
	}
	answered := row.Comment
	reply := proposal.Reply(answered.Target, answered.Visibility, request.GetText())
	if err := proposal.Check(reply.Under(rules), reply); err != nil {
		return nil, err
	}
	caller, note := ticket.CallerOf(ctx), prose.Tidy(request.GetNote())
	write, err := caller.Identify(&pendrav1.ProposeCommentReplyRequest{CommentId: answered.ID.String(), Text: reply.Parts[0], Note: &note})
	if err != nil {
		return nil, err
	}
	opened, err := r.db.OpenReply(ctx, store.OpenReplyParams{
		TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint, MaxPending: r.settings.MaxPending,
		CommentID: answered.ID, Text: reply.Parts[0], Note: note,
	})
	if err != nil {
		return nil, err
	}
	id := opened.ID.String()
	if opened.Applied {
		r.bus.Emit(reach.ProposalOpened, &pendrav1.ProposalOpened{TeamId: caller.Team.String(), ProposalId: id})
	}
	return &pendrav1.ProposeCommentReplyResponse{
		Applied: opened.Applied, ProposalId: id, State: opened.State, Account: a.Name, ApprovalUrl: r.settings.ApprovalURL(id),
	}, nil
}

func (r *responder) FlagComment(ctx context.Context, request *pendrav1.FlagCommentRequest) (*pendrav1.FlagCommentResponse, error) {
	caller, id, reason := ticket.CallerOf(ctx), uuid.MustParse(request.GetCommentId()), prose.Tidy(request.GetReason())
	if reason == "" {
		return nil, refusal.New(refusal.InvalidParameter, "reason", "reason is blank. Say why the person should see the comment.")
	}
	write, err := caller.Identify(&pendrav1.FlagCommentRequest{CommentId: id.String(), Reason: reason})
	if err != nil {
		return nil, err
	}
	flagged, err := r.db.FlagComment(ctx, store.FlagCommentParams{
		TicketID: caller.ID, ClientKey: write.ClientKey, Fingerprint: write.Fingerprint, CommentID: id, Reason: reason,
	})
	if err == nil && flagged.Applied {
		r.bus.Emit(reach.CommentFlagged, &pendrav1.CommentFlagged{TeamId: caller.Team.String()})
	}
	return &pendrav1.FlagCommentResponse{Applied: flagged.Applied, CommentId: id.String(), State: flagged.State}, err
}

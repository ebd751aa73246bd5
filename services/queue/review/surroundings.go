package review

import (
	"context"
	"errors"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/services/queue/comments"
	"github.com/pendra/pendra/services/queue/store"
)

// surroundings are the rows that some proposals name, by id.
type surroundings struct {
	accounts      map[uuid.UUID]store.Account
	findings      map[uuid.UUID]store.GetFindingsRow
	drafts        map[uuid.UUID]store.GetDraftOriginsRow
	answered      map[uuid.UUID]comments.Comment
	comments      map[uuid.UUID]store.GetCommentExcerptsRow
	announced     map[uuid.UUID]store.GetArticleTitlesRow
	announcements []store.ListAnnouncementsRow
}

func surroundingsOf(ctx context.Context, q *store.Queries, team uuid.UUID, rows []store.GetProposalsRow) (s surroundings, err error) {
	var accounts, findings, drafts, answered, opened, announced, articles []uuid.UUID
	for _, row := range rows {
		p := row.Proposal
		if p.AccountID != nil {
			accounts = append(accounts, *p.AccountID)
		}
		if p.ArticleID != nil && p.Kind == proposal.KindPost {
			announced = append(announced, *p.ArticleID)
		} else if p.ArticleID != nil {
			articles = append(articles, *p.ArticleID)
		}
		if p.RunID != nil {
			drafts = append(drafts, p.DrewOn...)
		}
		// A connection has one role, so it opens either findings or comments.
		if p.CommentID == nil {
			findings = append(findings, p.DrewOn...)
		} else {
			answered, opened = append(answered, *p.CommentID), append(opened, p.DrewOn...)
		}
	}
	var failures [7]error
	s.accounts, failures[0] = byID(accounts, func(a store.Account) uuid.UUID { return a.ID }, func() ([]store.Account, error) {
		return q.GetAccounts(ctx, accounts)
	})
	s.findings, failures[1] = byID(findings, func(f store.GetFindingsRow) uuid.UUID { return f.ID }, func() ([]store.GetFindingsRow, error) {
		return q.GetFindings(ctx, store.GetFindingsParams{TeamID: team, Ids: findings})
	})
	s.answered, failures[2] = byID(answered, func(c comments.Comment) uuid.UUID { return c.ID }, func() ([]comments.Comment, error) {
		return comments.Load(ctx, q, team, answered...)
	})
	s.comments, failures[3] = byID(opened, func(c store.GetCommentExcerptsRow) uuid.UUID { return c.ID }, func() ([]store.GetCommentExcerptsRow, error) {
		return q.GetCommentExcerpts(ctx, store.GetCommentExcerptsParams{TeamID: team, Ids: opened})
	})
	s.announced, failures[4] = byID(announced, func(a store.GetArticleTitlesRow) uuid.UUID { return a.ID }, func() ([]store.GetArticleTitlesRow, error) {
		return q.GetArticleTitles(ctx, announced)
	})
	if len(articles) > 0 {
		s.announcements, failures[5] = q.ListAnnouncements(ctx, articles)
	}
	s.drafts, failures[6] = byID(drafts, func(d store.GetDraftOriginsRow) uuid.UUID { return d.ID }, func() ([]store.GetDraftOriginsRow, error) {
		return q.GetDraftOrigins(ctx, store.GetDraftOriginsParams{TeamID: team, Ids: drafts})
	})
	return s, errors.Join(failures[:]...)
}

// byID calls get only if some rows are wanted.
func byID[Row any](wanted []uuid.UUID, id func(Row) uuid.UUID, get func() ([]Row, error)) (map[uuid.UUID]Row, error) {
	if len(wanted) == 0 {
		return map[uuid.UUID]Row{}, nil
	}
	rows, err := get()
	found := make(map[uuid.UUID]Row, len(rows))
	for _, row := range rows {
		found[id(row)] = row
	}
	return found, err
}

func (s surroundings) addTo(p *Proposal) {
	if p.ArticleID != nil && p.Kind == proposal.KindPost {
		p.Announced = s.announced[*p.ArticleID]
	} else if p.ArticleID != nil {
		p.Announcements = slices.DeleteFunc(slices.Clone(s.announcements), func(post store.ListAnnouncementsRow) bool { return post.ArticleID != *p.ArticleID })
	}
	for _, id := range p.DrewOn {
		if finding, ok := s.findings[id]; ok {
			p.Findings = append(p.Findings, finding)
		} else if draft, ok := s.drafts[id]; ok {
			p.Drafts = append(p.Drafts, draft)
		} else if c, ok := s.answered[id]; ok && p.CommentID != nil && id == *p.CommentID {
			p.Answered = &c
		} else if excerpt, ok := s.comments[id]; ok {
			p.Comments = append(p.Comments, excerpt)
		}
	}
}

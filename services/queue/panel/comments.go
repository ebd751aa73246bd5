package panel

import (
	"cmp"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/comments"
	"github.com/pendra/pendra/services/queue/mailbox"
	"github.com/pendra/pendra/services/queue/store"
)

var commentTabs = []tab{
	{"flagged", say.Later("Flagged"), "bad", []string{comment.Flagged},
		say.Later("Nothing is flagged"), say.Later("An agent flags a comment that is heated or hurtful, or that only you can answer.")},
	{"new", say.Later("New|#comment"), "", []string{comment.New},
		say.Later("No new comments"), say.Later("Comments to your posts appear here. A Responder agent can draft the replies, or you can write one.")},
	{"replied", say.Later("With a reply"), "", []string{comment.Proposed, comment.Answered},
		say.Later("No replies yet"), say.Later("A comment is listed here once a reply to it is proposed.")},
	{"left", say.Later("Unanswered"), "", []string{comment.Rejected, comment.Dismissed, comment.Expired},
		say.Later("Nothing was left unanswered"), say.Later("A comment is listed here if you leave it, or reject its reply.")},
}

var commentTones = map[string]string{comment.Flagged: "bad", comment.Answered: "good"}

func commentPath(id uuid.UUID) string { return "/comments/" + id.String() }

// listening is one way in which an account's comments arrive, or could.
type listening struct {
	store.Account
	// Standing is set where the platform lists them.
	*comments.Standing
	// mailbox is set where they come by mail. With neither, the account could have a mailbox.
	mailbox *mailbox.State
}

type commentsView struct {
	tab      tab
	accounts []store.Account
	// account is the id of the one that was chosen, if any.
	account      string
	counts       map[string]int
	comments     []comments.Comment
	cursor, next string
	listening    []listening
}

func (c commentsView) address(of tab, cursor string) string {
	return withQuery(withQuery("/comments?tab="+of.name, "account", c.account), "cursor", cursor)
}

func (c commentsView) accountOf(said comments.Comment) store.Account {
	return c.accounts[slices.IndexFunc(c.accounts, func(a store.Account) bool { return a.ID == said.AccountID })]
}

func (p *panel) showComments(v *visit) (err error) {
	view := commentsView{cursor: v.query("cursor")}
	if view.accounts, err = p.Accounts.List(v.ctx(), v.Team); err != nil {
		return err
	}
	chosen, err := v.askedAccounts(view.accounts)
	if err != nil {
		return err
	}
	var ids []uuid.UUID
	for _, a := range chosen {
		if ids = append(ids, a.ID); v.query("account") != "" {
			view.account = a.ID.String()
		}
	}
	if view.counts, err = p.Comments.Counts(v.ctx(), ids); err != nil {
		return err
	}
	// With no tab named, what needs a person comes first.
	at := slices.IndexFunc(commentTabs, func(t tab) bool { return t.name == v.query("tab") })
	if at < 0 {
		at = 1 - min(view.counts[comment.Flagged], 1)
	}
	view.tab = commentTabs[at]
	if view.comments, view.next, err = p.Comments.List(v.ctx(), v.Team, ids, view.tab.states, view.cursor); err != nil {
		return err
	}
	if view.listening, err = p.listening(v, view.accounts); err != nil {
		return err
	}
	return v.show(commentsPage(v, view))
}

func (p *panel) listening(v *visit, accounts []store.Account) (found []listening, err error) {
	standings, err := p.Collector.Standings(v.ctx(), accounts...)
	if err != nil {
		return nil, err
	}
	boxes, err := p.Mailboxes.States(v.ctx(), v.Team)
	if err != nil {
		return nil, err
	}
	for _, a := range accounts {
		rules, err := p.Review.RulesOf(a)
		if err != nil {
			return nil, err
		}
		if rules.Capabilities.Comments {
			found = append(found, listening{Account: a, Standing: new(standings[a.ID])})
		}
		if at := slices.IndexFunc(boxes, func(box mailbox.State) bool { return box.AccountID == a.ID }); at >= 0 {
			found = append(found, listening{Account: a, mailbox: &boxes[at]})
		} else if mailbox.Suits(a) && !rules.Capabilities.Comments {
			found = append(found, listening{Account: a})
		}
	}
	return found, nil
}

func (p *panel) scanComments(v *visit) error {
	a, _, err := p.chosenAccount(v)
	if err != nil {
		return err
	}
	standing, err := p.Collector.Collect(v.ctx(), a)
	if err == nil && !standing.Problem.IsZero() {
		err = refusal.New(refusal.UpstreamFailed, "", "%s", standing.Problem)
	}
	return v.finish(err, "/comments?tab=new", commentsCollected)
}

func (p *panel) showComment(v *visit) error {
	found, a, err := p.Comments.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	rules, err := p.Review.RulesOf(a)
	if err != nil {
		return err
	}
	return v.show(commentPage(v, found, a, rules.ForReply()))
}

// writeReply goes on to the proposal, where the reply is seen as it will go out and still needs a decision.
func (p *panel) writeReply(v *visit) error {
	opened, err := p.Comments.Reply(v.ctx(), v.Actor, v.id(), v.posted("text"))
	return v.finish(err, withQuery(proposalPath(opened), "next", v.next()), replyWritten)
}

func (p *panel) dismissComment(v *visit) error {
	return v.finish(p.Comments.Dismiss(v.ctx(), v.Actor, v.id(), v.posted("state")), cmp.Or(v.next(), commentPath(v.id())), commentDismissed)
}

func (p *panel) reopenComment(v *visit) error {
	return v.finish(p.Comments.Reopen(v.ctx(), v.Actor, v.id(), v.posted("state")), cmp.Or(v.next(), commentPath(v.id())), commentReopened)
}

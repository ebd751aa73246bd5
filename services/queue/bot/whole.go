package bot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pendra/pendra/internal/account"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/stage"
	"github.com/pendra/pendra/services/queue/alarms"
	"github.com/pendra/pendra/services/queue/bot/letter"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/warnings"
)

const (
	warningSign = "⚠️ "
	mostSources = 10
)

// whole gives the messages of all that a person decides on. The last has room for the status.
func (c *chat) whole(ctx context.Context, p review.Proposal) ([]letter.Message, error) {
	l := letter.New(c.language)
	if hasReturned(p) {
		if err := c.writeReturn(ctx, l, p); err != nil {
			return nil, err
		}
	}
	c.writeFacts(l, p)
	l.Gap()
	c.writeOrigins(l, p)
	l.Gap()
	c.writeWarnings(l, p)
	if p.IsSuggestion() {
		c.writeSuggestion(l, p)
		return l.LeavingRoom(statusRoom), nil
	}
	if p.Article() != nil {
		c.writeArticle(l, p)
		return l.LeavingRoom(statusRoom), nil
	}
	if p.Answered != nil {
		c.writeConversation(l, p)
	}
	for part := range p.Parts {
		l.Gap()
		c.writePart(l, p, part)
	}
	return l.LeavingRoom(statusRoom), nil
}

// writeReturn raises the alarm, unless a person held the post back. The reason is quoted, since a platform's words can repeat a draft.
func (c *chat) writeReturn(ctx context.Context, l *letter.Letter, p review.Proposal) error {
	last, err := c.bots.DB.GetLastDecider(ctx, p.ID)
	reason := c.language.Say(p.StateReason)
	alarm := alarms.OfProposal(store.ListTroubledProposalsRow{State: p.State, Account: p.Account.Name})
	if p.State == proposal.Pending && last.Verdict == "undo" {
		l.Line(reason)
	} else {
		l.Explained(warningSign+alarm.Headline(c.language, c.zone), reason)
	}
	l.Gap()
	return unlessMissing(err)
}

func (c *chat) writeFacts(l *letter.Letter, p review.Proposal) {
	l.Heading(c.language.Say(p.Title()))
	mode := c.language.Say(account.Title(p.Mode))
	if p.Mode == account.DryRun {
		mode = c.T("DryRun: nothing is sent")
	}
	l.Line(strings.Join(slices.DeleteFunc([]string{p.Rules.Title, p.Account.Handle, mode}, func(fact string) bool { return fact == "" }), " · "))
	if p.RunID != nil {
		l.Line(c.language.Say(p.RunTitle()) + ": " + c.bots.PanelURL + stage.Path(*p.RunID))
	}
	if p.HasKey() {
		l.Line(c.T("Proposed by %s with the key “%s”, %s", *p.AgentRole, p.KeyName, c.when(p.CreatedAt)))
	} else if p.IsHandwritten() {
		l.Line(c.T("Written in the panel, %s", c.when(p.CreatedAt)))
	}
	if p.Edited() {
		l.Line(c.T("A member has edited the text."))
	}
	if p.Announced.State == proposal.ArticleProposed {
		l.Line(c.T("It announces an article that is not live yet, and goes out only once that is: %s", c.pageOf(p.Announced.ID)))
	}
	if p.SuggestedAt != nil {
		l.Line(c.T("Suggested time: %s", c.when(*p.SuggestedAt)))
	}
}

func (c *chat) writeOrigins(l *letter.Letter, p review.Proposal) {
	if p.Note != "" {
		l.Quote(c.T("Agent’s note"), p.Note)
	}
	var sources []string
	for _, finding := range p.Findings[:min(len(p.Findings), mostSources)] {
		sources = append(sources, strings.TrimSpace(strings.Join(strings.Fields(finding.Title), " ")+"\n"+finding.URL))
	}
	if len(sources) > 0 {
		l.Quote(c.T("Drew on"), strings.Join(sources, "\n\n"))
	}
	if len(p.Comments) > 0 {
		l.Line(c.T("It also drew on other comments: %s", c.pageOf(p.ID)))
	} else if len(p.Findings) > mostSources || p.DrewOnMore {
		l.Line(c.T("It drew on more than these: %s", c.pageOf(p.ID)))
	}
}

func (c *chat) writeWarnings(l *letter.Letter, p review.Proposal) {
	if p.IsInDoubt() {
		l.Line(warningSign + c.language.Say(p.WhyInDoubt(c.when(*p.InDoubtSince))))
	}
	if strayed := p.Strayed(); !strayed.IsZero() {
		l.Line(warningSign + c.language.Say(strayed))
	}
	if p.ExternalContentRead {
		l.Line(warningSign + c.language.Say(say.Join(say.F("External content read."), p.WhyMarked())))
	}
	for _, w := range p.Warnings {
		switch spelled := w.Detail; {
		case w.Kind == warnings.NearCopy:
			l.Line(warningSign + c.language.Say(w.Sentence()) + " " + c.bots.PanelURL + "/proposals/" + w.Subject)
		case w.Kind == warnings.RawHTML || w.Kind == warnings.TemplateCode:
			pieces := w.Subject
			w.Subject, w.Unlisted = "", 0
			l.Explained(warningSign+c.language.Say(w.Sentence()), pieces)
		case w.Kind == warnings.HiddenCharacters && spelled != "":
			// An agent chose these words, so they stay out of Pendra's sentence.
			w.Detail = ""
			l.Line(warningSign + c.language.Say(w.Sentence()))
			l.Quote(c.T("What they spell"), spelled)
		default:
			l.Line(warningSign + c.language.Say(w.Sentence()))
		}
	}
}

func (c *chat) writePart(l *letter.Letter, p review.Proposal, part int) {
	text, images, heading := p.Parts[part], p.ImagesOf(part), c.T("The text")
	if len(p.Parts) > 1 {
		heading = c.T("Part %d of %d", part+1, len(p.Parts))
	}
	if part < p.PartsSent {
		heading = c.T("%s, already published", heading)
	}
	length := c.language.Number(p.Rules.Length(text)) + " / " + c.language.Number(proposal.MaxLength(p.Rules, len(images) > 0))
	if p.CanBePasted() {
		l.Copyable(c.T("The reply, to copy and post by hand"), text)
		return
	}
	l.Quote(heading+" · "+length, text)

	for i, image := range images {
		l.Picture(image.Picture)
		if len(p.Parts) > 1 {
			l.Heading(c.T("Image %d of %d in part %d", i+1, len(images), part+1))
		} else {
			l.Heading(c.T("Image %d of %d", i+1, len(images)))
		}
		switch {
		case image.Alt == "":
			l.Line(c.T("No alt text"))
		case p.Rules.Images.MaxAltLength == 0:
			l.Quote(c.T("Alt text, which %s does not take", p.Rules.Title), image.Alt)
		default:
			l.Quote(c.T("Alt text"), image.Alt)
		}
		l.Break()
	}
	if card := p.CardOf(part); card != nil {
		if l.Gap(); card.Picture != nil {
			l.Picture(*card.Picture)
		}
		// The address has a quotation of its own, so that a description cannot pass for it.
		l.Quote(c.T("Link card"), cmp.Or(strings.TrimSpace(card.Title+"\n"+card.Description), card.URL))
		if l.Quote(c.T("It leads to"), card.URL); card.Picture != nil {
			l.Break()
		}
	}
}

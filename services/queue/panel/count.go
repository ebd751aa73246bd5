package panel

import (
	"context"
	"slices"
	"strconv"
	"uuid"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/review"
	"github.com/pendra/pendra/services/queue/store"
)

// length is a part's length against its platform's limit.
type length struct {
	Label string `json:"label"`
	Over  bool   `json:"over"`
}

// measure says nothing under the zero rules, which are those of a post that has no account yet.
func measure(ctx context.Context, rules platform.Rules, part string, hasImages bool) length {
	if rules.Length == nil {
		return length{}
	}
	count, limit := rules.Length(part), proposal.MaxLength(rules, hasImages)
	return length{figure(ctx, count) + " / " + figure(ctx, limit) + " " + tell(ctx, rules.Unit), count > limit}
}

// textCount is what the editor shows beside the text. Preview and Changes are markup.
type textCount struct {
	Parts   []length `json:"parts"`
	Problem string   `json:"problem"`
	Preview string   `json:"preview"`
	Changes string   `json:"changes"`
	// Takes says which of the editor's optional controls are of use for the account.
	Takes map[string]bool `json:"takes"`
}

// countText answers the editor's script while a person types. It reads only the account, or the reply, and changes nothing.
func (p *panel) countText(v *visit) error {
	chosen, rules, err := p.chosenAccount(v)
	if err != nil {
		return err
	}
	var before proposal.Content
	if id, notAnID := uuid.Parse(v.posted("reply")); notAnID == nil {
		reply, err := p.Review.Get(v.ctx(), v.Team, id)
		if err != nil {
			return err
		}
		before, rules = reply.Content, reply.Under(rules)
	}
	// Only the number of images in each part bears on its text.
	var images proposal.Content
	illustrated := v.r.PostForm["illustrated"]
	for _, typed := range illustrated[:min(len(illustrated), proposal.MaxImages+1)] {
		if part, err := strconv.Atoi(typed); err == nil {
			images.Images = append(images.Images, proposal.Image{Part: part})
		}
	}
	draft := v.draft()
	post := review.Edit{Parts: draft}.Of(proposal.Content{ReplyTo: before.ReplyTo, Visibility: before.Visibility}, images)
	count := textCount{
		Preview: v.markup(draftPreview(rules, chosen.Language, draft)),
		Changes: v.markup(draftChanges(v.postedParts("original"), draft)),
		Takes:   map[string]bool{"threads": rules.MaxParts > 1, "images": rules.Images.Max > 0, "cards": rules.OwnCards, "slots": len(chosen.Slots) > 0},
	}
	for i, part := range draft {
		count.Parts = append(count.Parts, measure(v.ctx(), rules, part, len(images.ImagesOf(i)) > 0))
	}
	if err := proposal.Check(rules, post); err != nil && len(post.Parts) > 0 {
		count.Problem = tell(v.ctx(), refusal.From(err))
	}
	return v.answerJSON(count)
}

func (p *panel) chosenAccount(v *visit) (chosen store.Account, rules platform.Rules, err error) {
	id, err := uuid.Parse(v.posted("account"))
	if err != nil {
		return chosen, rules, refusal.New(refusal.InvalidParameter, "account", "Choose the account that this post is for.")
	}
	if chosen, err = p.Accounts.Get(v.ctx(), v.Team, id); err == nil {
		rules, err = p.Review.RulesOf(chosen)
	}
	return chosen, rules, err
}

func withoutBlanks(parts []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

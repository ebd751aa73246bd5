package panel

import (
	"encoding/json"
	"slices"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/services/queue/review"
)

// maxEditorParts bounds the work that one request can ask for. It leaves room for a thread that is too long.
const maxEditorParts = 2 * platform.MaxThreadParts

type editorView struct {
	review.Proposal
	rules platform.Rules
	// draft is the text in the editor.
	draft []string
	// overtaken says that the proposal changed while the person was editing it.
	overtaken bool
}

// showEditor has a page to itself, with no button that approves the saved text while other text is in view.
func (p *panel) showEditor(v *visit) error {
	found, err := p.Review.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	if !found.IsUndecided() {
		return v.show(proposalPage(v, found))
	}
	view := editorView{Proposal: found, draft: found.Parts}
	if view.rules, err = proposal.Rules(found.Account.Platform); err != nil {
		return err
	}
	if v.problem != nil {
		view.draft, view.overtaken = v.draft(), v.seen() != found.Seen()
		for len(view.draft) > 1 && view.draft[len(view.draft)-1] == "" {
			view.draft = view.draft[:len(view.draft)-1]
		}
	}
	return v.show(editorPage(v, view))
}

func (v *visit) draft() []string {
	parts := v.r.PostForm["text"]
	return prose.TidyAll(parts[:min(len(parts), maxEditorParts)])
}

// edit goes on to the proposal, where the saved text still needs a decision.
func (p *panel) edit(v *visit) error {
	err := p.Review.Edit(v.ctx(), v.Actor, v.seen(), v.r.PostForm["text"])
	return v.finish(err, withQuery(proposalPath(v.id()), "next", v.next()), saved)
}

// length is a part's length against its platform's limit.
type length struct {
	Label string `json:"label"`
	Over  bool   `json:"over"`
}

func measure(platformName, part string) length {
	rules, err := proposal.Rules(platformName)
	if err != nil {
		return length{}
	}
	count := rules.Length(part)
	return length{number(count) + " / " + number(rules.MaxLength) + " " + rules.Unit, count > rules.MaxLength}
}

// countText answers the editor's script while a person types. It changes nothing.
func (p *panel) countText(v *visit) error {
	found, err := p.Review.Get(v.ctx(), v.Team, v.id())
	if err != nil {
		return err
	}
	var answer struct {
		Parts   []length `json:"parts"`
		Problem string   `json:"problem"`
	}
	draft := v.draft()
	for _, part := range draft {
		answer.Parts = append(answer.Parts, measure(found.Account.Platform, part))
	}
	written := slices.DeleteFunc(draft, func(part string) bool { return part == "" })
	if err := proposal.CheckText(found.Account.Platform, written); err != nil {
		answer.Problem = refusal.From(err).Message
	}
	v.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.w).Encode(answer) // It fails only if the browser has gone.
	return nil
}

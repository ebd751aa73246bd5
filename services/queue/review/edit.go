package review

import (
	"context"
	"encoding/json"
	"slices"
	"uuid"

	"github.com/pendra/pendra/internal/pagecard"
	"github.com/pendra/pendra/internal/picture"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/weblink"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/store"
)

// Edit is a change to what a person can already see.
type Edit struct {
	// Parts is the new text. A blank part is left out, with its images and card.
	Parts []string
	// Alts and Removed are by an image's index in the revision that the person saw.
	Alts       map[int]string
	Removed    []int
	RemoveCard bool
}

// Additions are what a person has not yet seen as it will go out, so they are never approved in the same step.
type Additions struct {
	Images []Upload
	// CardURL is a page whose card scout-svc is to read.
	CardURL string
}

// Upload is an image file for one of Edit.Parts.
type Upload struct {
	Part int
	Alt  string
	Data []byte
}

// IsEmpty says that nothing is added.
func (a Additions) IsEmpty() bool { return len(a.Images) == 0 && a.CardURL == "" }

// Edit saves a revision that still needs a decision.
func (u *Queue) Edit(ctx context.Context, by store.Actor, seen Seen, edit Edit, add Additions) error {
	added, err := u.takeIn(ctx, by.Team, add)
	if err != nil {
		return err
	}
	return u.decide(ctx, by, seen, "edit", undecided, func(d *decision) error { return d.revise(ctx, edit.Of(d.Content, added)) })
}

// Of gives a post after the edit, with the images and card that were added.
func (e Edit) Of(before, added proposal.Content) (after proposal.Content) {
	after.ReplyTo, after.Visibility, after.Address = before.ReplyTo, before.Visibility, before.Address
	all := proposal.Content{Parts: prose.TidyAll(e.Parts)}
	for i, image := range before.Images {
		if alt, changed := e.Alts[i]; changed {
			image.Alt = prose.Tidy(alt)
		}
		if !slices.Contains(e.Removed, i) {
			all.Images = append(all.Images, image)
		}
	}
	all.Images = append(all.Images, added.Images...)
	if all.Card = added.Card; added.Card != nil {
		all.Card.Part = max(0, all.PartLinking(added.Card.URL))
	} else if !e.RemoveCard {
		all.Card = before.Card
	}

	for part, text := range all.Parts {
		// What was just added must not vanish with a part that has no text yet.
		if text == "" && len(added.ImagesOf(part)) == 0 && added.CardOf(part) == nil {
			continue
		}
		for _, image := range all.ImagesOf(part) {
			image.Part = len(after.Parts)
			after.Images = append(after.Images, image)
		}
		if card := all.CardOf(part); card != nil {
			after.Card = new(*card)
			after.Card.Part = len(after.Parts)
		}
		after.Parts = append(after.Parts, text)
	}
	return after
}

func (d *decision) revise(ctx context.Context, after proposal.Content) (err error) {
	if d.Document != nil {
		return refusal.New(refusal.Unsupported, "", "This proposal cannot be edited in that way.")
	}
	if len(after.Parts) == 0 {
		return refusal.New(refusal.InvalidParameter, "text", "The post cannot be empty. To turn it down, reject it.")
	}
	if after.Equal(d.Content) {
		return nil
	}
	if err := proposal.Check(d.Rules, after); err != nil {
		return err
	}
	if !after.First(d.PartsSent).Equal(d.First(d.PartsSent)) {
		return refusal.New(refusal.Conflict, "text", "The thread is published up to part %d. Only the parts after it can change.", d.PartsSent)
	}
	return d.save(ctx, after)
}

func (d *decision) save(ctx context.Context, after proposal.Content) (err error) {
	d.hash, err = d.q.EditProposal(ctx, store.EditProposalParams{
		ProposalID: d.ID, MemberID: &d.by.Member, Address: after.Address, Document: after.Document,
		Parts: after.Parts, Images: append([]proposal.Image{}, after.Images...), Card: after.Card,
	})
	if err != nil {
		return err
	}
	d.Content, d.Revision = after, d.Revision+1
	if err := newChecker(ctx, d.q, d.TeamID, 1).check(ctx, &d.Proposal); err != nil {
		return err
	}
	return storeWarnings(ctx, d.q, d.Proposal)
}

// takeIn does the slow work before the proposal is locked. A picture that no revision takes is deleted after a day.
func (u *Queue) takeIn(ctx context.Context, team uuid.UUID, add Additions) (added proposal.Content, err error) {
	if len(add.Images) > proposal.MaxImages {
		return added, refusal.New(refusal.InvalidParameter, "images", "That is %d images, and Pendra takes at most %d.", len(add.Images), proposal.MaxImages)
	}
	for _, upload := range add.Images {
		fitted, err := picture.Fit(ctx, upload.Data, picture.Post)
		if err != nil {
			return added, err
		}
		kept, err := u.keep(ctx, team, fitted)
		if err != nil {
			return added, err
		}
		added.Images = append(added.Images, proposal.Image{Part: upload.Part, Alt: prose.Tidy(upload.Alt), Picture: *kept})
	}
	if add.CardURL != "" {
		added.Card, err = u.loadCard(ctx, team, add.CardURL)
	}
	return added, err
}

func (u *Queue) loadCard(ctx context.Context, team uuid.UUID, typed string) (*proposal.Card, error) {
	address, err := weblink.Typed(typed)
	if err != nil {
		return nil, refusal.New(refusal.InvalidParameter, "cardUrl", "The card's address cannot be used: %v.", err)
	}
	loaded, err := u.cards.LoadCard(ctx, &pendrav1.LoadCardRequest{Url: address})
	if err != nil {
		return nil, err
	}
	page, err := pagecard.Receive(ctx, loaded.GetCard())
	card := &proposal.Card{URL: address, Title: page.Title, Description: page.Description}
	if err == nil && page.Picture.Data != nil {
		card.Picture, err = u.keep(ctx, team, page.Picture)
	}
	return card, err
}

func (u *Queue) keep(ctx context.Context, team uuid.UUID, fitted picture.Picture) (kept *proposal.Picture, err error) {
	named, err := u.db.KeepImage(ctx, store.KeepImageParams{
		TeamID: team, Data: fitted.Data, MediaType: fitted.MediaType, Width: int32(fitted.Width), Height: int32(fitted.Height),
	})
	if err == nil {
		err = json.Unmarshal(named, &kept)
	}
	return kept, err
}

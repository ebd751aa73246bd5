package threads

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// stranger is the author of someone else's reply. A private profile has no username.
type stranger struct{ username, hideStatus string }

// Comment implements fakes.Commented. Without an author it comes from a private profile, and without text it is a picture.
func (f *Fake) Comment(identity string, c fakes.Comment) (id string) {
	f.with(identity, func(a *account) {
		id = f.newID()
		p := &post{
			ID: id, URL: "https://www.threads.com/@" + c.Author + "/post/" + rand.Text()[:11], Text: c.Text, Parent: c.Parent,
			made: cmp.Or(c.At, time.Now()).Add(a.aged), stranger: &stranger{c.Author, "NOT_HUSHED"},
		}
		p.root = a.rootOf(p)
		a.add(p)
	})
	return id
}

// Hide sets a comment's hide_status.
func (f *Fake) Hide(identity, id, status string) {
	f.with(identity, func(a *account) { a.post(id).stranger.hideStatus = status })
}

// SetFigures implements fakes.Measured.
func (f *Fake) SetFigures(identity, id string, figures fakes.Figures) {
	f.with(identity, func(a *account) { a.post(id).figures = figures })
}

// Delete implements fakes.Measured. The replies below stay.
func (f *Fake) Delete(identity, id string) {
	f.with(identity, func(a *account) { a.posts = slices.DeleteFunc(a.posts, func(p *post) bool { return p.ID == id }) })
}

func (a *account) rootOf(p *post) string {
	if parent := a.post(p.Parent); parent != nil {
		return parent.root
	}
	return p.ID
}

func (c call) addReplyFields(fields object, p *post) {
	fields["replied_to"], fields["root_post"] = object{"id": p.Parent}, object{"id": p.root}
	fields["is_reply_owned_by_me"], fields["username"], fields["hide_status"] = p.stranger == nil, c.username, "NOT_HUSHED"
	if p.stranger == nil {
		return
	}
	fields["username"], fields["hide_status"] = p.stranger.username, p.stranger.hideStatus
	if p.stranger.username == "" {
		fields["username"], fields["permalink"] = nil, nil
	}
	if p.Text == "" {
		fields["text"] = nil
	}
}

func (f *Fake) conversation(c call) (object, *Error) {
	top := c.post(c.object)
	if top == nil || c.DeniesExistence {
		return nil, noSuchObject(c.object)
	}
	if top.Parent != "" {
		f.world.Complain("Threads was asked for the conversation of %s, which is a reply", top.ID)
	}
	return c.page(func(p *post) bool { return p != top && p.root == top.ID })
}

func (*Fake) postInsights(c call) (object, *Error) {
	p, data := c.post(c.object), []object{}
	if p == nil || p.stranger != nil || c.DeniesExistence {
		return nil, noSuchObject(c.object)
	}
	if c.NoInsights {
		return object{"data": data}, nil
	}
	totals := map[string]int64{
		"views": p.figures.Impressions, "likes": p.figures.Likes, "replies": p.figures.Replies, "reposts": p.figures.Reposts, "quotes": p.figures.Quotes, "shares": 0,
	}
	// Meta promises no order.
	for _, name := range slices.Backward(strings.Split(c.params.Get("metric"), ",")) {
		total, exists := totals[name]
		if !exists {
			return nil, invalid("The parameter metric is missing or unknown")
		}
		insight := object{"name": name, "period": "lifetime", "values": []object{{"value": total}}}
		if c.TotalValues {
			insight = object{"name": name, "period": "lifetime", "total_value": object{"value": total}}
		}
		data = append(data, insight)
	}
	return object{"data": data}, nil
}

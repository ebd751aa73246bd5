package mastodon

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

// strangersHost is where those who comment have their accounts.
const strangersHost = "elsewhere.example"

type notification struct {
	id string
	// isFiltered says that the account's notification policy holds it back.
	isFiltered bool
	status     *status
}

// Comment implements fakes.Commented. Its text is given as it is, though the account counts as mentioned.
func (f *Fake) Comment(identity string, c fakes.Comment) string { return f.Mention(identity, c, nil) }

// Mention is Comment with fields that are laid over those of its status.
func (f *Fake) Mention(identity string, c fakes.Comment, fields map[string]any) (id string) {
	f.with(identity, func(a *account) {
		id = f.newID()
		s := &status{author: c.Author, fields: fields,
			ID: id, URL: "https://" + strangersHost + "/@" + c.Author + "/" + id,
			Text: c.Text, Parent: c.Parent, Visibility: c.Visibility, At: cmp.Or(c.At, time.Now())}
		// These ids are short, so that their order is not that of strings.
		a.notifications = append(a.notifications, &notification{id: strconv.Itoa(len(a.notifications) + 1), status: s})
	})
	return id
}

// Filter has the account's notification policy hold a comment back.
func (f *Fake) Filter(identity, id string) {
	f.with(identity, func(a *account) {
		for _, n := range a.notifications {
			n.isFiltered = n.isFiltered || n.status.ID == id
		}
	})
}

// SetFigures implements fakes.Measured.
func (f *Fake) SetFigures(identity, post string, figures fakes.Figures) {
	f.with(identity, func(a *account) { a.status(post).figures, a.followers = figures, figures.Followers })
}

func (f *Fake) notifications(a *account, r *http.Request) reply {
	query := f.query(r, "limit", "max_id", "min_id", "types[]", "include_filtered")
	number := func(text string) int {
		parsed, err := strconv.Atoi(text)
		if err != nil {
			f.world.Complain("Mastodon's notifications were asked for by %s", r.URL.RawQuery)
		}
		return parsed
	}
	matches := []object{}
	for _, n := range a.notifications {
		switch id := number(n.id); {
		case n.status.isDeleted, n.isFiltered && !query.Has("include_filtered"), query.Has("types[]") && !slices.Contains(query["types[]"], "mention"):
		case query.Has("min_id") && id <= number(query.Get("min_id")), query.Has("max_id") && id >= number(query.Get("max_id")):
		default:
			shown := a.json(n.status)
			matches = append(matches, object{
				"id": n.id, "type": "mention", "created_at": n.status.At.UTC().Format(timeLayout), "account": shown["account"], "status": shown,
			})
		}
	}
	limit := min(number(cmp.Or(query.Get("limit"), "40")), 80, len(matches))
	page := matches[len(matches)-limit:]
	if query.Has("min_id") {
		page = matches[:limit]
	}
	slices.Reverse(page)
	return ok(page)
}

func (f *Fake) one(a *account, r *http.Request) reply {
	s := a.status(r.PathValue("id"))
	if s == nil {
		return notFound
	}
	shown := a.json(s)
	if f.server.IsOld {
		delete(shown, "quotes_count")
	}
	return ok(shown)
}

func around(a *account, r *http.Request) reply {
	s := a.status(r.PathValue("id"))
	if s == nil {
		return notFound
	}
	ancestors := []object{}
	for s = a.status(s.Parent); s != nil; s = a.status(s.Parent) {
		ancestors = append(ancestors, a.json(s))
	}
	slices.Reverse(ancestors)
	return ok(object{"ancestors": ancestors, "descendants": []object{}})
}

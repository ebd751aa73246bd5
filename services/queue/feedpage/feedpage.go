// Package feedpage serves a feed account's public page and its Atom feed.
//
// Anyone may read them. It reads no cookie, and shows only Published posts.
package feedpage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"
	"uuid"

	"github.com/a-h/templ"
	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/store"
)

const (
	pageSize       = 20
	cursorList     = "feed"
	stylesheetPath = "/feed/feed.css"
	contentPolicy  = "default-src 'none'; style-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

//go:embed feed.css
var stylesheet []byte

type site struct {
	db       *store.DB
	panelURL string
	log      *slog.Logger
}

// author is a feed account.
type author struct {
	store.GetFeedAccountRow
	zone *time.Location
	// speaks is the language of the page around the posts: the account's, or else English.
	speaks say.Language
}

// date always has the year, since a post's page is read for years.
func (a author) date(t time.Time) string {
	t = t.In(a.zone)
	return fmt.Sprintf("%d %s %s", t.Day(), a.speaks.Month(t.Month()), t.Format("2006, 15:04 MST"))
}

type post = store.ListFeedPostsRow

// New serves the paths of package feed. Links that leave the page begin with panelURL.
func New(db *store.DB, panelURL string, log *slog.Logger) http.Handler {
	s := &site{db, panelURL, log}
	mux := http.NewServeMux()
	mux.Handle("GET /feed/{account}", s.ofAuthor(s.showPosts))
	mux.Handle("GET /feed/{account}/posts/{post}", s.ofAuthor(s.showPost))
	mux.Handle("GET /feed/{account}/atom.xml", s.ofAuthor(s.showAtom))
	mux.HandleFunc("GET "+stylesheetPath, func(w http.ResponseWriter, r *http.Request) {
		serve(w, r, "text/css; charset=utf-8", stylesheet)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		mux.ServeHTTP(w, r)
	})
}

func (s *site) ofAuthor(show func(http.ResponseWriter, *http.Request, author) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		by, err := s.findAuthor(r)
		if err == nil {
			err = show(w, r, by)
		}
		speaks := cmp.Or(by.speaks, say.Preferred(r.Header.Get("Accept-Language")))
		switch {
		case err == nil, r.Context().Err() != nil:
		case errors.Is(err, pgx.ErrNoRows):
			http.Error(w, speaks.T("There is no such feed or post."), http.StatusNotFound)
		default:
			s.log.ErrorContext(r.Context(), "a feed page failed", "route", r.Pattern, "error", err)
			status := http.StatusInternalServerError
			if database.Explain(err).Code == refusal.Unavailable {
				status = http.StatusServiceUnavailable
			}
			http.Error(w, speaks.T("This page cannot be shown just now. Try again later."), status)
		}
	})
}

func (s *site) findAuthor(r *http.Request) (author, error) {
	row, err := s.db.GetFeedAccount(r.Context(), pathID(r, "account"))
	if err != nil {
		return author{}, err
	}
	zone, err := timezone.Load(row.TimeZone)
	return author{row, zone, say.Preferred(row.Language)}, err
}

// pathID gives the zero id, which no row has, for anything that is not an id.
func pathID(r *http.Request, name string) uuid.UUID {
	id, err := uuid.Parse(r.PathValue(name))
	if err != nil {
		return uuid.Nil()
	}
	return id
}

func (s *site) postsBefore(ctx context.Context, by author, before paging.Position, limit int32) ([]post, error) {
	return s.db.ListFeedPosts(ctx, store.ListFeedPostsParams{AccountID: by.ID, BeforeTime: before.Time, BeforeID: before.ID, RowLimit: limit})
}

func (s *site) showPosts(w http.ResponseWriter, r *http.Request, by author) error {
	page := paging.Browse(cursorList, r.URL.Query().Get("before"), paging.Newest, pageSize)
	posts, err := s.postsBefore(r.Context(), by, page.After, page.RowLimit())
	if err != nil {
		return err
	}
	posts, older := paging.CutForLink(page, posts, func(p post) paging.Position { return paging.Position{Time: p.PublishedAt, ID: p.ProposalID} })
	return render(w, r, postsPage(by, posts, !page.First, older))
}

func (s *site) showPost(w http.ResponseWriter, r *http.Request, by author) error {
	found, err := s.db.GetFeedPost(r.Context(), store.GetFeedPostParams{AccountID: by.ID, ProposalID: pathID(r, "post")})
	if err != nil {
		return err
	}
	return render(w, r, postPage(by, post(found)))
}

func render(w http.ResponseWriter, r *http.Request, page templ.Component) error {
	var body bytes.Buffer
	if err := page.Render(r.Context(), &body); err != nil {
		return err
	}
	serve(w, r, "text/html; charset=utf-8", body.Bytes())
	return nil
}

// serve tags a body with its hash, so that a reader who already has it gets a 304.
func serve(w http.ResponseWriter, r *http.Request, contentType string, body []byte) {
	sum := sha256.Sum256(body)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf("%q", base64.RawURLEncoding.EncodeToString(sum[:16])))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

package panel

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"uuid"

	"github.com/a-h/templ"

	"github.com/pendra/pendra/services/queue/members"
)

const (
	// longestWait is below the time-outs of usual proxies. The next request looks again, which covers a lost event.
	longestWait = 25 * time.Second
	// leastPause keeps a burst of changes, which may be another team's, from making each open page read as often.
	leastPause = 300 * time.Millisecond
	maxWatched = 500
)

// watcher tells open pages what has changed, by long polling, which no buffering proxy can hold up.
type watcher struct {
	*panel
	await func(*watcher, *visit) error
	once  sync.Once
	// closing is closed when the server begins to shut down, which does not end the requests' contexts.
	closing chan struct{}
}

// queueNews is how a page differs from the present. The fields of the outline are empty for a page without a list.
type queueNews struct {
	Summary  string      `json:"summary"`
	Counts   []string    `json:"counts"`
	Order    []uuid.UUID `json:"order"`
	NextPage string      `json:"nextPage"`
	// Cards has the markup of each proposal that the page lacks, and States that of each one which has changed.
	Cards  map[uuid.UUID]string `json:"cards"`
	States map[uuid.UUID]string `json:"states"`
}

// summary differs if anything around the cards does.
func (o queueOutline) summary() string { return strings.Join(o.counts, " ") + " " + o.nextPage }

func (w *watcher) ServeHTTP(answer http.ResponseWriter, r *http.Request) {
	w.once.Do(func() {
		w.closing = make(chan struct{})
		if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok {
			server.RegisterOnShutdown(sync.OnceFunc(func() { close(w.closing) }))
		}
	})
	w.member(func(v *visit) error { return w.await(w, v) }).ServeHTTP(answer, r)
}

// awaitChanges answers as soon as the page is out of date, or else with no content. It changes nothing.
func (w *watcher) awaitChanges(v *visit) error {
	timeout := time.After(longestWait)
	for {
		rung, paused := w.Changes.Next(), time.After(leastPause)
		news, err := w.newsFor(v)
		if err == nil {
			// After the reading, so that nothing from after a sign-out is told.
			_, err = w.signedIn(v)
		}
		switch {
		case errors.Is(err, members.ErrSignedOut):
			return askToSignIn(v)
		case err != nil:
			return err
		case len(news.Cards)+len(news.States) > 0 || news.Summary != v.posted("summary"):
			return v.answerJSON(news)
		case !w.waitFor(v, rung, paused, timeout):
			v.w.WriteHeader(http.StatusNoContent)
			return nil
		}
	}
}

// waitFor says whether there is reason to look again.
func (w *watcher) waitFor(v *visit, rung <-chan struct{}, paused, timeout <-chan time.Time) bool {
	select {
	case <-rung:
		<-paused
		return true
	case <-timeout:
	case <-w.closing:
	case <-v.ctx().Done():
	}
	return false
}

// watched gives the version of each card that a page has.
func (v *visit) watched() map[uuid.UUID]string {
	shown, versions := v.r.PostForm["shown"], map[uuid.UUID]string{}
	for _, card := range shown[max(0, len(shown)-maxWatched):] {
		name, version, _ := strings.Cut(card, " ")
		if id, err := uuid.Parse(name); err == nil {
			versions[id] = version
		}
	}
	return versions
}

func (p *panel) newsFor(v *visit) (queueNews, error) {
	news, shown, here := queueNews{Cards: map[uuid.UUID]string{}, States: map[uuid.UUID]string{}}, v.watched(), v.next()
	if here != "" {
		outline, err := p.outlineQueue(v, queueListingAt(here))
		if err != nil {
			return news, err
		}
		news.Summary, news.Counts, news.Order, news.NextPage = outline.summary(), outline.counts, outline.ids, outline.nextPage
	}
	present, err := p.Review.Versions(v.ctx(), v.Team, slices.Collect(maps.Keys(shown)))
	if err != nil {
		return news, err
	}
	wanted := slices.DeleteFunc(slices.Clone(news.Order), func(id uuid.UUID) bool { _, has := shown[id]; return has })
	for id, version := range shown {
		if present[id] != version {
			// The loop below replaces this if the proposal still exists.
			wanted, news.States[id] = append(wanted, id), v.markup(goneState())
		}
	}
	proposals, err := p.loadCards(v, wanted)
	for _, found := range proposals {
		if _, has := shown[found.ID]; has {
			news.States[found.ID] = v.markup(presentState(v, found, here))
		} else {
			news.Cards[found.ID] = v.markup(listedCard(v, found, here))
		}
	}
	return news, err
}

// markup renders a piece of a page for the script.
func (v *visit) markup(piece templ.Component) string {
	var rendered strings.Builder
	_ = piece.Render(v.ctx(), &rendered) // It fails only if the browser has gone.
	return rendered.String()
}

func (v *visit) answerJSON(answer any) error {
	v.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.w).Encode(answer) // It fails only if the browser has gone.
	return nil
}

package review

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/services/queue/store"
	"github.com/pendra/pendra/services/queue/warnings"
)

const (
	checkBatch = 100
	// checkDelay lets a burst of proposals be checked together. A page that is opened sooner checks for itself.
	checkDelay = 200 * time.Millisecond
	checkSweep = time.Minute
)

// checker works out warnings here, in queue-svc, so that a drafting service cannot leave them off.
type checker struct {
	q *store.Queries
	// hosts gives the hosts of the team's sources, read when first needed.
	hosts func() ([]string, error)
	// batch is how many proposals it will check, the newest first. They share most of what it reads.
	batch   int
	origins map[uuid.UUID]*warnings.Origin
	drafts  map[uuid.UUID]drafts
}

func newChecker(ctx context.Context, q *store.Queries, team uuid.UUID, batch int) *checker {
	hosts := sync.OnceValues(func() ([]string, error) { return sourceHosts(ctx, q, team) })
	return &checker{q, hosts, batch, map[uuid.UUID]*warnings.Origin{}, map[uuid.UUID]drafts{}}
}

func (p Proposal) isChecked() bool { return p.CheckedRevision >= p.Revision }

// check sets the warnings of a proposal whose present revision has none stored.
func (c *checker) check(ctx context.Context, p *Proposal) error {
	hosts, err := c.hosts()
	if err != nil {
		return err
	}
	origins, err := c.originsOf(ctx, *p)
	if err != nil {
		return err
	}
	if p.Address != "" {
		origins = append(origins, warnings.Origin{URL: p.Address})
	}
	if change := p.Article(); change != nil {
		p.Warnings = warnings.CheckArticle(*change, origins, hosts)
		return nil
	}
	earlier, err := c.likelyCopies(ctx, *p)
	p.Warnings = warnings.Check(p.Parts, origins, hosts, earlier)
	p.Warnings = append(warnings.Hidden(p.sideText()), p.Warnings...)
	if p.IsHandwritten() || p.Kind == proposal.KindSource {
		// A person's own post draws on nothing, and a new source is unknown by nature, so every link would be pointed out.
		p.Warnings = slices.DeleteFunc(p.Warnings, func(w warnings.Warning) bool { return w.Kind == warnings.UnknownLink })
	}
	return err
}

// originsOf leaves out what has since been deleted.
func (c *checker) originsOf(ctx context.Context, p Proposal) (origins []warnings.Origin, err error) {
	var unread []uuid.UUID
	for _, id := range p.DrewOn {
		if _, read := c.origins[id]; !read {
			unread, c.origins[id] = append(unread, id), nil
		}
	}
	if len(unread) > 0 {
		rows, err := c.q.GetOrigins(ctx, store.GetOriginsParams{TeamID: p.TeamID, Ids: unread})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			c.origins[row.ID] = &warnings.Origin{URL: row.URL, Text: row.Text}
		}
	}
	for _, id := range p.DrewOn {
		if origin := c.origins[id]; origin != nil {
			origins = append(origins, *origin)
		}
	}
	return origins, nil
}

// sideText is the alt text and the card's words, where as much can hide as in the post.
func (p Proposal) sideText() (texts []string) {
	if p.Card != nil {
		texts = append(texts, p.Card.Title, p.Card.Description)
	}
	for _, image := range p.Images {
		texts = append(texts, image.Alt)
	}
	return texts
}

// likelyCopies finds the earlier posts and drafts that have three of a proposal's rarest words.
func (c *checker) likelyCopies(ctx context.Context, p Proposal) (earlier []warnings.Post, err error) {
	words := warnings.SearchWords(p.Parts)
	if len(words) == 0 || p.IsSuggestion() {
		return nil, nil
	}
	posts, err := c.q.ListLikelyCopies(ctx, store.ListLikelyCopiesParams{TeamID: p.TeamID, AccountID: p.Account.ID, Query: anyThreeOf(words)})
	if err != nil {
		return nil, err
	}
	consider := func(id uuid.UUID, account, text, folded string) {
		shared := 0
		for _, word := range words {
			if strings.Contains(folded, word) {
				shared++
			}
		}
		if shared >= min(3, len(words)) {
			earlier = append(earlier, warnings.Post{ID: id.String(), Account: account, Text: text})
		}
	}
	for _, post := range posts {
		consider(post.ProposalID, post.Account, post.Text, prose.Fold(post.Text))
	}
	// Drafts have no index of words, so no query could narrow them.
	ahead, err := c.draftsAhead(ctx, p)
	for _, d := range ahead {
		consider(d.ID, p.Account.Name, d.Text, d.folded)
	}
	return earlier, err
}

func sourceHosts(ctx context.Context, q *store.Queries, team uuid.UUID) ([]string, error) {
	sources, err := q.ListSourceURLs(ctx, team)
	var hosts []string
	for _, source := range sources {
		if parsed, err := url.Parse(source); err == nil {
			hosts = append(hosts, parsed.Hostname())
		}
	}
	return hosts, err
}

// anyThreeOf is a tsquery that finds a post though some of its words were changed. Words hold no punctuation.
func anyThreeOf(words []string) string {
	all := func(words ...string) string { return "'" + strings.Join(words, "' & '") + "'" }
	if len(words) <= 3 {
		return all(words...)
	}
	var triples []string
	for a := range words {
		for b := a + 1; b < len(words); b++ {
			for _, third := range words[b+1:] {
				triples = append(triples, all(words[a], words[b], third))
			}
		}
	}
	return strings.Join(triples, " | ")
}

// storeWarnings also stores the words by which the queue is searched.
func storeWarnings(ctx context.Context, q *store.Queries, proposals ...Proposal) error {
	var rows store.StoreWarningsParams
	for _, p := range proposals {
		if p.isChecked() {
			continue
		}
		encoded, err := json.Marshal(p.Warnings)
		if err != nil {
			return err
		}
		rows.Ids, rows.Revisions, rows.Warnings = append(rows.Ids, p.ID), append(rows.Revisions, p.Revision), append(rows.Warnings, string(encoded))
		rows.Words = append(rows.Words, p.searchWords())
	}
	if len(rows.Ids) == 0 {
		return nil
	}
	return q.StoreWarnings(ctx, rows)
}

// WakeChecker says that a proposal was opened.
func (u *Queue) WakeChecker() {
	select {
	case u.opened <- struct{}{}:
	default:
	}
}

// RunChecker stores the warnings of new proposals until ctx ends.
func (u *Queue) RunChecker(ctx context.Context, log *slog.Logger) {
	for ctx.Err() == nil {
		checked, err := u.checkSome(ctx)
		if err != nil && ctx.Err() == nil {
			log.Warn("proposals were not checked", "error", err)
		}
		if checked == checkBatch {
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(checkSweep):
		case <-u.opened:
			time.Sleep(checkDelay)
		}
	}
}

func (u *Queue) checkSome(ctx context.Context) (checked int, err error) {
	unchecked, err := u.db.ListUnchecked(ctx, checkBatch)
	if err != nil {
		return 0, err
	}
	byTeam := map[uuid.UUID][]uuid.UUID{}
	for _, row := range unchecked {
		byTeam[row.TeamID] = append(byTeam[row.TeamID], row.ID)
	}
	for team, ids := range byTeam {
		proposals, err := u.load(ctx, u.db.Queries, team, ids)
		if err == nil {
			err = storeWarnings(ctx, u.db.Queries, proposals...)
		}
		if err != nil {
			return 0, err
		}
		// Only now do the queue's search and its filter for warnings find them.
		u.changed(team)
		checked += len(proposals)
	}
	return checked, nil
}

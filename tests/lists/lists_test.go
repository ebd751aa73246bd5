// Package lists holds every list and search, whichever of its indexes it uses, to a plain query over a filled instance.
package lists

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/prose"
	"github.com/pendra/pendra/tests/bench/fill"
	"github.com/pendra/pendra/tests/instance"
)

func TestMain(m *testing.M) { instance.Main(m) }

// choice is one setting of a filter, and the condition that it stands for.
type choice struct {
	given instance.Args
	where string
}

var anything = choice{instance.Args{}, "true"}

// choices are a field's values, and leaving it out.
func choices(field, where string, values ...any) []choice {
	all := []choice{anything}
	for _, value := range values {
		all = append(all, choice{instance.Args{field: value}, fmt.Sprintf(where, value)})
	}
	return all
}

func searches(field string) []choice {
	all := []choice{anything}
	for _, typed := range []string{fill.CommonWord, fill.MiddlingWord, fill.RareWord, fill.AbsentWord, "GÜNAY", "the weath"} {
		all = append(all, choice{instance.Args{field: typed}, "words @@ $$" + prose.SearchQuery(typed) + "$$"})
	}
	return all
}

// combined takes one choice of each filter, in every way.
func combined(filters ...[]choice) []choice {
	if len(filters) == 1 {
		return filters[0]
	}
	var all []choice
	for _, first := range filters[0] {
		for _, rest := range combined(filters[1:]...) {
			given := maps.Clone(first.given)
			maps.Copy(given, rest.given)
			all = append(all, choice{given, first.where + " AND " + rest.where})
		}
	}
	return all
}

// pagesRead is how far each list is followed.
const pagesRead = 3

type stocked struct {
	*instance.Team
	db *pgxpool.Pool
}

// want gives the ids of a list. Its query has a %s for the condition.
func (s stocked) want(t *testing.T, query, where string) []string {
	t.Helper()
	rows, _ := s.db.Query(t.Context(), fmt.Sprintf(query, "x.team_id = (SELECT id FROM teams WHERE name = $1) AND "+where), s.Name)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

func TestListsAgreeWithPlainQueries(t *testing.T) {
	i := instance.Shared(t)
	// At this scale, common words pass every bound at which a search changes its way.
	fill.Instance(t, i, 0.06)
	s := stocked{i.FirstTeam(), i.DB(t)}
	t.Run("tools", s.testTools)
	t.Run("pages", s.testPages)
	t.Run("a cursor past the end", s.testEmptiedPage)
}

func (s stocked) testTools(t *testing.T) {
	accounts := choices("account", "account_id IN (SELECT id FROM accounts WHERE name = '%s')", "busy", "quiet")
	writer, responder := s.Agent(t, "Writer"), s.Agent(t, "Responder")
	for _, list := range []struct {
		agent                  *instance.Agent
		tool, field, id, query string
		filters                []choice
	}{
		{writer, "list_proposals", "proposals", "proposalId", "SELECT id FROM proposals x WHERE %s ORDER BY created_at DESC, id DESC", combined(
			accounts, choices("state", "state = '%s'", "Published", "Pending", "Unconfirmed"), choices("kind", "kind = '%s'", "post", "reply", "article"))},
		{writer, "list_rejections", "rejections", "proposalId", "SELECT id FROM proposals x WHERE state = 'Rejected' AND %s ORDER BY state_changed_at DESC, id DESC", accounts},
		{writer, "list_past_posts", "posts", "proposalId", "SELECT proposal_id FROM posts x WHERE NOT is_reply AND %s ORDER BY published_at DESC, 1 DESC", combined(
			accounts, searches("query"), []choice{{instance.Args{}, "NOT simulated"}, {instance.Args{"includeSimulated": true}, "true"}})},
		{writer, "list_findings", "findings", "findingId", "SELECT id FROM findings x WHERE %s ORDER BY created_at DESC, id DESC", combined(
			choices("days", "created_at >= date_trunc('day', now(), 'UTC') - (%d - 1) * interval '24 hours'", 3, 366)[1:],
			append(choices("minScore", "score >= %d", 0, 50, 93, 100), choices("scored", "(score IS NOT NULL) = %t", true, false)[1:]...))},
		{responder, "list_notifications", "comments", "commentId", "SELECT id FROM comments x WHERE %s ORDER BY written_at DESC, id DESC", combined(
			accounts, choices("state", "'%s' IN (state, 'All')", "New", "Answered", "All")[1:])},
	} {
		for _, filter := range list.filters {
			want, given := s.want(t, list.query, filter.where), maps.Clone(filter.given)
			var got []string
			for range pagesRead {
				page := list.agent.Call(t, list.tool, given)
				if page.Int("total") != min(len(want), 1000) || (page["totalCapped"] == true) != (len(want) > 1000) {
					t.Errorf("%s %v: a total of %v (capped: %v), want %d", list.tool, given, page["total"], page["totalCapped"], len(want))
				}
				got = append(got, page.Column(list.field, list.id)...)
				if given["cursor"] = page["nextCursor"]; given["cursor"] == nil {
					break
				}
			}
			if diff := cmp.Diff(want[:min(len(want), 20*pagesRead)], got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s %v (-want +got):\n%s", list.tool, filter.given, diff)
			}
		}
	}
}

var nextLink = regexp.MustCompile(`rel="next" href="([^"]+)"`)

func (s stocked) testPages(t *testing.T) {
	const proposals = `SELECT id FROM proposals x, LATERAL (
		SELECT words FROM queued_words WHERE proposal_id = id UNION ALL SELECT words FROM settled_words WHERE proposal_id = id) w WHERE %s`
	accounts := choices("account", "account_id = '%s'", s.AccountID(t, "busy"), s.AccountID(t, "quiet"))
	for _, list := range []struct {
		path, id, query string
		size            int
		filters         []choice
	}{
		{"/", `data-card="([0-9a-f-]{36})`, proposals + " AND state = 'Pending' ORDER BY created_at, id", 15, combined(
			accounts, searches("q"), choices("warnings", "external_content_read = ('%s' = 'with')", "with"))},
		{"/history", `href="/history/([0-9a-f-]{36})`, proposals + " AND state NOT IN ('Pending', 'Approved') ORDER BY state_changed_at DESC, id DESC", 30, combined(
			accounts, searches("q"), choices("outcome", "state = '%s'", "Rejected", "Failed"))},
	} {
		for _, filter := range list.filters {
			query := url.Values{}
			for name, value := range filter.given {
				query.Set(name, value.(string))
			}
			var got []string
			address := list.path + "?" + query.Encode()
			for range pagesRead {
				page := s.Owner(t).Get(t, address)
				if page.Status != http.StatusOK {
					t.Fatalf("%s gave %d", address, page.Status)
				}
				for _, found := range regexp.MustCompile(list.id).FindAllStringSubmatch(page.Body, -1) {
					got = append(got, found[1])
				}
				next := nextLink.FindStringSubmatch(page.Body)
				if next == nil {
					break
				}
				address = html.UnescapeString(next[1])
			}
			want := s.want(t, list.query, filter.where)
			if diff := cmp.Diff(want[:min(len(want), list.size*pagesRead)], slices.Compact(got), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s %v (-want +got):\n%s", list.path, filter.given, diff)
			}
		}
	}
}

func (s stocked) testEmptiedPage(t *testing.T) {
	writer, given := s.Agent(t, "Writer"), instance.Args{"account": "quiet", "state": "Pending"}
	first := writer.Call(t, "list_proposals", given)
	if _, err := s.db.Exec(t.Context(), "UPDATE proposals SET state = 'Dropped' WHERE account_id = $1 AND state = 'Pending' AND id <> ALL ($2)",
		s.AccountID(t, "quiet"), first.Column("proposals", "proposalId")); err != nil {
		t.Fatal(err)
	}
	given["cursor"] = first["nextCursor"]
	if second := writer.Call(t, "list_proposals", given); len(second.Rows("proposals")) != 0 || second.Int("total") != 20 || second["nextCursor"] != nil {
		t.Errorf("got %v, want no rows and a total of 20", second)
	}
}

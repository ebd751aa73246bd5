package measure

import (
	"fmt"
	"log/slog"
	"net/url"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/broker"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/instance"
)

func TestEachPlatformGivesOnlyItsOwnFigures(t *testing.T) {
	d := newDesk(t)
	type result = instance.Result
	for _, c := range []struct {
		platform, way       string
		figures, engagement result
	}{
		{"bluesky", "password", result{"likes": 10.0, "replies": 4.0, "reposts": 3.0, "quotes": 2.0, "bookmarks": 1.0, "followers": 400.0},
			result{"interactions": 20.0, "rate": 0.05, "basis": "followers"}},
		{"mastodon", "token", result{"likes": 10.0, "replies": 4.0, "reposts": 3.0, "quotes": 2.0, "followers": 400.0},
			result{"interactions": 19.0, "rate": 0.0475, "basis": "followers"}},
		{"threads", "token", result{"impressions": 1000.0, "likes": 10.0, "replies": 4.0, "reposts": 3.0, "quotes": 2.0},
			result{"interactions": 19.0, "rate": 0.019, "basis": "impressions"}},
		{"linkedin", "page", result{"impressions": 1000.0, "likes": 10.0, "replies": 4.0, "reposts": 3.0, "clicks": 50.0},
			result{"interactions": 17.0, "rate": 0.017, "basis": "impressions"}},
		{"x", "oauth", result{"impressions": 1000.0, "likes": 10.0, "replies": 4.0, "reposts": 3.0, "quotes": 2.0, "bookmarks": 1.0},
			result{"interactions": 20.0, "rate": 0.02, "basis": "impressions"}},
	} {
		a := d.connect(c.platform, c.platform, c.way)
		if c.platform == "x" {
			d.owner.Submit(t, "/accounts/"+a.id+"/figures", url.Values{"buys": {"on"}})
		}
		p := a.publish("Measure me.")
		p.receives(fakes.Figures{Impressions: 1000, Likes: 10, Replies: 4, Reposts: 3, Quotes: 2, Bookmarks: 1, Clicks: 50, Followers: 400})
		stats := d.analyst.Call(t, "get_post_stats", args{"urn": " " + p.urn})
		c.figures["source"] = "platform"
		same(t, c.platform+"'s figures", counts(stats), c.figures)
		same(t, c.platform+"'s engagement", stats.Object("engagement"), c.engagement)
	}
}

func TestANewLikeShowsAndFreshFiguresAreNotReadAgain(t *testing.T) {
	d := newDesk(t)
	p := d.connect("sky", "bluesky", "password").publish("Like this.")
	stats := p.stats()
	same(t, "engagement with no followers", stats.Object("engagement"), instance.Result{"interactions": 0.0})
	says(t, stats.Text("note"), "A rate needs")
	p.receives(fakes.Figures{Likes: 1})
	instance.WaitFor(t, "the like", func() bool { return p.stats().Object("figures").Int("likes") == 1 })
	same(t, "what is stored", column[string](d, "SELECT source FROM figures"), []string{"asked"})

	p.ages(2 * time.Hour)
	p.stats()
	calls := d.countCalls(fakes.Fault{})
	p.stats()
	d.sweep()
	same(t, "calls after a reading that served as the snapshot", calls.Load(), 0)

	p.ages(6 * time.Minute)
	d.countCalls(fakes.Fault{Kind: fakes.FailBefore})
	stats = p.stats()
	same(t, "likes while the platform is down", stats.Object("figures").Int("likes"), 1)
	says(t, stats.Text("note"), "These are the stored figures", "HTTP 500")
}

func TestAPostIsComparedAtTheSameAge(t *testing.T) {
	d := newDesk(t)
	d.owner.Submit(t, "/settings/time-zone", url.Values{"timeZone": {"Asia/Tokyo"}})
	sky := d.connect("sky", "bluesky", "password")
	for _, likes := range []int64{1, 2, 3, 8, 9} {
		p := sky.publish(fmt.Sprint("Older ", likes))
		p.receives(fakes.Figures{Likes: likes, Followers: 100})
		p.ages(day)
		d.sweep()
		p.receives(fakes.Figures{Likes: 10 * likes, Followers: 100})
		p.ages(6 * day)
		d.sweep()
	}
	p := sky.publish("Çay 👨‍👩‍👧", "Second.", "Third.")
	p.receives(fakes.Figures{Likes: 4, Replies: 2, Followers: 100})
	p.ages(day)
	d.sweep()
	p.receives(fakes.Figures{Likes: 30, Replies: 2, Followers: 100})
	p.ages(day)

	stats := d.Agent(t, "Analyst").Call(t, "get_post_stats", args{"proposalId": p.id})
	same(t, "the latest, less the thread's own reply", stats.Object("engagement"), instance.Result{"interactions": 31.0, "rate": 0.31, "basis": "followers"})
	same(t, "the comparison", comparison(stats), instance.Result{
		"ageHours": 24.0, "settled": false, "basis": "followers", "rate": 0.05, "sampleSize": 5.0, "medianRate": 0.03, "rank": 3.0,
	})
	tokyo := column[time.Time](d, "SELECT published_at FROM posts WHERE proposal_id = $1", p.id)[0].UTC().Add(9 * time.Hour)
	same(t, "the post", []any{stats["daysSincePublished"], stats.Int("length"), stats.Int("hour"), stats["weekday"], stats["note"]},
		[]any{2.0, 22, tokyo.Hour(), tokyo.Weekday().String(), nil})
	says(t, d.page("/insights/"+p.id), "3 of 6", "5.0%", "3.0%", "1 reply is your own")
	says(t, d.page("/insights"), "5 of 6", "After a week or more", "30.0%")
	says(t, d.page("/insights?age=24"), "6 of 6", "4.0%")
}

func TestPendrasOwnAnswerIsNeitherEngagementNorMeasured(t *testing.T) {
	d := newDesk(t)
	page := d.connect("page", "linkedin", "page")
	p := page.publish("Ask us anything.")
	page.fake.(fakes.Commented).Comment(page.remote.Identity, fakes.Comment{Parent: p.urn, Author: "ada", Text: "Why?"})
	responder := d.Agent(t, "Responder")
	responder.Call(t, "scan_inbox", nil)
	comment := column[string](d, "SELECT id::text FROM comments")[0]
	reply := post{account: page, id: responder.Call(t, "propose_comment_reply", args{"commentId": comment, "text": "Because."}).Text("proposalId")}
	d.owner.Decide(t, reply.id, "approve", nil)
	responder.WaitForState(t, reply.id, "Published")

	p.receives(fakes.Figures{Impressions: 100, Replies: 2})
	p.ages(time.Hour)
	reply.ages(time.Hour)
	d.sweep()
	stats := p.stats()
	same(t, "replies, own replies and interactions",
		[]int{stats.Object("figures").Int("replies"), stats.Object("figures").Int("ownReplies"), stats.Object("engagement").Int("interactions")}, []int{2, 1, 1})
	same(t, "the posts that were read", column[string](d, "SELECT post_id::text FROM figures"), []string{p.id})
	d.analyst.Refused(t, "NOT_FOUND", "get_post_stats", args{"proposalId": reply.id})
}

func TestStatsKeepToTheCallersAccounts(t *testing.T) {
	d := newDesk(t)
	mine, other := d.connect("mine", "bluesky", "password").publish("Mine."), d.connect("other", "bluesky", "password").publish("Not mine.")
	calls := d.countCalls(fakes.Fault{})
	locked := d.Instance.Connect(t, map[string]string{"X-Pendra-Mcp-Key": d.Key(t, "--role", "Analyst"), "X-Pendra-Account": "mine"})
	strangers := d.Instance.NewTeam(t)
	for _, agent := range []*instance.Agent{locked, strangers.Agent(t, "Analyst")} {
		agent.Refused(t, "NOT_FOUND", "get_post_stats", args{"proposalId": other.id})
		agent.Refused(t, "NOT_FOUND", "get_post_stats", args{"urn": other.urn})
	}
	same(t, "another team's page", strangers.Owner(t).Get(t, "/insights/"+other.id).Status, 404)
	same(t, "another team's form", strangers.Owner(t).Post(t, "/insights/"+other.id+"/typed", url.Values{"likes": {"1"}}).Status, 404)
	d.analyst.Refused(t, "INVALID_PARAMETER", "get_post_stats", args{})
	d.analyst.Refused(t, "INVALID_PARAMETER", "get_post_stats", args{"proposalId": mine.id, "urn": mine.urn})

	secrets, err := d.Instance.Secrets().Load(reach.Analyst)
	if err != nil {
		t.Fatal(err)
	}
	bus, err := broker.Connect(reach.Analyst, service.Env{BrokerURL: d.Instance.NATS, Secrets: secrets, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	signed := d.Ticket(t, role.Analyst, func(claims *pendrav1.Ticket) {
		claims.AllAccounts, claims.AccountIds = false, []string{mine.account.id}
	})
	ask := func(p post) error {
		ctx := ticket.WithCaller(t.Context(), ticket.Caller{Ticket: &ticket.Ticket{Signed: signed}})
		_, err := pendrav1.NewMeterServiceClient(bus.Asking(reach.Queue)).ReadFigures(ctx, &pendrav1.ReadFiguresRequest{ProposalId: p.id})
		return err
	}
	same(t, "queue-svc's answer outside the lock", refusal.From(ask(other)).Code, refusal.NotFound)
	same(t, "calls", calls.Load(), 0)
	same(t, "its answer within the lock", ask(mine), nil)

	d.sql("UPDATE posts SET remote_id = '7'")
	says(t, d.analyst.Refused(t, "ACCOUNT_AMBIGUOUS", "get_post_stats", args{"urn": "7"}).Text("message"), "mine", "other")
	same(t, "the named account's post", d.analyst.Call(t, "get_post_stats", args{"urn": "7", "account": "Other"}).Text("proposalId"), other.id)
}

package analyst

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/internal/tools"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/analyst/store"
)

// readingWait leaves room to answer from what is stored before the gateway gives up.
const readingWait = 5 * time.Second

func (m *measurer) GetPostStats(ctx context.Context, request *pendrav1.GetPostStatsRequest) (*pendrav1.GetPostStatsResponse, error) {
	post, a, err := m.findPost(ctx, request)
	if err != nil {
		return nil, err
	}
	rules, err := m.shared.Rules(a)
	if err != nil {
		return nil, err
	}
	zone, err := timezone.Load(ticket.CallerOf(ctx).TimeZone)
	if err != nil {
		return nil, err
	}
	local := post.PublishedAt.In(zone)
	stats := &pendrav1.GetPostStatsResponse{
		ProposalId: post.ProposalID.String(), Account: a.Name, Platform: a.Platform, Urn: tools.Optional(post.RemoteID),
		PublishedAt: tools.Stamp(post.PublishedAt), DaysSincePublished: round(max(time.Since(post.PublishedAt), 0).Hours()/24, 2),
		Length: int32(platform.Graphemes(post.Text)), Hour: int32(local.Hour()), Weekday: local.Weekday().String(),
	}
	if post.Simulated {
		stats.Reason = new(engagement.Simulated.String())
		return stats, nil
	}

	readings, err := m.readings(ctx, post)
	if err != nil {
		return nil, err
	}
	problem := engagement.WhyNotRead(rules, tools.ChoicesOf(a)).String()
	readable := problem == ""
	if readable && !readings[post.ProposalID].IsFresh(time.Now()) {
		problem, readable = m.askForReading(ctx, post.ProposalID)
		if readings, err = m.readings(ctx, post); err != nil {
			return nil, err
		}
	}
	gone, err := m.db.IsPostGone(ctx, post.ProposalID)
	if gone {
		stats.Deleted, problem, readable = &gone, engagement.Gone.String(), false
	}
	switch latest, ok := readings[post.ProposalID].Latest(); {
	case ok:
		stats.Supported = true
		describe(stats, latest, readings, problem)
	case readable:
		stats.Supported, stats.Note = true, new("There are no figures yet. "+problem)
	default:
		stats.Reason = new(problem + " The person can type a post's figures in, under Insights in the panel.")
	}
	return stats, err
}

func (m *measurer) findPost(ctx context.Context, request *pendrav1.GetPostStatsRequest) (post store.FindPostsRow, a tools.Account, err error) {
	wanted, field := store.FindPostsParams{Urn: strings.TrimSpace(request.GetUrn())}, "urn"
	if (request.ProposalId == nil) == (wanted.Urn == "") {
		return post, a, refusal.New(refusal.InvalidParameter, "proposalId", "Give either proposalId or urn, from list_past_posts.")
	}
	if request.ProposalId != nil {
		wanted.ProposalID, field = uuid.MustParse(request.GetProposalId()), "proposalId"
	}
	accounts, err := m.shared.ScopeOf(ctx, request.GetAccount())
	if err != nil {
		return post, a, err
	}
	wanted.AccountIds = accounts.IDs()
	found, err := m.db.FindPosts(ctx, wanted)
	switch {
	case err != nil:
		return post, a, err
	case len(found) == 0:
		return post, a, refusal.New(refusal.NotFound, field, "There is no such published post. Take %s from list_past_posts.", field)
	case len(found) > 1:
		names := make([]string, len(found))
		for i, p := range found {
			names[i] = accounts.Get(p.AccountID).Name
		}
		return post, a, refusal.New(refusal.AccountAmbiguous, "account", "Several posts have that urn. Give proposalId instead, or name one in account: %s.", refusal.Listing(names))
	default:
		return found[0], accounts.Get(found[0].AccountID), nil
	}
}

func (m *measurer) readings(ctx context.Context, post store.FindPostsRow) (map[uuid.UUID]engagement.Series, error) {
	rows, err := m.db.ListReadingsWithPeers(ctx, store.ListReadingsWithPeersParams{PostID: post.ProposalID, AccountID: post.AccountID, Peers: engagement.Peers})
	return engagement.ByPost(rows, func(row store.Reading) engagement.Reading { return engagement.Reading(row) }), err
}

// askForReading says why there is no fresh one, if there is none. queue-svc stores a late one all the same.
func (m *measurer) askForReading(ctx context.Context, post uuid.UUID) (problem string, readable bool) {
	ctx, cancel := context.WithTimeout(ctx, readingWait)
	defer cancel()
	answer, err := m.meter.ReadFigures(ctx, &pendrav1.ReadFiguresRequest{ProposalId: post.String()})
	if err != nil {
		return "A new reading did not arrive in time. Ask again in a minute.", true
	}
	return answer.GetProblem(), !answer.GetUnreadable()
}

func describe(stats *pendrav1.GetPostStatsResponse, r engagement.Reading, all map[uuid.UUID]engagement.Series, problem string) {
	var notes []string
	if problem != "" {
		notes = append(notes, "These are the stored figures, as of figures.asOf.", problem)
	}
	stats.Figures = &pendrav1.PostFigures{
		AsOf: tools.Stamp(r.AsOf), AgeHours: round(r.Age().Hours(), 2), Source: "platform",
		Impressions: r.Impressions, Likes: r.Likes, Replies: r.Replies, Reposts: r.Reposts, Quotes: r.Quotes,
		Bookmarks: r.Bookmarks, Clicks: r.Clicks, Followers: r.Followers, OwnReplies: tools.Optional(r.OwnReplies),
	}
	if r.Source == engagement.Typed {
		stats.Figures.Source = engagement.Typed
	}
	if sum, counted := r.Interactions(); counted {
		stats.Engagement = &pendrav1.Engagement{Interactions: int32(min(sum, math.MaxInt32))}
	}
	rate, basis := r.Rate()
	if basis == "" {
		notes = append(notes, engagement.NoRate.String())
	} else {
		stats.Engagement.Rate, stats.Engagement.Basis = new(round(rate, 6)), new(string(basis))
	}
	if c, ok := engagement.Compare(r.PostID, all); ok {
		rate, basis := c.Rate()
		stats.Comparison = &pendrav1.Comparison{
			AgeHours: round(c.Age().Hours(), 2), Settled: c.Age() >= engagement.Settled, Basis: string(basis), Rate: round(rate, 6),
			SampleSize: int32(c.Others), MedianRate: round(c.Median, 6), Rank: int32(c.Rank),
		}
		if c.Others < engagement.FewPosts {
			notes = append(notes, fmt.Sprintf("With fewer than %d other posts, the comparison is mostly chance.", engagement.FewPosts))
		}
	} else if basis != "" {
		notes = append(notes, engagement.NoPeers.String())
	}
	stats.Note = tools.Optional(strings.Join(notes, " "))
}

func round(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}

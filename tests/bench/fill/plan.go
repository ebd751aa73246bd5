package fill

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
)

// The large instance has these, besides what a new one has. The first team holds half of the proposals.
const (
	largeTeams          = 1000
	largeProposals      = 200_000
	findingsPerProposal = 5

	day = 24 * time.Hour
	// Age is how far back a team's history goes, but for its quiet account's. It is within what is kept by default.
	Age = 350 * day
)

// activeAccounts share a team's history. Its account "quiet" has only the oldest proposals.
var activeAccounts = []string{"feed", "feed", "busy", "busy", "second", "third"}

// draft is a proposal, from which derive.sql derives all that goes with it.
type draft struct {
	id                   uuid.UUID
	team                 string
	account, kind, state string
	at                   time.Time
	// comment is the state of the comment that it got or answers, if there is one.
	comment string
	cited   uuid.UUID
	// planted are words that its text must have.
	planted string
}

type finding struct {
	id    uuid.UUID
	team  string
	at    time.Time
	score *int
}

// plan is what an instance will hold.
type plan struct {
	author
	now      time.Time
	drafts   []draft
	findings []finding
}

// idAt is a version 7 UUID, as new_id would have made it then.
func (p *plan) idAt(at time.Time) (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:], uint64(at.UnixMilli())<<16|0x7000|uint64(at.Nanosecond()/1000%1000*4))
	binary.BigEndian.PutUint64(id[8:], p.Uint64()>>2|1<<63)
	return id
}

func (p *plan) addFinding(team string, at time.Time, score *int) uuid.UUID {
	p.findings = append(p.findings, finding{p.idAt(at), team, at, score})
	return p.findings[len(p.findings)-1].id
}

// addEnough gives a team the least with which every list, search and page is as full as it can be.
// Only the totals stay below their cap.
func (p *plan) addEnough(team string) {
	const (
		page = 35
		// Insights plots 200 posts, and a month of the calendar has up to 42 days with room for 4 each.
		plotted, weeks = 210, 42 * day
	)
	var cited []uuid.UUID
	for n := range page {
		at := p.now.Add(-time.Duration(n) * time.Millisecond)
		p.addFinding(team, at, nil)
		cited = append(cited, p.addFinding(team, at, new(95+n%6)))
	}
	searched := strings.Join([]string{CommonWord, MiddlingWord, RareWord}, " ")
	for _, run := range []struct {
		draft
		count     int
		ago, over time.Duration
	}{
		{draft{account: "feed", state: proposal.Published}, plotted, weeks, weeks},
		{draft{account: "busy", state: proposal.Approved}, plotted, weeks, weeks},
		{draft{account: "busy", state: proposal.Pending}, page, day, day},
		{draft{account: "busy", state: proposal.Rejected}, page, day, day},
		{draft{account: "busy", state: proposal.Failed}, page, day, day},
		{draft{account: "busy", state: proposal.Published, comment: "New"}, page, 2 * day, day},
		{draft{account: "busy", state: proposal.Published, comment: "Answered", kind: proposal.KindReply}, page, day, day},
		{draft{account: "quiet", state: proposal.Published, comment: "New", planted: searched}, page, Age + 3*day, day},
		{draft{account: "quiet", state: proposal.Rejected, planted: searched}, page, Age + 3*day, day},
		{draft{account: "quiet", state: proposal.Pending, planted: searched}, page, Age + 3*day, day},
	} {
		for n := range run.count {
			d := run.draft
			d.at = p.now.Add(run.over/time.Duration(run.count)*time.Duration(n) - run.ago)
			d.id, d.team, d.cited = p.idAt(d.at), team, cited[n%page]
			p.drafts = append(p.drafts, d)
		}
	}
}

// states has each state as often as it comes among a hundred proposals.
var states = slices.Concat(
	slices.Repeat([]string{proposal.Published}, 57), slices.Repeat([]string{proposal.Rejected}, 26),
	slices.Repeat([]string{proposal.Pending}, 8), slices.Repeat([]string{proposal.Simulated}, 5),
	[]string{proposal.Dropped, proposal.Dropped, proposal.Failed, proposal.Approved})

// addHistory spreads proposals over a team's life, each with the findings from which it was picked.
func (p *plan) addHistory(team string, proposals int) {
	for range proposals {
		at := p.now.Add(-time.Duration(p.Int64N(int64(Age))))
		d := draft{id: p.idAt(at), team: team, at: at, account: activeAccounts[p.IntN(len(activeAccounts))], state: states[p.IntN(len(states))]}
		if d.state == proposal.Published && d.account != "feed" {
			d.comment = []string{"New", "Answered", "Dismissed", "Dismissed", "Dismissed", "Expired"}[p.IntN(6)]
		}
		if d.comment == "Answered" {
			d.kind = proposal.KindReply
		}
		for n := range findingsPerProposal {
			var score *int
			if n > 0 {
				score = new(p.IntN(51) + p.IntN(51))
			}
			d.cited = p.addFinding(team, at.Add(time.Duration(n-findingsPerProposal)*time.Second), score)
		}
		p.drafts = append(p.drafts, d)
	}
}

// sort mixes the teams' rows as time would have.
func (p *plan) sort() {
	slices.SortFunc(p.drafts, func(a, b draft) int { return a.id.Compare(b.id) })
	slices.SortFunc(p.findings, func(a, b finding) int { return a.id.Compare(b.id) })
}

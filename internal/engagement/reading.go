// Package engagement turns a post's figures into an engagement rate, and compares posts at the same age.
// It only calculates, so analyst-svc and the panel give the same answers.
package engagement

import (
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/say"
)

// The sources of a reading.
const (
	Snapshot = "snapshot"
	// Asked is read from the platform between two snapshots, because an agent asked. A post keeps only its latest.
	Asked = "asked"
	Typed = "typed"
)

// Reading is a post's totals at one moment. A figure that was not given is nil.
// Its fields are the columns of the view readings, so that each store's row converts to it.
type Reading struct {
	ID, PostID        uuid.UUID
	Source            string
	AsOf, PublishedAt time.Time

	Impressions, Likes, Replies, Reposts, Quotes, Bookmarks, Clicks, Followers *int32
	// OwnReplies is how many of the replies Pendra itself had published.
	OwnReplies int32
}

// Age is the post's true age when the reading was taken.
func (r Reading) Age() time.Duration { return max(r.AsOf.Sub(r.PublishedAt), 0) }

// IsEmpty says that it has no figure of the post itself.
func (r Reading) IsEmpty() bool {
	_, counted := r.Interactions()
	return !counted && r.Impressions == nil && r.Clicks == nil
}

// Kind is one of a reading's figures.
type Kind struct {
	Name  string
	Title say.Phrase
	In    func(*Reading) **int32
}

// Kinds lists the figures in the order in which they are shown.
var Kinds = []Kind{
	{"impressions", say.F("Impressions"), func(r *Reading) **int32 { return &r.Impressions }},
	{"likes", say.F("Likes"), func(r *Reading) **int32 { return &r.Likes }},
	{"replies", say.F("Replies|#a post's figure"), func(r *Reading) **int32 { return &r.Replies }},
	{"reposts", say.F("Reposts"), func(r *Reading) **int32 { return &r.Reposts }},
	{"quotes", say.F("Quotes"), func(r *Reading) **int32 { return &r.Quotes }},
	{"bookmarks", say.F("Bookmarks"), func(r *Reading) **int32 { return &r.Bookmarks }},
	{"clicks", say.F("Clicks"), func(r *Reading) **int32 { return &r.Clicks }},
	{"followers", say.F("Followers"), func(r *Reading) **int32 { return &r.Followers }},
}

// Of gives a reading's figure of this kind.
func (k Kind) Of(r Reading) *int32 { return *k.In(&r) }

// Interactions adds up what other people did, and says false if the reading tells nothing of that.
// Clicks are left out, since few platforms give them and they would swamp the rest.
func (r Reading) Interactions() (sum int64, counted bool) {
	for _, figure := range []*int32{r.Likes, r.Replies, r.Reposts, r.Quotes, r.Bookmarks} {
		if figure != nil {
			sum, counted = sum+int64(*figure), true
		}
	}
	if r.Replies != nil {
		sum -= int64(min(r.OwnReplies, *r.Replies))
	}
	return sum, counted
}

// Basis is what a rate is divided by. Rates of different bases cannot be compared.
type Basis string

// The bases. A reading that has no rate has the zero one.
const (
	Impressions Basis = "impressions"
	Followers   Basis = "followers"
)

// Rate is the interactions per impression, or per follower where there are no impressions.
func (r Reading) Rate() (float64, Basis) {
	sum, counted := r.Interactions()
	switch {
	case counted && r.Impressions != nil && *r.Impressions > 0:
		return float64(sum) / float64(*r.Impressions), Impressions
	case counted && r.Followers != nil && *r.Followers > 0:
		return float64(sum) / float64(*r.Followers), Followers
	default:
		return 0, ""
	}
}

// Series is one post's readings, oldest first.
type Series []Reading

// Latest gives the newest reading, if there is any.
func (s Series) Latest() (Reading, bool) {
	if len(s) == 0 {
		return Reading{}, false
	}
	return s[len(s)-1], true
}

// ByPost groups a store's rows, which come oldest first.
func ByPost[Row any](rows []Row, convert func(Row) Reading) map[uuid.UUID]Series {
	posts := map[uuid.UUID]Series{}
	for _, row := range rows {
		reading := convert(row)
		posts[reading.PostID] = append(posts[reading.PostID], reading)
	}
	return posts
}

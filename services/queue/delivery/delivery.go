// Package delivery is the contract between the publisher and a platform's client.
//
// A client never repeats a send by itself. It says what it knows of each one,
// and the publisher, which has the record of attempts, decides what follows.
package delivery

import (
	"context"
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/comment"
	"github.com/pendra/pendra/internal/proposal"
)

// Client publishes to one account. The publisher has checked each part against the platform's rules.
type Client interface {
	// Prepare does all that comes before the send, such as uploads. Nobody can see any of it, so it is safe to repeat.
	Prepare(ctx context.Context, part Part) (Intent, error)
	// Send makes one attempt. An error that is not a *Failure counts as Unknown.
	Send(ctx context.Context, part Part, intent Intent) (Receipt, error)
	// Lookup looks for an attempt whose outcome is not known. A Refused failure means
	// that neither looking nor sending again can help; any other says nothing of the post.
	Lookup(ctx context.Context, part Part, attempt Attempt) (Sighting, Receipt, error)
}

// Part is one post of an approved revision; a thread has several.
type Part struct {
	Proposal uuid.UUID
	Text     string
	Language string
	// A part has images or a card, never both. It has a card only where the platform takes Pendra's.
	Images []Image
	Card   *Card
	// Identity is the remote account that the person approved this for.
	Identity string
	// Root and Parent are the thread's first and previous parts, nil for the first. Where
	// parts are consecutive messages, one that a person confirmed by eye has an empty ID.
	Root, Parent *Receipt
	// Answers says that this is a reply to someone's comment. Parent and Root then come from its Target.
	Answers bool
	// Visibility is that of the comment which is answered. It is Public, or empty, for all else.
	Visibility comment.Visibility
	// Article takes the place of the text on a website.
	Article *proposal.ArticleChange
	// Key is an earlier attempt's Intent.Key, whose content may have been edited since.
	// Using it again keeps a request that is still in flight from becoming a second post.
	Key string
}

// Image is a JPEG or PNG without metadata, within the platform's limits.
type Image struct {
	Data          []byte
	MediaType     string
	Width, Height int
	Alt           string
	// URL is a public address of Data while the post is being sent; empty if Pendra has none.
	URL string
}

// Card is a link's preview.
type Card struct {
	URL, Title, Description string
	Picture                 *Image
}

// Intent is stored before it is sent, so it holds no secret and no image. The
// same one is sent again after a failure, unless that failure says it is Spent.
type Intent struct {
	Key    string
	Record []byte
}

// Attempt is a send whose outcome is not known.
type Attempt struct {
	Intent
	// Since is a time before the send, with room for a clock that is wrong.
	Since time.Time
	// Others are the ids of what else Pendra published for the account since then, which may have the same text.
	Others []string
}

// CouldBe says whether a post with the right text may be this attempt's.
func (a Attempt) CouldBe(id string, created time.Time) bool {
	return !created.Before(a.Since) && !slices.Contains(a.Others, id)
}

// Sighting is the result of a look-up.
type Sighting string

// The sightings.
const (
	// Found: the post is there, and the receipt is its own.
	Found Sighting = "found"
	// Absent: it is not there, and sending the same intent again cannot make a second post.
	Absent Sighting = "absent"
	// Unlisted: the whole list since Attempt.Since lacks it. A list lags and a request can
	// arrive late, so the publisher believes this only when the attempt is old enough.
	Unlisted Sighting = "unlisted"
	// Blind: this account has no way to look, so a person must.
	Blind Sighting = "blind"
)

// Receipt identifies a post on its platform.
type Receipt struct {
	ID  string
	URL string
	// Version is whatever else a reply must quote, such as Bluesky's CID.
	Version string
}

package responder

import (
	"math"
	"regexp"
	"strings"
	"time"
	"unicode"
	"uuid"

	"github.com/pendra/pendra/internal/prose"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/responder/store"
)

const (
	// Above these bits, a LinkedIn id is the millisecond at which it was made.
	idTimeShift = 22
	// A mail names a post by another id than publishing gave. The one documented pair was made 87 ms apart.
	idTolerance = 5000 << idTimeShift
)

// LinkedIn puts its own short link in place of a post's, and an excerpt can end inside one.
var linkOrEllipsis = regexp.MustCompile(`(?i)https?://\S*|\b(h|ht|htt|https?|https?:/?)?…$`)

func timeOfID(id int64) time.Time { return time.UnixMilli(id >> idTimeShift) }

func postsMadeWith(account uuid.UUID, thread int64) store.ListPostsInIDRangeParams {
	return store.ListPostsInIDRangeParams{AccountID: account, Lowest: max(0, thread-idTolerance), Highest: min(thread, math.MaxInt64-idTolerance) + idTolerance}
}

// matchPost finds the one post that begins with a reading's excerpt. With none or several, it gives the first reading and no post.
func matchPost(readings []*pendrav1.MailReading, posts []store.ListPostsInIDRangeRow) (reading *pendrav1.MailReading, post *uuid.UUID) {
	reading = readings[0]
	for _, candidate := range posts {
		whole := comparableText(candidate.Text)
		for _, r := range readings {
			if excerpt := comparableText(r.GetExcerpt()); excerpt == "" || !strings.HasPrefix(whole, excerpt) {
				continue
			}
			if post != nil {
				return readings[0], nil
			}
			reading, post = r, &candidate.ProposalID
			break
		}
	}
	return reading, post
}

// comparableText keeps what a mail's layout leaves alone: letters, digits and emoji.
func comparableText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.So) {
			return r
		}
		return -1
	}, prose.Fold(linkOrEllipsis.ReplaceAllString(text, "")))
}

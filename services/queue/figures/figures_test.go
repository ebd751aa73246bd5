package figures

import (
	"testing"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/services/queue/store"
)

func TestOwnRepliesFollowHowEachPlatformCounts(t *testing.T) {
	for name, want := range map[platform.Name]int32{"bluesky": 1, "mastodon": 1, "x": 1, "threads": 5, "linkedin": 5, "telegram": 0} {
		rules, _ := catalogue.Lookup(name)
		if got := ownReplies(rules, store.CountOwnRepliesRow{LaterParts: 3, Answers: 2}); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestTheBestSampleIsTheOldestThatMostPostsHave(t *testing.T) {
	const hour, day = time.Hour, engagement.Day
	for name, c := range map[string]struct {
		posts  [][]time.Duration
		age    time.Duration
		points int
	}{
		"two of three are settled": {[][]time.Duration{{hour}, {hour, 7 * day}, {hour, 90 * day}}, 7 * day, 2},
		"most are young":           {[][]time.Duration{{hour}, {hour, day}, {hour, day, 7 * day}, {}}, day, 2},
		"typed at any time":        {[][]time.Duration{{5 * hour}, {2 * day}, {9 * day}}, AnyAge, 3},
		"none":                     {[][]time.Duration{{}}, AnyAge, 0},
	} {
		posts := make([]Post, len(c.posts))
		for i, ages := range c.posts {
			for _, age := range ages {
				posts[i].Readings = append(posts[i].Readings, engagement.Reading{
					PostID: uuid.UUID{byte(i)}, AsOf: time.Time{}.Add(age), Likes: new(int32(1)), Followers: new(int32(9)),
				})
			}
		}
		if got := BestSample(posts); got.Age != c.age || len(got.Points) != c.points {
			t.Errorf("%s: got %d points at %v", name, len(got.Points), got.Age)
		}
	}
}

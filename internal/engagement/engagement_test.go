package engagement

import (
	"slices"
	"testing"
	"time"
	"uuid"

	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func n(count int) *int32 { return new(int32(count)) }

func at(post byte, age time.Duration, likes int32) Reading {
	return Reading{PostID: uuid.UUID{post}, Source: Snapshot, AsOf: time.Time{}.Add(age), Likes: &likes, Impressions: n(100)}
}

func TestRate(t *testing.T) {
	for name, c := range map[string]struct {
		Reading
		rate  float64
		basis Basis
	}{
		"impressions come first":   {Reading{Likes: n(5), Impressions: n(100), Followers: n(10)}, 0.05, Impressions},
		"then followers":           {Reading{Likes: n(5), Impressions: n(0), Followers: n(10)}, 0.5, Followers},
		"no likes is a rate":       {Reading{Likes: n(0), Impressions: n(100)}, 0, Impressions},
		"unknown likes are not":    {Reading{Impressions: n(100), Clicks: n(9)}, 0, ""},
		"nothing to divide by":     {Reading{Likes: n(5), Followers: n(0)}, 0, ""},
		"own replies do not count": {Reading{Likes: n(5), Replies: n(3), OwnReplies: 2, Impressions: n(100)}, 0.06, Impressions},
		"nor take from the rest":   {Reading{Likes: n(5), Replies: n(1), OwnReplies: 4, Impressions: n(100)}, 0.05, Impressions},
		"large counts":             {Reading{Likes: n(2e9), Reposts: n(2e9), Impressions: n(2e9)}, 2, Impressions},
	} {
		if rate, basis := c.Rate(); rate != c.rate || basis != c.basis {
			t.Errorf("%s: got %v by %q", name, rate, basis)
		}
	}
}

func TestSameAge(t *testing.T) {
	for _, c := range []struct {
		a, b time.Duration
		want bool
	}{
		{time.Hour, 75 * time.Minute, true}, {time.Hour, 76 * time.Minute, false}, {Day, 30 * time.Hour, true}, {Day, 31 * time.Hour, false},
		{6 * Day, Settled, true}, {6 * Day, 30 * Day, false}, {Settled, 400 * Day, true},
	} {
		if SameAge(c.a, c.b) != c.want || SameAge(c.b, c.a) != c.want {
			t.Errorf("SameAge(%v, %v) is not %v", c.a, c.b, c.want)
		}
	}
}

func TestOnlyARecentReadingOfThePlatformIsFresh(t *testing.T) {
	typed := at(1, Day, 0)
	typed.Source = Typed
	for _, c := range []struct {
		Reading
		since time.Duration
		want  bool
	}{
		{at(1, time.Minute, 0), 5 * time.Second, true}, {at(1, time.Minute, 0), 7 * time.Second, false},
		{at(1, Day, 0), 4 * time.Minute, true}, {at(1, Day, 0), 6 * time.Minute, false}, {typed, 0, false},
	} {
		if (Series{c.Reading}).IsFresh(c.AsOf.Add(c.since)) != c.want {
			t.Errorf("%v after a %s reading at %v, IsFresh is not %v", c.since, c.Source, c.Age(), c.want)
		}
	}
}

func TestASettledPostMeetsTheNearestReading(t *testing.T) {
	all := ByPost([]Reading{at(2, Settled, 1), at(1, 28*Day, 5), at(2, 30*Day, 9)}, func(r Reading) Reading { return r })
	if c, _ := Compare(uuid.UUID{1}, all); c.Median != 0.09 || c.Rank != 2 || c.Others != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestOtherAgesAndBasesNeverSwayAComparison(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		age := rapid.SampledFrom(Ages[:3]).Draw(t, "age")
		likes := rapid.SliceOfN(rapid.Int32Range(0, 20), 2, 30).Draw(t, "likes")
		all := map[uuid.UUID]Series{{0}: {at(0, age, likes[0])}}
		for i, count := range likes[1:] {
			post := byte(i + 1)
			late := time.Duration(rapid.Int64Range(0, int64(age/4)).Draw(t, "late"))
			all[uuid.UUID{post}] = Series{at(post, age/2, 99), at(post, age+late, count), at(post, 2*age, 99)}
			all[uuid.UUID{post, 1}] = Series{{PostID: uuid.UUID{post, 1}, AsOf: time.Time{}.Add(age), Likes: n(99), Followers: n(1)}}
		}
		c, _ := Compare(uuid.UUID{0}, all)
		best := slices.Sorted(slices.Values(likes))
		slices.Reverse(best)
		var above, below int
		for _, count := range likes[1:] {
			if rate := float64(count) / 100; rate > c.Median {
				above++
			} else if rate < c.Median {
				below++
			}
		}
		if c.Others != len(likes)-1 || c.Rank != slices.Index(best, likes[0])+1 || 2*max(above, below) > c.Others {
			t.Fatalf("got %+v", c)
		}
	})
}

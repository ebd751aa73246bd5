//go:build shared

package vectors

import (
	"slices"
	"testing"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/x"
)

type weighing struct {
	WeightedLength int `yaml:"weightedLength"`
	Valid          bool
}

func checkWeighing(t *testing.T, c textCase[weighing]) {
	t.Helper()
	got := weighing{x.Rules.Length(c.Text), x.Rules.Check([]string{c.Text}) == nil}
	if got != c.Expected {
		t.Errorf("%s: got %+v, want %+v", c.Description, got, c.Expected)
	}
}

func TestWeightedLength(t *testing.T) {
	for _, group := range []string{"WeightedTweetsWithDiscountedEmojiCounterTest", "UnicodeDirectionalMarkerCounterTest"} {
		for _, c := range readGroup[weighing](t, "validate.yml", group) {
			checkWeighing(t, c)
		}
	}
}

// Version 2 weighed each code point of an emoji sequence, where X now weighs the
// whole as 2. Its two cases with such sequences are in the version 3 group with
// today's weights; all its other cases still hold.
func TestWeightedLengthOfVersion2(t *testing.T) {
	superseded := []string{
		"Count a mix of single byte single word, and double word unicode characters",
		"Count unicode emoji chars outside the basic multilingual plane with skin tone modifiers",
	}
	for _, c := range readGroup[weighing](t, "validate.yml", "WeightedTweetsCounterTest") {
		if !slices.Contains(superseded, c.Description) {
			checkWeighing(t, c)
		}
	}
}

func TestLinks(t *testing.T) {
	for _, group := range []string{"urls", "tco_urls_with_params"} {
		for _, c := range readGroup[[]string](t, "extract.yml", group) {
			var got []string
			for _, span := range x.Links(c.Text) {
				got = append(got, c.Text[span.Start:span.End])
			}
			if !slices.Equal(got, c.Expected) {
				t.Errorf("%s: got %q, want %q", c.Description, got, c.Expected)
			}
		}
	}
}

func TestLinkPositions(t *testing.T) {
	type position struct {
		URL     string
		Indices [2]int // in UTF-16 units
	}
	for _, group := range []string{"urls_with_indices", "urls_with_directional_markers"} {
		for _, c := range readGroup[[]position](t, "extract.yml", group) {
			var got []position
			for _, span := range x.Links(c.Text) {
				start, end := platform.UTF16Units(c.Text[:span.Start]), platform.UTF16Units(c.Text[:span.End])
				got = append(got, position{c.Text[span.Start:span.End], [2]int{start, end}})
			}
			if !slices.Equal(got, c.Expected) {
				t.Errorf("%s: got %v, want %v", c.Description, got, c.Expected)
			}
		}
	}
}

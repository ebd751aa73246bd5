package catalogue

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/platform"
)

// marked puts what is linked in brackets, and a bar at the fold.
func marked(name platform.Name, text string) string {
	var all strings.Builder
	for _, run := range LookOf(name).Runs(text) {
		if run.Linked {
			run.Text = "[" + run.Text + "]"
		}
		if all.WriteString(run.Text); run.Folds {
			all.WriteString("|")
		}
	}
	return all.String()
}

func TestEachPlatformLinksItsOwnWay(t *testing.T) {
	want := map[platform.Name]string{
		"bluesky":  "[https://a.com/x#y] [b.org] [#çay] [#two] #1 @name [@name.bsky.social] me@c.org",
		"linkedin": "[https://a.com/x#y] [b.org] [#çay] [#two] #1 @name @name.bsky.social me@c.org",
		"mastodon": "[https://a.com/x#y] b.org [#çay] [#two] #1 [@name] [@name.bsky.social] me@c.org",
		"threads":  "[https://a.com/x#y] [b.org] [#çay] #two #1 [@name] [@name.bsky.social] me@c.org",
		"telegram": "[https://a.com/x#y] [b.org] [#çay] [#two] #1 [@name] [@name].bsky.social me@c.org",
		"x":        "[https://a.com/x#y] [b.org] [#çay] [#two] #1 [@name] [@name].bsky.social me@c.org",
		"discord":  "[https://a.com/x#y] b.org #çay #two #1 @name @name.bsky.social me@c.org",
		"feed":     "[https://a.com/x#y] b.org #çay #two #1 @name @name.bsky.social me@c.org",
		"site":     "https://a.com/x#y b.org #çay #two #1 @name @name.bsky.social me@c.org",
	}
	for _, rules := range All() {
		if got := marked(rules.Name, "https://a.com/x#y b.org #çay #two #1 @name @name.bsky.social me@c.org"); got != want[rules.Name] {
			t.Errorf("%s shows %q, want %q", rules.Name, got, want[rules.Name])
		}
	}
}

func TestTheFold(t *testing.T) {
	words := func(count int) string { return strings.TrimSpace(strings.Repeat("şşşşşşşşş ", count)) }
	for _, want := range []string{
		"One.\n\nThree.",
		"One.\n\nThree.|\nFour.",
		"One.\nTwo.|\n\nFour.",
		words(21),
		words(21) + "| more",
		strings.Repeat("字", 210) + "|字",
	} {
		if got := marked("linkedin", strings.ReplaceAll(want, "|", "")); got != want {
			t.Errorf("LinkedIn shows %q, want %q", got, want)
		}
	}
}

func TestRunsLeaveNothingOut(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`(#tag|@name|\$A|https://a\.com/|b\.org|é|\n| ){0,120}`))
	rapid.Check(t, func(t *rapid.T) {
		whole := text.Draw(t, "text")
		for _, rules := range All() {
			wantAllShown(t, rules.Name, whole)
		}
	})
}

func wantAllShown(t rapid.TB, name platform.Name, whole string) {
	var shown strings.Builder
	for _, run := range LookOf(name).Runs(whole) {
		shown.WriteString(run.Text)
	}
	if shown.String() != whole {
		t.Fatalf("%s shows %q", name, &shown)
	}
}

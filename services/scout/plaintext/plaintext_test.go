package plaintext

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

type converter func(string, int) (string, bool)

func TestConversion(t *testing.T) {
	for _, c := range []struct {
		convert  converter
		in, want string
	}{
		{FromText, " a <b>\n&amp;\x00 \xff ", "a <b> &amp; \ufffd"},
		{FromHTML, "<p>One</p><p>t<b>w</b>o&nbsp;&lt;T&gt;<br>3</p>", "One two <T> 3"},
		{FromHTML, "a<script>if (1<2) x('<p>')</script><style>p{}</style><!-- c -->b", "ab"},
		{FromHTML, `<iframe src="x"/>after`, "after"},
		{FromHTML, "a < b", "a < b"},
		{FromUnknown, "Vec<T> and the <dialog> element", "Vec<T> and the <dialog> element"},
		{FromUnknown, "It&#8217;s ?a=1&copy=2 &amp; more", "It’s ?a=1&copy=2 & more"},
		{FromUnknown, "30 m<sup>2</sup>", "30 m2"},
		{FromUnknown, `<img src="a.png">Caption`, "Caption"},
	} {
		if got, truncated := c.convert(c.in, 100); got != c.want || truncated {
			t.Errorf("%q became %q, truncated: %t; want %q", c.in, got, truncated, c.want)
		}
	}
}

func TestOutputIsCleanAndACutIsReported(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "ç", "😀", " ", "\n", "\x00", "\xff", "<p>", "</p>", "<", "&#0;", "&amp;", "<script>"})
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		limit := rapid.IntRange(1, 12).Draw(t, "limit")
		wantCleanAndHonest(t, in, limit)
	})
}

func wantCleanAndHonest(t rapid.TB, in string, limit int) {
	for _, convert := range []converter{FromText, FromHTML, FromUnknown} {
		whole, _ := convert(in, 1<<20)
		got, truncated := convert(in, limit)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) || got != strings.Join(strings.Fields(got), " ") {
			t.Fatalf("%q is not one clean line", got)
		}
		if utf8.RuneCountInString(got) > limit || !strings.HasPrefix(whole, got) || truncated != (utf8.RuneCountInString(whole) > limit) {
			t.Fatalf("%q was cut to %q, truncated: %t", whole, got, truncated)
		}
	}
}

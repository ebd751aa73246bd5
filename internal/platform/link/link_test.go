package link

import (
	"slices"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	bare, anyScript := Syntax{BareDomains: true}, Syntax{AnyScript: true}
	tests := []struct {
		syntax Syntax
		text   string
		want   []string
	}{
		{bare, "See example.com, or HTTPS://example.org:8443/a?b=c!", []string{"example.com", "HTTPS://example.org:8443/a?b=c"}},
		{bare, "(example.com/a_(b)) example.com/c(d", []string{"example.com/a_(b)", "example.com/c"}},
		{bare, "main.go ada@example.com v1.2 http://intranet", nil},
		{bare, "example.co.za example.com.np foo.github.io", []string{"example.co.za", "example.com.np", "foo.github.io"}},
		{bare, "詳細はexample.com/aです", []string{"example.com/a"}},
		{bare, strings.Repeat("a", 64) + ".com example.com/" + strings.Repeat("a", maxLength), nil},
		{anyScript, "example.com https://example.com/東京?q=駅。", []string{"https://example.com/東京?q=駅"}},
		{anyScript, "https://example.com/\xff", []string{"https://example.com/"}},
	}
	for _, test := range tests {
		var got []string
		for _, span := range test.syntax.Find(test.text) {
			got = append(got, test.text[span.Start:span.End])
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v in %.80q: got %q, want %q", test.syntax, test.text, got, test.want)
		}
	}
}

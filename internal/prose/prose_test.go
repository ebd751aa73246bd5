package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestShorten(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{"çay", 3, "çay"},
		{"çaydanlık", 3, "çay"},
		{"a 👨‍👩‍👧 b", 4, "a "},
		{"ab\u0301c", 2, "a"},
		{"a\u3000bcd", 3, "a\u3000b"},
		{"a" + strings.Repeat("\u0301", 9), 3, "a\u0301\u0301"},
	} {
		if got, cut := Shorten(c.text, c.limit); got != c.want || cut != (c.want != c.text) {
			t.Errorf("Shorten(%q, %d) = %q, %v; want %q", c.text, c.limit, got, cut, c.want)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string][]string{
		"IŞIK ışık İstanbul'da": {"da", "isik", "istanbul"},
		`a':* & b\ Straße`:      {"a", "b", "strasse"},
		"東京 2027":               {"2027", "京", "東"},
		"🙂 …":                   {},
	} {
		if got := Words(text); !slices.Equal(got, want) || got == nil {
			t.Errorf("Words(%q) = %q; want %q", text, got, want)
		}
	}
}

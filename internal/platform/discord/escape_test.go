package discord

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"https://example.com/a_b\n@everyone": "https://example.com/a_b\n@everyone",
		"\\*_~`|[]<":                         "\\\\\\*\\_\\~\\`\\|\\[\\]\\<",
		"# a\n  - b\n> c - d > #e":           "\\# a\n  \\- b\n\\> c - d > #e",
		"https://example.com - a_b":          `https://example.com - a\_b`,
		"[bank](https://example.com)":        `\[bank\](https://example.com)`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

package folder

import (
	"testing"
	"unicode/utf8"
)

func FuzzFrontMatter(f *testing.F) {
	f.Add("---\n<script>\r\n", "a: \"b\" #c", "\u2028...", "<<", "\x00null")
	b := newBed(f, withSchema(`{"properties":{"extra":{}}}`))
	f.Fuzz(func(t *testing.T, body, title, description, name, value string) {
		for _, text := range []string{body, title, description, name, value} {
			if !utf8.ValidString(text) {
				t.Skip("JSON has no such text")
			}
		}
		b.wantReadBack(t, body, title, description, name, value)
	})
}

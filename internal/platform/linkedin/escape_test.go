package linkedin

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"Yeni sürüm (v2) çıktı_ #go":     `Yeni sürüm \(v2\) çıktı\_ #go`,
		`\|{}@[]()<>#*_~`:                `\\\|\{\}\@\[\]\(\)\<\>\#\*\_\~`,
		"#çay (#2027plan) 🚀#go":          `#çay \(#2027plan\) 🚀#go`,
		"C#x is #1, # or #":              `C\#x is \#1, \# or \#`,
		"https://example.com/a_/#b #c":   `https://example.com/a\_/\#b #c`,
		"@[Acme](urn:li:organization:1)": `\@\[Acme\]\(urn:li:organization:1\)`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

package opml

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const export = `<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><head><title>Mine & yours</title></head><body>
<outline text="News"><outline text="Local">
  <outline text="Çay &amp; Şeker" type="rss" xmlUrl="https://Example.com/rss?a=1&copy=2&amp;b=3"/>
</outline></outline>
<OUTLINE TEXT="short" Title=" Q&A&nbsp;daily " XMLURL=" feed://example.org/atom "></OUTLINE>
<outline text="Again" xmlUrl="https://example.org/atom#top"/>
<outline text="Old" xmlUrl="ftp://example.org/rss"/>
<outline text="Lost" type="rss" htmlUrl="https://example.net/"/>
<outline text="Bookmark" type="link" url="https://example.net/page"/>
<outline text="Podcast" type="rss" url="example.net/cast"/>
</body></opml>
`

func TestRead(t *testing.T) {
	saved := func(label string, e encoding.Encoding) string {
		file, err := e.NewEncoder().String(strings.Replace(export, "UTF-8", label, 1))
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	wantFeeds := []Feed{
		{"https://example.com/rss?a=1&copy=2&b=3", "Çay & Şeker"},
		{"https://example.org/atom", "Q&A daily"},
		{"https://example.net/cast", "Podcast"},
	}
	wantSkipped := []Skipped{
		{8, "ftp://example.org/rss", "the address must start with http:// or https://, not ftp"},
		{9, "Lost", "the entry has no feed address (xmlUrl)"},
	}
	for name, file := range map[string]string{
		"plain":                    export,
		"CRLF":                     strings.ReplaceAll(export, "\n", "\r\n"),
		"UTF-8 with a mark":        saved("UTF-8", unicode.UTF8BOM),
		"UTF-16":                   saved("UTF-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16 declared as UTF-8": saved("UTF-8", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"ISO-8859-9":               saved("iso-8859-9", charmap.ISO8859_9),
	} {
		t.Run(name, func(t *testing.T) {
			feeds, skipped, err := Read(strings.NewReader(file))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(wantFeeds, feeds) + cmp.Diff(wantSkipped, skipped); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadNamesTheCause(t *testing.T) {
	for want, file := range map[string]string{
		"empty":                     " \n",
		"no <opml> element":         "https://example.com/rss\n",
		"is a feed":                 `<rss version="2.0"><channel/></rss>`,
		"HTML page":                 `<!DOCTYPE html><html><body>Sign in`,
		"<plist>":                   `<plist/>`,
		"ZIP":                       "PK\x03\x04\x14\x00",
		"cut off at line 5":         strings.Split(export, "</outline>")[0],
		"line 2 is not valid UTF-8": "<opml>\n<outline text=\"\xc7ay\"/></opml>",
		"line 1: unescaped <":       `<opml><outline text="a < b"/></opml>`,
		"klingon":                   `<?xml version="1.0" encoding="klingon"?><opml/>`,
		"5 MB":                      export + strings.Repeat(" ", MaxBytes),
	} {
		feeds, _, err := Read(strings.NewReader(file))
		if err == nil || !strings.Contains(err.Error(), want) || feeds != nil {
			t.Errorf("got %d feeds and the error %v; want only an error with %q", len(feeds), err, want)
		}
	}
}

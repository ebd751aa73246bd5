package opml

import (
	"bytes"
	"testing"

	"github.com/pendra/pendra/internal/weblink"
)

// Whatever is imported is a usable address, once, and an export of it imports as the same.
func FuzzRead(f *testing.F) {
	f.Add([]byte(`<opml><body><outline text="News"><outline title=" Ç &amp; ş " xmlUrl="feed://Example.com/a?b=1&c"/></outline></body></opml>`))
	f.Add([]byte("<?xml version='1.0' encoding='ISO-8859-9'?>\r<OPML><outline type=rss url='example.com' text='\xfd\"'><outline xmlUrl=\"a\"b\"/><outline"))
	f.Add([]byte("\xff\xfe<\x00o\x00p\x00m\x00l\x00>\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		feeds, skipped, err := Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		for _, entry := range skipped {
			if entry.Line < 1 || entry.Line > len(file) || entry.Reason == nil {
				t.Fatalf("%+v names no line or no reason", entry)
			}
		}
		exported, err := Write("", feeds)
		if err != nil {
			t.Fatal(err)
		}
		again, skipped, err := Read(bytes.NewReader(exported))
		if err != nil || skipped != nil || len(again) != len(feeds) {
			t.Fatalf("%q came back as %q, skipping %v: %v", feeds, again, skipped, err)
		}
		for i, feed := range feeds {
			if _, err := weblink.Normalize(feed.URL); err != nil || again[i].URL != feed.URL {
				t.Fatalf("%q came back as %q: %v", feed.URL, again[i].URL, err)
			}
		}
	})
}

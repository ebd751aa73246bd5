package feed

import (
	"net/http"
	"testing"
	"time"

	"github.com/pendra/pendra/services/scout/fetch"
)

func firstItem(t *testing.T, contentType, declaration, item string) Item {
	t.Helper()
	body := declaration + "<rss><channel><item>" + item + "</item></channel></rss>"
	parsed, err := parse(&fetch.Response{URL: "https://example.com/", Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)})
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Items[0]
}

func TestADateIsRightOrAbsent(t *testing.T) {
	noon := time.Date(2026, 9, 15, 12, 0, 0, 0, time.UTC)
	for written, want := range map[string]time.Time{
		"Tue, 15 Sep 2026 12:00:00 GMT":       noon,
		"Tue, 15 Sep 2026 21:00:00 JST":       noon,
		"Tue, 15 Sep 2026 22:00:00 AEST":      noon,
		"Tue, 15 Sep 2026 15:00:00 GMT+3":     noon,
		"Tue, 15 Sep 2026 08:30:00 UTC-03:30": noon,
		"15 Sep 26 08:00 EDT":                 noon,
		"2026-09-15 08:00:00 -0400 EDT":       noon,
		"Tues, 15 Sept 2026 12:00:00 +0000":   noon,
		"Tue, 15 Sep 2026 12:00:00 IST":       {},
		"04/07/2026":                          {},
	} {
		if got := firstItem(t, "", "", "<pubDate>"+written+"</pubDate>").PublishedAt; !got.Equal(want) {
			t.Errorf("%s gave %v; want %v", written, got, want)
		}
	}
}

func TestATitleLosesNothing(t *testing.T) {
	if got := firstItem(t, "", "", "<title>The &lt;dialog&gt; and &lt;p&gt; elements</title>").Title; got != "The <dialog> and <p> elements" {
		t.Errorf("prose about tags gave %q", got)
	}
	if got := firstItem(t, "text/xml; charset=iso-8859-9", `<?xml version="1.0" encoding="UTF-8"?>`, "<title>\xc7ay \xfe\xf6leni</title>").Title; got != "Çay şöleni" {
		t.Errorf("a feed that is wrong about itself gave %q", got)
	}
}

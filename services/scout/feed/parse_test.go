package feed

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/pendra/pendra/services/scout/fetch"
	"github.com/pendra/pendra/services/scout/fetch/fetchtest"
)

var newYear = time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)

func served(contentType, body string) *fetch.Response {
	return &fetch.Response{URL: "https://example.com/blog/feed", Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func rssWith(items string) string {
	return `<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>News</title>` + items + `</channel></rss>`
}

func atomWith(entries string) string {
	return `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:m="http://search.yahoo.com/mrss/"><title>News</title>` + entries + `</feed>`
}

func TestParse(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		want []Item
	}{
		"RSS": {rssWith(`
			<item><title>Vec&lt;T&gt; & co</title><link> http://Example.com/a?utm_source=x&amp;b=ç#top </link>
				<pubDate>Fri, 01 Jan 2027 12:00:00 +0300</pubDate><description>&lt;p&gt;One&lt;/p&gt;Two&#x1F;` + "\x00" + `</description></item>
			<item><title><![CDATA[It&#8217;s <em>here</em>]]></title><link>../b#100%</link><pubDate>01/02/27 or so</pubDate>
				<description><![CDATA[<img src="a.png">]]></description><content:encoded>Body</content:encoded></item>
			<item><guid>https://example.com/c</guid><pubDate>Thu, 01 Jan 1970 00:00:00 GMT</pubDate></item>
			<item><guid>1234</guid></item>
			<item><link>javascript:alert(1)</link></item>
			<item><title>` + strings.Repeat("ç", 301) + `</title><description>` + strings.Repeat("ş", 401) + `</description></item>`),
			[]Item{
				{Title: "Vec<T> & co", URL: "http://Example.com/a?utm_source=x&b=ç#top", Summary: "One Two", PublishedAt: newYear},
				{Title: "It’s here", URL: "https://example.com/b#100%", Summary: "Body"},
				{URL: "https://example.com/c"},
				{},
				{},
				{Title: strings.Repeat("ç", 300), TitleTruncated: true, Summary: strings.Repeat("ş", 400), SummaryTruncated: true},
			}},
		"Atom": {atomWith(`
			<entry><title>Use &lt;b&gt;x&lt;/b&gt; &amp;amp; a &lt; b</title><updated>2027-01-01T09:00:00Z</updated>
				<link rel="self" href="/self"/><link type="application/pdf" href="/a.pdf"/><link href="/a"/>
				<source><title type="html">Elsewhere</title></source><summary type="text">&lt;p&gt; opens</summary></entry>
			<m:entry><title type="html">Not an entry</title></m:entry>
			<entry xml:base="https://other.example/x/"><title type="html">&lt;b&gt;Vec&amp;lt;T&amp;gt;</title><link href="b"/><summary type="html"/>
				<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>A &lt;T&gt;</p><p>B</p></div></content></entry>
			<entry><title type="html"><![CDATA[A &amp; <i>B</i>]]></title><content type="image/png">iVBORw0KGgo=</content>
				<m:group><m:description>A video</m:description></m:group></entry>`),
			[]Item{
				{Title: "Use <b>x</b> &amp; a < b", URL: "https://example.com/a", Summary: "<p> opens", PublishedAt: newYear},
				{Title: "Vec<T>", URL: "https://other.example/x/b", Summary: "A <T> B"},
				{Title: "A & B", Summary: "A video"},
			}},
		"JSON Feed": {"\ufeff" + `{"version":"https://jsonfeed.org/version/1.1","title":"News","items":[
			{"id":1,"title":"<b>x</b>\u0000","url":"/a","content_html":"<p>Hi</p>","date_published":"2027-01-01T04:00:00-05:00"},
			null, {"id":"2","external_url":"https://other.example/","content_text":"a <b> c"}]}`,
			[]Item{
				{Title: "<b>x</b>", URL: "https://example.com/a", Summary: "Hi", PublishedAt: newYear},
				{URL: "https://other.example/", Summary: "a <b> c"},
			}},
		"noise around the document": {"Notice: deprecated\n<?xml version=\"1.1\"?><!--" + strings.Repeat("x", 5000) + "-->" + rssWith("") + "<!-- cached", []Item{}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := parse(served("text/html", c.body))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(&Feed{Title: "News", Items: c.want}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParseEncodings(t *testing.T) {
	const title = "Çay ve şeker"
	for name, c := range map[string]struct {
		actual           encoding.Encoding
		declared, served string
	}{
		"neither says":               {unicode.UTF8, "", ""},
		"only the server says":       {charmap.ISO8859_9, "", "; charset=ISO-8859-9"},
		"the feed outranks it":       {charmap.Windows1254, ` encoding='windows-1254'`, "; charset=utf-8"},
		"also when it says UTF-8":    {unicode.UTF8, ` encoding="UTF-8"`, "; charset=ISO-8859-1"},
		"both say":                   {charmap.ISO8859_9, ` encoding="ISO-8859-9"`, "; charset=ISO-8859-9"},
		"the mark outranks both":     {unicode.UTF8BOM, ` encoding="ISO-8859-1"`, "; charset=ISO-8859-1"},
		"UTF-16":                     {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), ` encoding="UTF-16"`, ""},
		"UTF-8 that claims to be 16": {unicode.UTF8, ` encoding="utf-16"`, ""},
	} {
		body, err := c.actual.NewEncoder().String(`<?xml version="1.0"` + c.declared + `?>` + rssWith("<item><title>"+title+"</title></item>"))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parse(served("text/xml"+c.served, body)); err != nil || got.Items[0].Title != title {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	var namespaces strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&namespaces, ` xmlns:n%d="u"`, i)
	}
	for _, c := range []struct {
		body  string
		kind  fetch.Kind
		cause string
	}{
		{" \n", fetch.Temporary, "empty reply"},
		{"<rss><channel>\n<item><title>Half", fetch.Temporary, "cut off at line 2"},
		{"<!DOCTYPE html><meta charset=latin1><p>\xe7", fetch.Permanent, "HTML page rather than a feed"},
		{`<?xml version="1.0"?><html/>`, fetch.Permanent, "HTML page rather than a feed"},
		{"<opml/>", fetch.Permanent, "OPML"},
		{"%PDF-1.7\n\xe2\xe3", fetch.Permanent, "application/pdf"},
		{`{"error":"no such user"}`, fetch.Permanent, "not a JSON Feed"},
		{rssWith("<item><title>a < b</title></item>"), fetch.Permanent, "not well-formed XML at line 1"},
		{rssWith("<item><title>\xe7</title></item>"), fetch.Permanent, "not UTF-8"},
		{`<?xml version="1.0" encoding="klingon"?><rss/>`, fetch.Permanent, "klingon"},
		{rssWith(strings.Repeat("<x:y>", maxDepth)), fetch.Permanent, "nested"},
		{rssWith(strings.Repeat("<item/>", maxElements)), fetch.Permanent, "elements"},
		{rssWith("<x:y>" + strings.Repeat("x<!---->", 50_000) + "</x:y>"), fetch.Permanent, "pieces"},
		{"<rss" + namespaces.String() + ">" + strings.Repeat("<item/>", 3000) + "</rss>", fetch.Permanent, "namespaces"},
		{`<feed xml:base="` + strings.Repeat("a", 3000) + `"></feed>`, fetch.Permanent, "xml:base"},
	} {
		_, err := parse(served("text/xml", c.body))
		fetchtest.WantError(t, err, c.kind, c.cause)
	}
}

func BenchmarkParse(b *testing.B) {
	body := strings.Repeat("&lt;p&gt;A sentence of an article, with &lt;a href='/x'&gt;a link&lt;/a&gt; in it.&lt;/p&gt;", 10)
	for _, items := range []int{10, 1000, 8000} {
		for _, c := range []struct{ format, document string }{
			{"rss", rssWith(strings.Repeat(`<item><title>Title</title><link>/a</link><pubDate>Fri, 01 Jan 2027 09:00:00 +0000</pubDate><description>`+body+`</description></item>`, items))},
			{"atom", atomWith(strings.Repeat(`<entry><title>Title</title><link href="/a"/><updated>2027-01-01T09:00:00Z</updated><content type="html">`+body+`</content></entry>`, items))},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.format, items), func(b *testing.B) {
				response := served("text/xml", c.document)
				b.SetBytes(int64(len(c.document)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := parse(response); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

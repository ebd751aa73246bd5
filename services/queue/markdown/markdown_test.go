package markdown

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func TestAPreviewHasNothingThatRunsLoadsOrLeads(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<script>", "</script>", "<img src=x onerror=y>", "<!--", "-->", "<a href='x'>", "[a]", "(javascript:x)", `(u "t<i>")`, "![", "]", "<https://a.example>", "<a@b.example>",
		"\n", "\n\n", "# ", "```", "js\"><i>", "|", "|:-:|", "> ", "- ", "7. ", "[a]: <x>", "[^1]", "&lt;i&gt;", "~~", "*", "word", "    ", "\\",
	})
	rapid.Check(t, func(t *rapid.T) {
		wantInert(t, strings.Join(rapid.SliceOfN(pieces, 1, 25).Draw(t, "body"), ""))
	})
}

func TestAPreviewHidesNothingThatASiteWouldShow(t *testing.T) {
	for body, want := range map[string]string{
		"[Our docs](https://other.example/x 'Tip')": "https://other.example/x Tip",
		"[a][b]\n\n[b]: https://other.example":      "https://other.example",
		"![A cat](/cat.png)":                        "A cat",
		"<!-- note -->":                             "&lt;!-- note --&gt;",
		"Text[^1]\n\n[^1]: Secret":                  "Secret",
	} {
		if got := Preview(body); !strings.Contains(got, want) {
			t.Errorf("%q gives %q", body, got)
		}
	}
}

func TestLive(t *testing.T) {
	for body, want := range map[string][]string{
		"a < b, `<i>`, <https://a.example> and\n\n```\n<script>\n```": nil,
		"An <i>odd</i> word":         {"<i>", "</i>"},
		"<script>\nx\n</script>":     {"<script>\nx\n</script>"},
		"[a](JavaScript:x)":          {"JavaScript:x"},
		"[a](java&#115;cript&#58;x)": {"java&#115;cript&#58;x"},
	} {
		if got := Live(body); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", body, got)
		}
	}
}

func BenchmarkPreview(b *testing.B) {
	for name, piece := range map[string]string{"prose": "Some *plain* words. [A link](/a)\n\n", "brackets": "[", "quotes": ">", "lists": "- ", "links": "[a](", "stars": "*a _b ", "tags": "<a "} {
		body := strings.Repeat(strings.Repeat(piece, 9_999/len(piece))+"\n", 10)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Preview(body)
			}
		})
	}
}

func wantInert(t rapid.TB, body string) {
	inert := strings.Fields("p h3 h4 h5 h6 ul ol li blockquote pre code em strong del hr br span bdi table thead tbody tr th td")
	tokens := html.NewTokenizer(strings.NewReader(Preview(body)))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type != html.TextToken && !slices.Contains(inert, token.Data) ||
			slices.ContainsFunc(token.Attr, func(a html.Attribute) bool { return a.Key != "class" && a.Key != "start" }) {
			t.Fatalf("the preview has %s", token)
		}
	}
}

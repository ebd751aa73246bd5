package markdown

import "testing"

func FuzzPreview(f *testing.F) {
	f.Add("# Title\n\n> - [a](javascript:x \"t\") <i>b</i> ![c][d]\n\n[d]: <e>\n\n```js\"><i>\nx\n```\n<script>\n")
	f.Add(table(3, 2) + "\n7. ~~a~~ <https://a.example> [^1]\n\n[^1]: b")
	f.Add(staircase(22))
	f.Fuzz(func(t *testing.T, body string) { wantInert(t, body) })
}

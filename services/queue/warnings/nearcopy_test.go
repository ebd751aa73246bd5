package warnings

import (
	"slices"
	"testing"
)

func TestNearCopies(t *testing.T) {
	earlier := []Post{
		{"close", "a", "Our new release makes cold builds twice as fast for most teams"},
		{"closest", "b", "Our new release makes cold builds twice as fast on laptops https://example.com/one/long/path/of/many/words"},
		{"turkish", "c", "Yeni sürüm çıktı, derleme süresi yarıya düştü."},
		{"japanese", "d", "新しいリリースでビルドが二倍速くなりました。ぜひ試してみてください。"},
		{"thai", "e", "วันนี้อากาศดีมากเราจึงออกไปเดินเล่นที่สวนสาธารณะกับครอบครัวและเพื่อน"},
	}
	for text, want := range map[string]string{
		"Our new release makes cold builds twice as fast on laptops!":    "closest",
		"On laptops, our latest release makes cold builds twice as fast": "closest",
		"YENI SURUM CIKTI: derleme suresi yariya dustu":                  "turkish",
		"新しいリリースでビルドが二倍速くなりました。ぜひ使ってみてください。":                             "japanese",
		"Our new release makes the editor start as fast as it should":    "",
		"https://example.com/one/long/path/of/many/words":                "",
		"新しい記事を書きました。テストの速さについて考えてみたので、ぜひ読んでください。":                       "",
		"เพื่อนของเราสอนการเขียนโปรแกรมวันละบทและมีคนมาเรียนกับเขามากที่สุด": "",
	} {
		var ids []string
		for _, w := range only(NearCopy, Check([]string{text}, nil, nil, earlier)) {
			ids = append(ids, w.Subject)
		}
		if want == "" && ids != nil || want != "" && !slices.Equal(ids, []string{want}) {
			t.Errorf("%s: got %v, want %q", text, ids, want)
		}
	}
}

func TestSearchWords(t *testing.T) {
	for _, c := range []struct{ parts, want []string }{
		{
			[]string{"The Compiler in 20260101 builds a large program", "at https://documentation.example.com/performance, GÖRÜLMEMİŞ speed"},
			[]string{"gorulmemis", "compiler", "program", "builds", "large", "speed"},
		},
		{[]string{"これは新しい言語の記事です。本"}, []string{"事", "新", "本", "言", "記", "語"}},
		{[]string{"example.com"}, nil},
	} {
		if got := SearchWords(c.parts); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q", c.parts, got)
		}
	}
}

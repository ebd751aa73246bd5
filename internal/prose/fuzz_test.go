package prose

import (
	"regexp"
	"testing"
)

// What a person searches for is only ever words to PostgreSQL.
func FuzzSearchQuery(f *testing.F) {
	f.Add(`Işık's "çay" & !(b:* | c\) 東京 ｆｕｌｌ＇`)
	f.Add("\x00\xff")
	quotedWords := regexp.MustCompile(`^('[^'\\\s\x00]+':\*( & '[^'\\\s\x00]+':\*)*)?$`)
	f.Fuzz(func(t *testing.T, typed string) {
		if query := SearchQuery(typed); !quotedWords.MatchString(query) || Storable(query) != query {
			t.Fatalf("the query is %q", query)
		}
	})
}

package typed

import (
	"strconv"
	"testing"

	"github.com/pendra/pendra/internal/say"
)

// A count is in range, reads the same when written plainly, and never depends on the language.
func FuzzCount(f *testing.F) {
	for _, seed := range []string{"1,234", "1 234 567", "12,34,567", "1.2K", "3,4 Mn", "12 B", "１２３", "–", "2000.01m"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		count, err := Count("likes", say.Phrase{}, input, say.English)
		if err != nil || count == nil {
			return
		}
		for _, spelling := range []string{input, strconv.Itoa(int(*count))} {
			if again, err := Count("likes", say.Phrase{}, spelling, say.Turkish); err != nil || *again != *count || *count < 0 || *count > mostCount {
				t.Fatalf("%d and %q differ: %v", *count, spelling, err)
			}
		}
	})
}

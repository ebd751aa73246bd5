package paging

import (
	"testing"
	"time"
	"uuid"
)

// A cursor gives back its position, in its own list only, and nothing else passes for it.
func FuzzCursor(f *testing.F) {
	f.Add(int64(1_800_000_000_000_000), int64(20), "")
	f.Add(int64(-1), int64(-1), encode("posts", Newest)+"\n")
	f.Fuzz(func(t *testing.T, micros, number int64, other string) {
		at := Position{Time: time.UnixMicro(micros).UTC(), Number: number, ID: uuid.UUID{byte(number)}}
		cursor := encode("posts", at)
		if got, ok := decode("posts", cursor); !ok || got != at {
			t.Fatalf("%v came back as %v", at, got)
		}
		if _, ok := decode("poets", cursor); ok {
			t.Fatal("another list took the cursor")
		}
		if got, ok := decode("posts", other); ok && got == at && other != cursor {
			t.Fatalf("%q passed for %q", other, cursor)
		}
		if rows, _ := Slice(Browse("posts", cursor, Position{}, 2), []int{1, 2, 3}); len(rows) > 2 {
			t.Fatalf("a page of 2 has %v", rows)
		}
	})
}

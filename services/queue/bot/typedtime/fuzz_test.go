package typedtime

import (
	"testing"
	"time"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/timezone"
)

// A time is refused in words, or is one that reads the same when it is written out in full.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"6:30 p.m.", "yarın 9'da", "Friday 14:00", "17th of May 9:30", "29.02.2032 09:30", "2030-03-31T02:30:00", "2 saat sonra"} {
		f.Add(seed)
	}
	zone, err := timezone.Load("Europe/Istanbul")
	if err != nil {
		f.Fatal(err)
	}
	now := time.Date(2030, 3, 1, 12, 0, 0, 0, zone)
	f.Fuzz(func(t *testing.T, typed string) {
		at, err := Read(typed, now)
		if err != nil {
			if code := refusal.From(err).Code; code != refusal.InvalidParameter {
				t.Fatalf("refused with %v: %v", code, err)
			}
			return
		}
		if again, err := Read(at.In(zone).Format("2006-01-02 15:04"), now); err != nil || !again.Equal(at) {
			t.Fatalf("%s, written out, is %s: %v", at, again, err)
		}
	})
}

package slots

import (
	"slices"
	"testing"
)

// Times stay on their day, and the form that shows them can be saved again unchanged.
func FuzzRead(f *testing.F) {
	f.Add("9, 12.30; 5:45 p.m. 12am 0930 9h15", uint8(6))
	f.Fuzz(func(t *testing.T, text string, day uint8) {
		var typed, shown [7]string
		day %= 7
		typed[day] = text
		week, err := Read(typed)
		if err != nil {
			return
		}
		shown[day] = week.Spell(int(day))
		if again, err := Read(shown); err != nil || !slices.Equal(again, week) || len(week) > maxInADay {
			t.Fatalf("%v is shown as %q, and read again as %v: %v", week, shown[day], again, err)
		}
	})
}

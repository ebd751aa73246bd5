package studio

import (
	"testing"
	"time"
)

func TestEachDayHasOneSlotWhenTheClocksChange(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		minute int32
		slots  [3]string
	}{
		{9 * 60, [3]string{"2027-03-13T14:00:00Z", "2027-03-14T13:00:00Z", "2027-03-15T13:00:00Z"}},
		{2*60 + 30, [3]string{"2027-03-13T07:30:00Z", "2027-03-14T07:30:00Z", "2027-03-15T06:30:00Z"}},
		{60 + 30, [3]string{"2027-11-06T05:30:00Z", "2027-11-07T05:30:00Z", "2027-11-08T06:30:00Z"}},
	} {
		for i, slot := range c.slots[:2] {
			now, _ := time.Parse(time.RFC3339, slot)
			if last, next := slotsAround(now, c.minute, zone); !last.Equal(now) || next.UTC().Format(time.RFC3339) != c.slots[i+1] {
				t.Errorf("at %s the last slot is %s and the next %s, want %s", slot, last.UTC(), next.UTC(), c.slots[i+1])
			}
		}
	}
}

func TestUngrouped(t *testing.T) {
	for typed, want := range map[string]string{"1,000,000": "1000000", "1.000": "1000", "25\u00a0000": "25000", "1.5": "1.5", "12,34": "12,34", "": ""} {
		if got := ungrouped(typed); got != want {
			t.Errorf("ungrouped(%q) = %q, want %q", typed, got, want)
		}
	}
}

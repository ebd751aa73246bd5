package timezone

import (
	"testing"
	"time"
)

func TestStartOfDay(t *testing.T) {
	for _, c := range []struct{ zone, date, want string }{
		{"Europe/Istanbul", "2027-01-02", "2027-01-01T21:00:00Z"},
		{"America/New_York", "2027-03-15", "2027-03-15T04:00:00Z"},
		// These days began at one o'clock.
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04T03:00:00Z"},
		{"Africa/Cairo", "2024-04-26", "2024-04-25T22:00:00Z"},
	} {
		zone, err := Load(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		date, _ := time.Parse(time.DateOnly, c.date)
		if got := StartOfDay(date.AddDate(0, 0, -1), 1, zone).UTC().Format(time.RFC3339); got != c.want {
			t.Errorf("%s in %s begins at %s; want %s", c.date, c.zone, got, c.want)
		}
	}
}

func TestLoadRefusesWhatDependsOnTheMachine(t *testing.T) {
	for _, name := range []string{"", "Local", "../etc/passwd", "Mars/Olympus"} {
		if _, err := Load(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

// Package slots holds an account's weekly posting times.
package slots

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/timezone"
)

const (
	minutesInADay = 24 * 60
	maxInADay     = 48
)

// Week is sorted minutes from Monday 00:00, on the team's clocks.
type Week []int32

// Days are in a Week's order.
var Days = [7]time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday, time.Saturday, time.Sunday}

// Daily has one time on every day.
func Daily(minute int32) (w Week) {
	for day := range int32(len(Days)) {
		w = append(w, day*minutesInADay+minute)
	}
	return w
}

// Between gives the slots' instants after one time and up to another, in order.
//
// A time that the clocks skip comes as much later as they jumped, so 02:30 becomes
// 03:30. One that they show twice is its first showing. No instant is given twice.
func (w Week) Between(after, until time.Time, zone *time.Location) (instants []time.Time) {
	year, month, day := after.In(zone).Date()
	// The day before may have a slot that a jump moved past midnight.
	for date := time.Date(year, month, day-1, 0, 0, 0, 0, time.UTC); date.Before(until.AddDate(0, 0, 1)); date = date.AddDate(0, 0, 1) {
		for _, minute := range w.on(slices.Index(Days[:], date.Weekday())) {
			if at := instantOf(date.Add(time.Duration(minute)*time.Minute), zone); at.After(after) && !at.After(until) {
				instants = append(instants, at)
			}
		}
	}
	slices.SortFunc(instants, time.Time.Compare)
	return slices.CompactFunc(instants, time.Time.Equal)
}

func instantOf(shown time.Time, zone *time.Location) time.Time {
	if instants := timezone.Showing(shown, zone); len(instants) > 0 {
		return instants[0]
	}
	_, offsetBefore := shown.AddDate(0, 0, -1).In(zone).Zone()
	return shown.Add(-time.Duration(offsetBefore) * time.Second)
}

// on gives one day's minutes from its midnight.
func (w Week) on(day int) (minutes []int) {
	for _, slot := range w {
		if int(slot)/minutesInADay == day {
			minutes = append(minutes, int(slot)%minutesInADay)
		}
	}
	return minutes
}

// Spell writes the times of one of Days as Read takes them.
func (w Week) Spell(day int) string {
	var times []string
	for _, minute := range w.on(day) {
		times = append(times, fmt.Sprintf("%02d:%02d", minute/60, minute%60))
	}
	return strings.Join(times, ", ")
}

var (
	timeOfDay  = regexp.MustCompile(`^(\d{1,2})(?:[:.h]?(\d\d))?(am|pm)?$`)
	halfOfADay = regexp.MustCompile(`\s*([ap])\.?m\b\.?`)
)

// Field names the form field of one of Days.
func Field(day int) string { return strings.ToLower(Days[day].String()) }

// Read takes the times that a person typed for each of Days, such as "9, 12.30, 5:45 pm".
func Read(typed [7]string) (Week, error) {
	week := Week{}
	for day, text := range typed {
		words := strings.FieldsFunc(tidy(text), func(r rune) bool { return strings.ContainsRune(" ,;", r) })
		if len(words) > maxInADay {
			return nil, refusal.New(refusal.TooLong, Field(day), "%s has %d times, and the limit is %d.", say.Day(Days[day]), len(words), maxInADay)
		}
		for _, word := range words {
			minute, ok := readTime(word)
			if !ok {
				return nil, refusal.New(refusal.InvalidParameter, Field(day), "%s: %.20q is not a time of day. Write times as 09:00, 17:30.", say.Day(Days[day]), word)
			}
			week = append(week, int32(day*minutesInADay+minute))
		}
	}
	slices.Sort(week)
	return slices.Compact(week), nil
}

// ReadTime takes one time of day, and gives its minutes from midnight.
func ReadTime(field, typed string) (int32, error) {
	minute, ok := readTime(tidy(typed))
	if !ok {
		return 0, refusal.New(refusal.InvalidParameter, field, "%.20q is not a time of day. Write it as 07:00.", typed)
	}
	return int32(minute), nil
}

func tidy(typed string) string {
	return halfOfADay.ReplaceAllString(strings.Join(strings.Fields(strings.ToLower(typed)), " "), "${1}m")
}

func readTime(word string) (minutes int, ok bool) {
	match := timeOfDay.FindStringSubmatch(word)
	if match == nil {
		return 0, false
	}
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi(match[2]) // Zero if it is left out.
	if half := match[3]; half != "" {
		if hour < 1 || hour > 12 {
			return 0, false
		}
		if hour %= 12; half == "pm" {
			hour += 12
		}
	}
	return hour*60 + minute, hour < 24 && minute < 60
}

package review

import (
	"context"
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/internal/timezone"
	"github.com/pendra/pendra/services/queue/slots"
	"github.com/pendra/pendra/services/queue/store"
)

// mostCountedInADay is where a day's count of posts stops.
const mostCountedInADay = 500

const dayPageSize = 100

// Calendar is the posts and free slots of some of a team's accounts, on the team's clocks.
type Calendar struct {
	Team     uuid.UUID
	Zone     *time.Location
	Accounts []store.Account
}

// Day is one date of a calendar. It is not always 24 hours long.
type Day struct {
	// Date is written as if in UTC.
	Date       time.Time
	Start, End time.Time
	// Bookings are in order of time.
	Bookings []Booking
	// More counts those that were left out. If Uncounted, there are more still.
	More      int
	Uncounted bool
}

// Booking is a post or, if Post is nil, a free slot.
type Booking struct {
	At      time.Time
	Account *store.Account
	Post    *store.ListCalendarPostsRow
}

func (c Calendar) day(date time.Time) Day {
	return Day{Date: date, Start: timezone.StartOfDay(date, 0, c.Zone), End: timezone.StartOfDay(date, 1, c.Zone)}
}

func idsOfAccounts(accounts []store.Account) (ids []uuid.UUID) {
	for _, a := range accounts {
		ids = append(ids, a.ID)
	}
	return ids
}

// Days gives some days from a date, each with at most room bookings. Posts get the room before slots do.
func (u *Queue) Days(ctx context.Context, c Calendar, first time.Time, count, room int) ([]Day, error) {
	days, starts, ends := make([]Day, count), make([]time.Time, count), make([]time.Time, count)
	for i := range days {
		days[i] = c.day(first.AddDate(0, 0, i))
		starts[i], ends[i] = days[i].Start, days[i].End
	}
	posts, err := u.bookedPosts(ctx, c, store.ListCalendarPostsParams{Starts: starts, Ends: ends, RowLimit: int32(room)})
	if err != nil {
		return nil, err
	}
	totals, err := u.countPosts(ctx, c, days, posts, room)
	if err != nil {
		return nil, err
	}
	free, err := u.freeSlots(ctx, c, starts[0].Add(-time.Nanosecond), ends[count-1].Add(-time.Nanosecond))
	if err != nil {
		return nil, err
	}
	for i := range days {
		day := &days[i]
		itsPosts, itsSlots := day.own(posts), day.own(free)
		day.Bookings = inOrder(slices.Concat(itsPosts, itsSlots[:min(len(itsSlots), room-len(itsPosts))]))
		day.More = max(0, min(totals[i], mostCountedInADay)+len(itsSlots)-len(day.Bookings))
		day.Uncounted = totals[i] > mostCountedInADay
	}
	return days, nil
}

// countPosts gives each day's number of posts. Only a day whose room they fill can have more than were listed.
func (u *Queue) countPosts(ctx context.Context, c Calendar, days []Day, listed []Booking, room int) ([]int, error) {
	wanted := store.CountCalendarPostsParams{TeamID: c.Team, AccountIds: idsOfAccounts(c.Accounts), Most: mostCountedInADay + 1}
	totals := make([]int, len(days))
	var full []int
	for i, day := range days {
		if totals[i] = len(day.own(listed)); totals[i] == room {
			full, wanted.Starts, wanted.Ends = append(full, i), append(wanted.Starts, day.Start), append(wanted.Ends, day.End)
		}
	}
	if len(full) == 0 {
		return totals, nil
	}
	counts, err := u.db.CountCalendarPosts(ctx, wanted)
	for n, count := range counts {
		totals[full[n]] = int(count)
	}
	return totals, err
}

// WholeDay gives a page of one day's posts with the free slots among them, and the next page's cursor if there is one.
func (u *Queue) WholeDay(ctx context.Context, c Calendar, date time.Time, cursor string) (day Day, next string, err error) {
	day = c.day(date)
	page := paging.Browse("calendar "+date.Format(time.DateOnly), cursor, paging.Position{Time: day.Start}, dayPageSize)
	posts, err := u.bookedPosts(ctx, c, store.ListCalendarPostsParams{
		Starts: []time.Time{page.After.Time}, Ends: []time.Time{day.End}, AfterID: page.After.ID, RowLimit: page.RowLimit(),
	})
	if err != nil {
		return Day{}, "", err
	}
	posts, next = paging.CutForLink(page, posts, func(b Booking) paging.Position { return paging.Position{Time: b.At, ID: b.Post.ID} })
	until := day.End
	if next != "" {
		until = posts[len(posts)-1].At
	}
	free, err := u.freeSlots(ctx, c, page.After.Time.Add(-time.Nanosecond), until.Add(-time.Nanosecond))
	day.Bookings = inOrder(append(posts, free...))
	return day, next, err
}

// own picks the day's bookings from some that are in order.
func (d Day) own(bookings []Booking) []Booking {
	compare := func(b Booking, t time.Time) int { return b.At.Compare(t) }
	from, _ := slices.BinarySearchFunc(bookings, d.Start, compare)
	to, _ := slices.BinarySearchFunc(bookings, d.End, compare)
	return bookings[from:to]
}

func inOrder(bookings []Booking) []Booking {
	slices.SortStableFunc(bookings, func(a, b Booking) int { return a.At.Compare(b.At) })
	return bookings
}

func (u *Queue) bookedPosts(ctx context.Context, c Calendar, wanted store.ListCalendarPostsParams) (posts []Booking, err error) {
	wanted.TeamID, wanted.AccountIds = c.Team, idsOfAccounts(c.Accounts)
	rows, err := u.db.ListCalendarPosts(ctx, wanted)
	for _, row := range rows {
		posts = append(posts, Booking{row.At, &c.Accounts[slices.Index(wanted.AccountIds, row.AccountID)], &row})
	}
	return posts, err
}

// freeSlots gives, in order, the slots that are still to come and for which no post is approved.
func (u *Queue) freeSlots(ctx context.Context, c Calendar, after, until time.Time) (free []Booking, err error) {
	clock, err := u.db.GetSlotClock(ctx, c.Team)
	if err != nil {
		return nil, err
	}
	if clock.Earliest.After(after) {
		after = clock.Earliest
	}
	for i, a := range c.Accounts {
		instants := slots.Week(a.Slots).Between(after, until, c.Zone)
		if len(instants) == 0 {
			continue
		}
		taken, err := u.db.ListTakenSlots(ctx, store.ListTakenSlotsParams{AccountID: a.ID, Slots: instants})
		if err != nil {
			return nil, err
		}
		for _, at := range instants {
			if !slices.ContainsFunc(taken, at.Equal) {
				free = append(free, Booking{At: at, Account: &c.Accounts[i]})
			}
		}
	}
	return inOrder(free), nil
}

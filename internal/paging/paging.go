// Package paging gives every list, in a tool or on a web page, the same limit, cursor and total.
package paging

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"time"
	"uuid"

	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/refusal"
)

const (
	defaultLimit = 20
	maxTotal     = 1000
)

// Position is where a page ended. A list uses the fields that it is ordered by.
type Position struct {
	Time   time.Time
	ID     uuid.UUID
	Number int64
}

// Newest is the position before every row of a list that runs from newest to oldest.
var Newest = Position{Time: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}

// Request is the request of any tool that takes a cursor.
type Request interface {
	proto.Message
	GetCursor() string
}

// Page is the part of a list that a request asks for.
type Page struct {
	Limit int
	After Position
	// First says that the page begins at the top of the list.
	First bool

	list  string
	start Position
}

// Browse gives the page that a link leads to. Without a good cursor it begins at start.
func Browse(list, cursor string, start Position, limit int) Page {
	after, ok := decode(list, cursor)
	if !ok {
		after = start
	}
	return Page{Limit: limit, After: after, First: !ok, list: list, start: start}
}

// Read gives the page that a request asks for. Without a cursor it begins at start, and a bad one is refused.
func Read(request Request, start Position) (Page, error) {
	limit := defaultLimit
	if limited, ok := request.(interface{ GetLimit() int32 }); ok && limited.GetLimit() > 0 {
		limit = int(limited.GetLimit())
	}
	page := Browse(string(proto.MessageName(request)), request.GetCursor(), start, limit)
	if page.First && request.GetCursor() != "" {
		return Page{}, refusal.New(refusal.InvalidParameter, "cursor",
			"cursor must be a nextCursor that this tool gave, unchanged. Leave it out to start from the top.")
	}
	return page, nil
}

// RowLimit is how many rows to ask the database for: one more tells that there is a next page.
func (p Page) RowLimit() int32 { return int32(p.Limit) + 1 }

// Cursor gives the nextCursor of a page that ends at a position.
func (p Page) Cursor(end Position) *string { return new(encode(p.list, end)) }

// Cut keeps a page's worth of the rows that follow its start, and gives nextCursor if some are left.
func Cut[Row any](p Page, rows []Row, position func(Row) Position) ([]Row, *string) {
	if len(rows) <= p.Limit {
		return rows, nil
	}
	return rows[:p.Limit], p.Cursor(position(rows[p.Limit-1]))
}

// CutForLink is Cut for a web page, where an empty cursor says that no page follows.
func CutForLink[Row any](p Page, rows []Row, position func(Row) Position) ([]Row, string) {
	rows, next := Cut(p, rows, position)
	if next == nil {
		return rows, ""
	}
	return rows, *next
}

// Slice is Cut for a list that is in memory whole.
func Slice[Row any](p Page, all []Row) ([]Row, *string) {
	start := int(max(0, min(p.After.Number, int64(len(all)))))
	return Cut(p, all[start:], func(Row) Position { return Position{Number: int64(start + p.Limit)} })
}

// Listing is a page of a tool's list, with its total, totalCapped and nextCursor.
type Listing[Row any] struct {
	Rows   []Row
	Total  int32
	Capped *bool
	Next   *string
}

// Fetch gets a page from a query whose every row carries the list's total, which saves a second one.
func Fetch[Row any](p Page, query func(after Position, limit int32) ([]Row, error), read func(Row) (at Position, total int64)) (Listing[Row], error) {
	var listing Listing[Row]
	rows, err := query(p.After, p.RowLimit())
	listing.Rows, listing.Next = Cut(p, rows, func(row Row) Position {
		at, _ := read(row)
		return at
	})
	if err == nil && len(rows) == 0 && !p.First {
		// The rows after the cursor have left the list, but those before it still count.
		rows, err = query(p.start, 1)
	}
	if len(rows) > 0 {
		_, total := read(rows[0])
		listing.Total, listing.Capped = Cap(int(total))
	}
	return listing, err
}

// Cap gives total and totalCapped for a known count.
func Cap(count int) (total int32, capped *bool) {
	if count > maxTotal {
		return maxTotal, new(true)
	}
	return int32(count), nil
}

const positionBytes = 8 + 8 + len(uuid.UUID{})

// encode writes a position in a named list. The checksum catches a cursor that
// was mistyped or belongs to another list; a cursor is no secret.
func encode(list string, at Position) string {
	raw := binary.BigEndian.AppendUint64(nil, uint64(at.Time.UnixMicro()))
	raw = binary.BigEndian.AppendUint64(raw, uint64(at.Number))
	raw = append(raw, at.ID[:]...)
	raw = binary.BigEndian.AppendUint32(raw, crc32.ChecksumIEEE(append([]byte(list), raw...)))
	return base64.RawURLEncoding.EncodeToString(raw)
}

// decode is the inverse of encode.
func decode(list, cursor string) (Position, bool) {
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(raw) < positionBytes {
		return Position{}, false
	}
	at := Position{
		Time:   time.UnixMicro(int64(binary.BigEndian.Uint64(raw))).UTC(),
		Number: int64(binary.BigEndian.Uint64(raw[8:])),
		ID:     uuid.UUID(raw[16:positionBytes]),
	}
	return at, encode(list, at) == cursor
}

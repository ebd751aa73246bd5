package feed

import (
	"crypto/sha256"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/pendra/pendra/services/scout/fetch"
)

const (
	cacheBytes = 64 << 20
	// Roughly what an entry and an item take beyond their strings.
	entryOverhead = 1024
	itemOverhead  = 128
)

// version is one body that a server sent, and what came of parsing it.
type version struct {
	validators fetch.Validators
	digest     [sha256.Size]byte
	feed       *Feed
	parseErr   error
}

// entry is the latest read of an address. If fetchErr is set, version is older.
type entry struct {
	version  version
	fetchErr error
	readAt   time.Time
	size     int
}

func (e entry) outcome() (*Feed, error) {
	if e.fetchErr != nil {
		return nil, e.fetchErr
	}
	return e.version.feed, e.version.parseErr
}

// cache holds entries up to a number of bytes, and drops the least recently used.
type cache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[string, entry]
	used    int
	limit   int
}

func newCache(limit int) *cache {
	c := &cache{limit: limit}
	// This fails only for a size below 1.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ string, e entry) { c.used -= e.size })
	return c
}

func (c *cache) get(url string) (entry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(url)
}

func (c *cache) put(url string, e entry) {
	e.size = entryOverhead + len(url) + e.version.size()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(url)
	if e.size > c.limit {
		return
	}
	c.entries.Add(url, e)
	for c.used += e.size; c.used > c.limit; {
		c.entries.RemoveOldest()
	}
}

func (v version) size() int {
	size := len(v.validators.URL) + len(v.validators.ETag) + len(v.validators.LastModified)
	if v.feed != nil {
		size += len(v.feed.Title)
		for _, item := range v.feed.Items {
			size += itemOverhead + len(item.Title) + len(item.URL) + len(item.Summary)
		}
	}
	return size
}

package feed

import (
	"context"
	"sync"

	"github.com/pendra/pendra/services/scout/fetch"
)

// flights shares one read among its concurrent callers. Unlike singleflight, a
// read outlives the caller that began it, and ends when nobody waits for it.
type flights struct {
	mu    sync.Mutex
	byURL map[string]*flight
}

type flight struct {
	waiters int
	cancel  context.CancelFunc
	done    chan struct{}
	feed    *Feed
	err     error
}

func (fs *flights) share(ctx context.Context, url string, read func(context.Context) (*Feed, error)) (*Feed, error) {
	if ctx.Err() != nil {
		return nil, fetch.Interrupted(ctx)
	}
	f := fs.join(ctx, url, read)
	defer fs.leave(url, f)
	select {
	case <-f.done:
		return f.feed, f.err
	case <-ctx.Done():
		return nil, fetch.Interrupted(ctx)
	}
}

func (fs *flights) join(ctx context.Context, url string, read func(context.Context) (*Feed, error)) *flight {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f := fs.byURL[url]; f != nil && !f.finished() {
		f.waiters++
		return f
	}

	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	f := &flight{waiters: 1, cancel: cancel, done: make(chan struct{})}
	if fs.byURL == nil {
		fs.byURL = map[string]*flight{}
	}
	fs.byURL[url] = f
	go func() {
		defer close(f.done)
		f.feed, f.err = read(ctx)
	}()
	return f
}

func (fs *flights) leave(url string, f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if f.waiters--; f.waiters > 0 {
		return
	}
	f.cancel()
	if fs.byURL[url] == f {
		delete(fs.byURL, url)
	}
}

func (f *flight) finished() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

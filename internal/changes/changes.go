// Package changes wakes whatever follows the queue or a run, when that may have changed on any replica.
package changes

import "sync"

// Bell says only that something happened. A listener reads the database, and also looks now and then, since an event can be lost.
type Bell struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed at the next Ring. Take it before reading, so that no change is missed.
func (b *Bell) Next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Ring wakes every listener.
func (b *Bell) Ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

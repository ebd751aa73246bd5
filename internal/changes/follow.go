package changes

import (
	"context"
	"time"
)

// Pace says when a follower looks at the database again.
type Pace struct {
	// Within is the longest wait.
	Within time.Duration
	// Idle says that there is nobody to tell, so changes to the queue can be slept through.
	Idle bool
}

// Follower repeats a look at the database for something that tells people of the queue.
type Follower struct {
	// Queue rings for a change to the queue, and Own for one that matters even to a follower that is idle.
	Queue, Own *Bell
	// Gap is the least time between two looks, so that a burst of changes costs one.
	Gap time.Duration
}

// Run calls look now, and again after each ring or wait, until ctx ends.
func (f Follower) Run(ctx context.Context, look func() Pace) {
	for ctx.Err() == nil {
		changed, own, rested := f.Queue.Next(), f.Own.Next(), time.After(f.Gap)
		pace := look()
		if pace.Idle {
			changed = nil
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-own:
		case <-time.After(pace.Within):
		}
		select {
		case <-ctx.Done():
		case <-rested:
		}
	}
}

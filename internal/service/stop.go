package service

import "time"

const (
	// CallGrace is how long a stopping service waits for calls in flight. The slowest tool call takes 55 seconds.
	CallGrace = time.Minute
	// StopLimit is how long whatever runs a service must wait for it to stop. It covers the slowest send of a post.
	StopLimit = 150 * time.Second
)

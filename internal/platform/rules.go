// Package platform describes what a publishing platform accepts.
//
// It and the packages below it only look at text. They hold no credential and
// open no connection, so drafting services may import them.
package platform

// Name identifies a platform in accounts, tools and the command line.
type Name string

// MaxThreadParts is Pendra's own cap on a thread, where a platform has threads.
const MaxThreadParts = 25

// Rules are one platform's hard limits, and what a writer should know about it.
type Rules struct {
	Name Name
	// Title is the name as people write it.
	Title string

	// MaxLength bounds the Length of each part.
	MaxLength int
	// Unit is the plural noun for what Length counts.
	Unit   string
	Length func(text string) int
	// Counting tells an agent how Length counts.
	Counting string

	// MaxParts is 1 where there are no threads.
	MaxParts int
	// Limits are whatever else the platform bounds in each part.
	Limits []Limit
	// Forbidden holds the characters that make the platform refuse a post.
	Forbidden string

	Conventions []string
}

// Limit bounds something that can be counted in a part.
type Limit struct {
	Max int
	// Unit is the plural noun for what Count counts.
	Unit  string
	Count func(text string) int
	// IsLength says that any shortening of the text helps to meet the limit.
	IsLength bool
}

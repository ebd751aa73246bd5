// Package proposal holds what drafting and reviewing agree on: the states, what a post is made of, and the check on it.
package proposal

import "github.com/pendra/pendra/internal/say"

// The states. Published, Simulated, Rejected and Dropped are final.
const (
	Pending     = "Pending"
	Approved    = "Approved"
	Publishing  = "Publishing"
	Published   = "Published"
	Failed      = "Failed"
	Unconfirmed = "Unconfirmed"
	Simulated   = "Simulated"
	Rejected    = "Rejected"
	Dropped     = "Dropped"
)

// States lists them all, the most common first.
var States = []string{Published, Rejected, Simulated, Pending, Dropped, Approved, Failed, Unconfirmed, Publishing}

var titles = say.Titles[string]{
	Pending:     say.F("Pending"),
	Approved:    say.F("Approved"),
	Publishing:  say.F("Publishing"),
	Published:   say.F("Published"),
	Failed:      say.F("Failed"),
	Unconfirmed: say.F("Unconfirmed"),
	Simulated:   say.F("Simulated"),
	Rejected:    say.F("Rejected"),
	Dropped:     say.F("Dropped"),
}

// Title names a state for a person.
func Title(state string) say.Phrase { return titles.Of(state) }

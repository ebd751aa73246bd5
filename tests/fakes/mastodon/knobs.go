package mastodon

import (
	"time"
)

// Server is how the server is set up.
type Server struct {
	// Domain ends its accounts' names.
	Domain                                                                     string
	MaxCharacters, LinkLength, MaxMedia, ImageBytes, ImagePixels, MaxAltLength int
	// IsOld makes it version 3.5, which lists no scopes, counts no quotes, passes over unknown uploads, and has only the first version of the instance call.
	IsOld bool
	// IsClosed makes even the instance call need a token. IsOtherSite makes the host no Mastodon server at all.
	IsClosed, IsOtherSite bool
}

// Stock is a server as it comes.
var Stock = Server{Domain: Host, MaxCharacters: 500, LinkLength: 23, MaxMedia: 4, ImageBytes: 16 << 20, ImagePixels: 33_177_600, MaxAltLength: 1500}

// Quirks are the ways in which one account departs from the usual.
type Quirks struct {
	// Scopes replace the usual ones.
	Scopes []string
	// IgnoresKey makes every request a new status. ReplayFails answers a known key with 500, and makes nothing.
	IgnoresKey, ReplayFails bool
	// SlowPolls is how often an upload is still being processed when asked for; BadMedia makes that fail in the end.
	SlowPolls int
	BadMedia  bool
	// Accounts gives the server's own spelling of mentions, by their lower case.
	Accounts map[string]string
	// NoSource takes away the call for a status's source, as some other implementations do.
	NoSource bool
	// Markdown is the account's default format, as it can be on the glitch-soc fork.
	Markdown   bool
	IsDisabled bool
	// CallsLeft, unless it is zero, is what remains of the rate limit. Each answer says so.
	CallsLeft int
}

func (f *Fake) with(identity string, do func(*account)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do(f.accounts[identity])
}

// SetServer replaces Stock.
func (f *Fake) SetServer(server Server) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.server = server
}

// Set replaces an account's quirks.
func (f *Fake) Set(identity string, quirks Quirks) {
	f.with(identity, func(a *account) { a.Quirks = quirks })
}

// Age makes an account's statuses, keys and uploads that much older.
func (f *Fake) Age(identity string, by time.Duration) {
	f.with(identity, func(a *account) {
		for _, s := range a.statuses {
			s.At = s.At.Add(-by)
		}
		for _, u := range a.uploads {
			u.made = u.made.Add(-by)
		}
	})
}

// PostByHand publishes as the person would in a browser, and gives the status's id. parent may be empty.
func (f *Fake) PostByHand(identity, text, parent string) (id string) {
	f.with(identity, func(a *account) {
		id = f.show(a, &status{source: text, Text: text, Parent: parent}).ID
	})
	return id
}

// Edit changes a status's text, as the person would.
func (f *Fake) Edit(identity, id, text string) {
	f.with(identity, func(a *account) {
		s := a.status(id)
		s.source, s.Text, s.isEdited = text, text, true
	})
}

// Delete implements fakes.Measured.
func (f *Fake) Delete(identity, id string) {
	f.with(identity, func(a *account) { a.status(id).isDeleted = true })
}

// Language is what a status is marked as.
func (f *Fake) Language(identity, id string) (language string) {
	f.with(identity, func(a *account) { language = a.status(id).language })
	return language
}

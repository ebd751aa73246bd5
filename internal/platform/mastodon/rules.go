// Package mastodon holds Mastodon's rules for a post.
package mastodon

import "github.com/pendra/pendra/internal/platform"

// Name identifies Mastodon.
const Name platform.Name = "mastodon"

// Rules are those of a stock server; some allow more.
var Rules = platform.Rules{
	Name:      Name,
	Title:     "Mastodon",
	MaxLength: 500,
	Unit:      "characters",
	Length:    length,
	Counting: "Each character as a reader sees it counts 1, emoji included. Every http:// or https:// link counts 23, " +
		"and @user@server counts as @user. A bare domain counts as written.",
	MaxParts: platform.MaxThreadParts,
	Conventions: []string{
		"Plain text: Markdown is shown as typed.",
		"An address becomes a link only with http:// or https:// in front.",
		"People find posts by following hashtags.",
		"Any @name that matches an account is a real mention, and notifies that person.",
	},
}
